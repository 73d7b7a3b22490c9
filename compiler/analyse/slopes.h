/* How the indices of a read, which must have no `let`s, move with a variable. */
#ifndef KSPEC_ANALYSE_SLOPES_H
#define KSPEC_ANALYSE_SLOPES_H

#include "ir/ir.h"

/* Whether no two values of the counter give the same element. */
bool is_new_at_each_step(const Expression *read, const Variable *counter);
/* Whether each index is the variable times a constant, plus something that it does not change. */
bool is_linear_in(const Expression *read, const Variable *variable);
/* 1 if the read depends on the two variables only through their sum, -1 if only through their
 * difference, and otherwise 0. */
int sliding_direction(const Expression *read, const Variable *point, const Variable *counter);

#endif
