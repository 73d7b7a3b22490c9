/* A `last` takes two sweeps. The first finds the latest point that feeds each cell, and in the
 * second only that point does. It then owns the cell, and stores plainly, whatever the element's
 * type. */
#include "lower/lowering.h"

#include "support/text.h"

typedef struct Scatter {
    const Pass *pass;
    Array *latest; /* for each cell, 1 more than that point's place */
} Scatter;

static Expression *own_mark(Lowering *lowering, const Scatter *scatter) {
    Arena *arena = lowering->arena;
    return retyped_node(arena, EXPRESSION_REINTERPRET,
                        binary_node(arena, OP_ADD, place_among(lowering, scatter->pass, 0),
                                    index_node(lowering, 1)),
                        scatter->latest->element);
}

static void feed_mark(Lowering *lowering, Statement *feed, void *context, Block *result) {
    const Scatter *scatter = context;
    Statement *mark =
        feed_of(lowering, scatter->latest, feed->target->operands, own_mark(lowering, scatter));
    mark->spans_axes = feed->spans_axes;
    APPEND(lowering->arena, *result, mark);
}

static void feed_if_latest(Lowering *lowering, Statement *feed, void *context, Block *result) {
    Arena *arena = lowering->arena;
    const Scatter *scatter = context;
    Expressions indices = {0};
    for (int axis = 0; axis < feed->array->rank; axis++) {
        Expression *index =
            add_let(lowering, result, "cell",
                    retyped_node(arena, EXPRESSION_CONVERT, operand(feed->target, axis),
                                 scalar_type(SCALAR_I64)));
        APPEND(arena, indices, index);
    }
    Expression *cell = copy_node(arena, element_of(lowering, feed->array, indices));
    cell->kind = EXPRESSION_OWNED;
    Statement *statement =
        only_if(lowering,
                binary_node(arena, OP_EQUAL, element_of(lowering, scatter->latest, indices),
                            own_mark(lowering, scatter)),
                assignment_of(arena, cell, feed->value));
    for (int axis = indices.count - 1; axis >= 0 && !feed->spans_axes; axis--) {
        Expression *index = indices.items[axis],
                   *extent = launch_value_of(lowering, "extent", feed->array->extents[axis]);
        statement =
            only_if(lowering,
                    binary_node(arena, OP_AND,
                                binary_node(arena, OP_AT_LEAST, index, index_node(lowering, 0)),
                                binary_node(arena, OP_LESS, index, extent)),
                    statement);
    }
    APPEND(arena, *result, statement);
}

static void clear(Lowering *lowering, const Array *array) {
    Arena *arena = lowering->arena;
    Pass *pass = new_pass(lowering, format(arena, "to clear '%s'", array->name));
    for (int axis = 0; axis < array->rank; axis++)
        add_axis(lowering, pass, "cell", array->extents[axis]);
    Statement *store = assignment_of(arena, own_stream(arena, pass, storage_of(array), true),
                                     constant_node(arena, array->element, pass->span, (Value){0}));
    APPEND(arena, pass->body, store);
    finish_pass(lowering, pass);
}

static void require_few_points(Lowering *lowering, const Pass *pass, const Array *array) {
    Arena *arena = lowering->arena;
    Expression *points = index_node(lowering, 1);
    for (int axis = 0; axis < pass->rank; axis++) {
        Expression *bound = binary_node(arena, OP_MAX, pass->bounds[axis], index_node(lowering, 0));
        points = axis ? binary_node(arena, OP_MULTIPLY, points, bound) : bound;
    }
    Requirement requirement = {
        binary_node(arena, OP_AT_MOST, points, index_node(lowering, UINT32_MAX)),
        .message =
            format(arena, "the grid that feeds '%s' has {} points, past the limit of 2^32 - 1",
                   array->name)};
    APPEND(arena, requirement.shown, points);
    APPEND(arena, lowering->op->requirements, requirement);
}

/* Only a ragged grid, whose points no launcher can count, needs marks of 64 bits. */
Pass *lower_scatter(Lowering *lowering, Pass *pass, const Array *array) {
    Arena *arena = lowering->arena;
    lowering->op->reserved_temps--;
    Scatter scatter = {pass, add_temp(lowering, "latest",
                                      scalar_type(pass->is_ragged ? SCALAR_U64 : SCALAR_U32),
                                      array->rank, array->extents)};
    make_fold(lowering, scatter.latest, REDUCER_FOLD, OP_MAX);
    finish_pass(lowering,
                only_feeds(lowering, rewrite_feeds(lowering, pass, array, feed_mark, &scatter),
                           scatter.latest,
                           format(arena, "to find the latest feeds of '%s'", array->name)));
    if (array->role != ROLE_INOUT) clear(lowering, array);
    if (pass->rank && !pass->is_ragged) require_few_points(lowering, pass, array);
    Pass *rest = rewrite_feeds(lowering, pass, array, feed_if_latest, &scatter);
    rest->owned |= (uint64_t)1 << array->index;
    return rest;
}
