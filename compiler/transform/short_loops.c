#include "transform/short_loops.h"

#include "analyse/reuse.h"
#include "transform/substitute.h"

enum { MOST_COPIES = 16, MOST_NODES = 400 };

typedef struct Contents {
    bool reads, must_stay;
} Contents;

static bool is_short(const Statement *loop) {
    return loop->variable->trips && loop->variable->trips < LEAST_SHARED_TRIPS;
}

static void note_statement(Visitor *visitor, Statement *statement) {
    ((Contents *)visitor->context)->must_stay |=
        statement->kind == STATEMENT_BREAK || statement->kind == STATEMENT_CONTINUE ||
        statement->kind == STATEMENT_ARRAY || visitor->repeats > MOST_COPIES ||
        (statement->kind == STATEMENT_FOR && !is_short(statement));
}

static void note_read(Visitor *visitor, Expression *node) {
    ((Contents *)visitor->context)->reads |= node->array && is_of_op(node->array);
}

static bool is_worth_writing_out(const Statement *loop) {
    Contents contents = {0};
    visit_block(&(Visitor){note_statement, note_read, &contents, .repeats = loop->variable->trips},
                loop->body);
    return contents.reads && !contents.must_stay && measure_block(loop->body).nodes <= MOST_NODES;
}

static void write_out(Rewriter *rewriter, const Statement *statement, Block *result) {
    bool *is_in_loop = rewriter->context, was_in_loop = *is_in_loop,
         is_loop = statement->kind == STATEMENT_FOR;
    if (is_loop && was_in_loop && is_short(statement) && is_worth_writing_out(statement)) {
        for (int trip = 0; trip < statement->variable->trips; trip++)
            append_instance((Substitution *)rewriter, statement->body, statement->variable,
                            wide_add(statement->value->values[0].integer, wide(trip)), "tap",
                            result);
        return;
    }
    *is_in_loop |= is_loop && !is_short(statement);
    substitute_statement(rewriter, statement, result);
    *is_in_loop = was_in_loop;
}

Pass *write_out_short_loops(Arena *arena, const Pass *pass, bool is_in_loop) {
    Substitution substitution = new_substitution(arena);
    substitution.rewriter.statement = write_out;
    substitution.rewriter.context = &is_in_loop;
    return pass_with_body(arena, pass, rewrite_block(&substitution.rewriter, pass->body));
}
