/* Rewrites that change the order of a grid's axes. */
#ifndef KSPEC_TRANSFORM_INTERCHANGE_H
#define KSPEC_TRANSFORM_INTERCHANGE_H

#include "ir/ir.h"

/* Gives each pass whose results do not mind it the order of axes in which its arrays lie. */
Passes order_axes(Arena *arena, Passes passes);
/* Gives a pass that stores single elements, as in `each j < n, i < m { c[i, j] = ...`, the order of
 * their axes. They are then streams. */
Passes order_stores(Arena *arena, Passes passes);

#endif
