/* Tables whose indices follow the grid in blocks, as in `s[y / 8, x / 8, key]`. Each block of the
 * grid then has cells of its own, which need no atomics in global memory. */
#ifndef KSPEC_SCHEDULE_PATCHES_H
#define KSPEC_SCHEDULE_PATCHES_H

#include "schedule/kernel.h"

/* An index that is `(grid variable + offset) / divisor` in every feed. */
typedef struct Following {
    int grid_axis; /* FIXED_AXIS for any other index, whose axis is *free* */
    const Formula *divisor;
    int64_t offset;
} Following;

enum { LONGEST_BLOCK = 1 << 30 };

/* No two axes of a table follow one axis of the grid. */
Following following_of(Arena *arena, const Kernel *kernel, const Sink *sink, int axis);
/* The same, for the axis of the table that follows this one of the grid. */
Following follower_of(Arena *arena, const Kernel *kernel, const Sink *sink, int grid_axis);
/* Whether all of its sinks are tables that follow the same blocks. */
bool may_take_patches(Arena *arena, const Kernel *kernel);

#endif
