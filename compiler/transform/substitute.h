/* Copies statements with some variables replaced by constants, and works out all that follows from
 * that: reads of constant arrays, calls, lets, choices and conditions. */
#ifndef KSPEC_TRANSFORM_SUBSTITUTE_H
#define KSPEC_TRANSFORM_SUBSTITUTE_H

#include "ir/rewrite.h"

typedef struct Substitution {
    Rewriter rewriter; /* first, so that its functions can find the rest */
    Map constants; /* a label -> its value */
    int copies;
    int64_t steps; /* that calls may still take */
} Substitution;

/* Its rewriter has the two functions below. A caller may put others in front of them. */
Substitution new_substitution(Arena *arena);
Expression *substitute_expression(Rewriter *rewriter, Expression *node);
void substitute_statement(Rewriter *rewriter, const Statement *statement, Block *result);

/* Appends a copy of `body` in which the variable has this value. What it declares gets labels of
 * its own, which end in `word` and a number. */
void append_instance(Substitution *substitution, Block body, const Variable *variable, Wide value,
                     const char *word, Block *result);

#endif
