#ifndef KSPEC_TRANSFORM_SHORT_LOOPS_H
#define KSPEC_TRANSFORM_SHORT_LOOPS_H

#include "ir/ir.h"

/* Writes out the short constant loops that read arrays inside a long loop, as the taps of a
 * convolution do inside the loop over its channels. Each read then moves with the long loop alone.
 * `is_in_loop` counts the whole body as inside one. */
Pass *write_out_short_loops(Arena *arena, const Pass *pass, bool is_in_loop);

#endif
