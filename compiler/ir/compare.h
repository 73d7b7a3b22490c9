/* Whether two trees would print as the same code, but for their names. */
#ifndef KSPEC_IR_COMPARE_H
#define KSPEC_IR_COMPARE_H

#include "ir/ir.h"
#include "support/map.h"

typedef struct Renaming {
    Arena *arena;
    Map names; /* a label on the left -> the Variable or Array that has its place on the right */
} Renaming;

void rename_array(Renaming *renaming, const Array *left, const Array *right);
bool same_expression(const Expression *left, const Expression *right);
bool same_pass(Renaming *renaming, const Pass *left, const Pass *right);

#endif
