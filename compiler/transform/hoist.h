/* Hoisting takes costly values that depend on the column alone, or not on the column at all, out of
 * a pass's body. A traversal works them out once for many points, and keeps them in buffers. */
#ifndef KSPEC_TRANSFORM_HOIST_H
#define KSPEC_TRANSFORM_HOIST_H

#include "ir/ir.h"

enum { MAX_HOISTED = 16 };

typedef struct HoistOptions {
    int first_buffer, room; /* the number that the first value gets, and how many there may be */
    bool by_column; /* the traversals keep to their columns for many rows */
    bool column_reads; /* a read of the column alone is worth it too */
} HoistOptions;

typedef struct Hoisted {
    const Expression *value;
    bool by_column;
    /* A `bilinear` whose position has one such value for each axis. Both are assigned to its
     * buffer, which keeps two blended rows of the array. */
    bool resamples;
} Hoisted;

typedef struct Hoisting {
    LIST(Hoisted) values;
    const Pass *point, *row, *column; /* the last two may be NULL */
} Hoisting;

Hoisting hoist(Arena *arena, const Pass *pass, HoistOptions options);

#endif
