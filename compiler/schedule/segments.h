/* A read that follows the point along a row of its array, forward or backward, from a start that
 * only the kernel can work out, forms a *segment*. Crops, flips, rolls and rows that are picked by
 * an index all do. Unlike a window it has no boundary: each run checks where its elements lie. */
#ifndef KSPEC_SCHEDULE_SEGMENTS_H
#define KSPEC_SCHEDULE_SEGMENTS_H

#include "schedule/kernel.h"

/* Adds the buffers, and has the point's stage read them. */
void add_segments(Arena *arena, Kernel *kernel);
static inline bool runs_backward(const Buffer *segment) {
    return segment->footprint[segment->array->rank - 1].scale < 0;
}

#endif
