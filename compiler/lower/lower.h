/* Lowering: rewrites that put a construct in terms of plainer ones, with more passes and temps.
 * The C reference has none of them, so it checks them all. The temps are added to `op`. */
#ifndef KSPEC_LOWER_LOWER_H
#define KSPEC_LOWER_LOWER_H

#include "ir/ir.h"

/* Puts a pass that sums the rows' lengths before each ragged one, whose loop becomes its body. */
Passes lower_ragged_grids(Arena *arena, Op *op, Passes passes);
/* Makes an axis of the grid of each loop whose steps may run in any order, where that pays. */
Passes raise_loops(Arena *arena, Op *op, Passes passes);
/* Leaves feeds that a sink can take in the grid's order, one by one. */
Passes lower_reducers(Arena *arena, Op *op, Passes passes);

#endif
