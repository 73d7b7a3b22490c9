/* Rewrites that change the order of a grid's axes. */
#ifndef KSPEC_TRANSFORM_INTERCHANGE_H
#define KSPEC_TRANSFORM_INTERCHANGE_H

#include "ir/ir.h"

/* Gives each pass whose results do not mind it the order of axes in which its arrays lie. */
Passes order_axes(Arena *arena, Passes passes);

#endif
