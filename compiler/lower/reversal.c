/* A scan from the far end is a plain one over the mirrored grid, whose sink mirrors the results. */
#include "lower/lowering.h"

static void feed_own_point(Lowering *lowering, Statement *feed, void *pass, Block *result) {
    feed->target->operands = grid_nodes(lowering, pass, feed->array->rank);
    APPEND(lowering->arena, *result, feed);
}

Pass *lower_reversal(Lowering *lowering, Pass *pass, const Array *scan) {
    Arena *arena = lowering->arena;
    if (!scan->reversed) return pass;
    Pass *rest = without_feeds(lowering, pass, scan), *mirrored = empty_like(arena, pass);
    if (rest) mirrored->purpose = "to scan from the far end";
    Expressions coordinates = grid_nodes(lowering, pass, pass->rank);
    Expression *extent = launch_value_of(lowering, "extent", pass->bounds[scan->scan_axis]),
               **own = &coordinates.items[scan->scan_axis];
    *own = binary_node(arena, OP_SUBTRACT,
                       binary_node(arena, OP_SUBTRACT, extent, index_node(lowering, 1)), *own);
    move_body(lowering, only_feeds(lowering, pass, scan, NULL), coordinates.items, mirrored);
    finish_pass(lowering, rewrite_feeds(lowering, mirrored, scan, feed_own_point, mirrored));
    return rest;
}
