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

/* Its rewriter has the function below. A caller may put another in front of that. */
Substitution new_substitution(Arena *arena);
void substitute_statement(Rewriter *rewriter, const Statement *statement, Block *result);

/* Appends a copy of `body` in which the variable has this value. What it declares gets labels of
 * its own, which end in `word` and a number. */
void append_instance(Substitution *substitution, Block body, const Variable *variable, Wide value,
                     const char *word, Block *result);

#endif
