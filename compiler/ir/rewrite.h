/* Making one tree from another. A tree is never edited: a rewrite copies the nodes that change, and
 * shares the rest. */
#ifndef KSPEC_IR_REWRITE_H
#define KSPEC_IR_REWRITE_H

#include "ir/node.h"
#include "support/map.h"

typedef struct Rewriter Rewriter;
struct Rewriter {
    Arena *arena;
    /* Gives a node's replacement, usually after `rewrite_parts`. NULL changes no node. */
    Expression *(*expression)(Rewriter *rewriter, Expression *node);
    /* Appends a statement's replacements, usually after `copy_statement`. May be NULL. */
    void (*statement)(Rewriter *rewriter, const Statement *statement, Block *result);
    void *context;
    /* Unless NULL, the copy shares nothing: it declares variables and private arrays of its own,
     * whose labels end so. */
    const char *suffix;
    Map variables, arrays; /* a label -> what takes its place */
    Stream *const *streams; /* what takes the place of each, by index; may be NULL */
    Variable *const *stand_ins; /* likewise; a stream that has one becomes that variable */
};

Expression *rewrite_expression(Rewriter *rewriter, Expression *node);
/* The node with its operands rewritten and its names substituted. */
Expression *rewrite_parts(Rewriter *rewriter, Expression *node);
Statement *copy_statement(Rewriter *rewriter, const Statement *statement);
Block rewrite_block(Rewriter *rewriter, Block block);
/* The usual rewrite, which replaces only expressions. */
Block map_expressions(Arena *arena, Block block,
                      Expression *(*expression)(Rewriter *rewriter, Expression *node),
                      void *context);

/* Each pass as `rewrite` returns it. */
Passes map_passes(Arena *arena, Passes passes, Pass *(*rewrite)(Arena *arena, Pass *pass));

/* Shallow copies. */
Expression *copy_node(Arena *arena, const Expression *node);
Pass *pass_with_body(Arena *arena, const Pass *pass, Block body);
/* With no body and no streams. */
Pass *empty_like(Arena *arena, const Pass *pass);
Stream *add_stream(Arena *arena, Pass *pass, const Stream *like);
/* Appends the part's streams and body to the whole's. Returns the part, with those new streams. */
Pass *append_pass(Arena *arena, Pass *whole, const Pass *part);

/* A read of the stream's element, by the pass's grid variables. */
Expression *stream_as_read(Arena *arena, const Pass *pass, const Expression *node);
/* Gives the pass a stream of an array that has the grid's shape. */
Expression *own_stream(Arena *arena, Pass *pass, Array *array, bool stored);
Statement *declaration_of(Arena *arena, Variable *variable, Expression *value);
Statement *test_of(Arena *arena, Expression *condition, Block body);
Statement *assignment_of(Arena *arena, Expression *target, Expression *value);

#endif
