/* Runs a spec's function on constants, at compile time. */
#ifndef KSPEC_IR_INTERPRET_H
#define KSPEC_IR_INTERPRET_H

#include "ir/ir.h"

typedef struct Lanes {
    Value values[MAX_LANES];
} Lanes;

/* Counts `steps` down, and gives up at 0. False then, or if the function does something that has
 * no value before a launch, such as reading beyond a border. */
bool interpret(const Function *function, const Lanes *arguments, int64_t *steps, Lanes *result);

#endif
