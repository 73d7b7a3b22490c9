/* Gives each feed of an `argmin` or `argmax` its place, unless that is the point's in a whole grid,
 * which the sink knows. */
#include "lower/lowering.h"

static void add_place(Lowering *lowering, Statement *feed, void *pass, Block *result) {
    unsigned kept = 0;
    for (int axis = 0; axis < feed->target->operands.count; axis++)
        kept |= 1U << grid_axis_of(operand(feed->target, axis));
    feed->key = place_among(lowering, pass, kept);
    APPEND(lowering->arena, *result, feed);
}

Pass *lower_position(Lowering *lowering, Pass *pass, const Array *array) {
    return array->rank || pass->is_ragged ? rewrite_feeds(lowering, pass, array, add_place, pass)
                                          : pass;
}
