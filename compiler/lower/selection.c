/* A sorted list with little room need sort only the keys up to a cutoff. A sample of the points is
 * dealt into at least as many buckets as there is room, and the cutoff is the worst of the buckets'
 * best keys. So enough keys always pass, whatever the sample, and usually few more. */
#include "lower/lowering.h"

#include "ir/formula.h"
#include "support/text.h"
#include "transform/transform.h"

enum {
    LEAST_ROUNDS = 8, /* of dealing: with fewer, too many keys would pass */
    WIDE_BUCKETS = 64, /* a long row is sampled in stretches of whole cache lines */
    POINTS_PER_BUCKET = 1024, /* below which a row is not long */
    DENSE_ROUNDS = 4096, /* a row with more is sampled with gaps */
    WIDEST_GAP = 64
};

typedef struct Selection {
    const Array *list;
    int kept; /* axes */
    Expression *buckets, *rounds, *stride;
    Expressions cell; /* of `best`, in the sample's pass */
    Array *best, *cutoff;
} Selection;

static Expression *over(const Lowering *lowering, Expression *value, int64_t divisor) {
    return binary_node(lowering->arena, OP_DIVIDE, value, index_node(lowering, divisor));
}

static Expression *clamped(const Lowering *lowering, Expression *value, int64_t high) {
    return binary_node(lowering->arena, OP_MAX,
                       binary_node(lowering->arena, OP_MIN, value, index_node(lowering, high)),
                       index_node(lowering, 1));
}

/* Where selecting would not pay there are no rounds, and every key passes. */
static void plan_sample(Lowering *lowering, const Pass *pass, Selection *selection) {
    Arena *arena = lowering->arena;
    Expression *points =
                   launch_product(lowering, "points", pass->bounds, selection->kept, pass->rank),
               *wanted = launch_value_of(
                   lowering, "wanted",
                   binary_node(
                       arena, OP_MAX, selection->list->extents[selection->kept],
                       clamped(lowering, over(lowering, points, POINTS_PER_BUCKET), WIDE_BUCKETS))),
               *pays =
                   binary_node(arena, OP_AT_LEAST, over(lowering, points, LEAST_ROUNDS), wanted);
    selection->buckets = launch_value_of(lowering, "buckets",
                                         select_node(arena, pays, wanted, index_node(lowering, 1)));
    Expression *gap = clamped(
        lowering, over(lowering, binary_node(arena, OP_DIVIDE, points, wanted), DENSE_ROUNDS),
        WIDEST_GAP);
    selection->stride = launch_value_of(lowering, "stride",
                                        binary_node(arena, OP_MULTIPLY, selection->buckets, gap));
    selection->rounds = launch_value_of(
        lowering, "rounds",
        select_node(arena, pays, binary_node(arena, OP_DIVIDE, points, selection->stride),
                    index_node(lowering, 0)));
}

static Array *add_extremes(Lowering *lowering, const Selection *selection, const char *word,
                           Type key, bool has_buckets) {
    Expression *extents[MAX_RANK];
    for (int axis = 0; axis < selection->kept; axis++)
        extents[axis] = selection->list->extents[axis];
    extents[selection->kept] = selection->buckets;
    Array *array = add_temp(lowering, word, key, selection->kept + has_buckets, extents);
    make_fold(lowering, array, REDUCER_FOLD,
              selection->list->reversed == has_buckets ? OP_MAX : OP_MIN);
    return array;
}

static void feed_bucket(Lowering *lowering, Statement *feed, void *context, Block *result) {
    Selection *selection = context;
    if (!selection->best)
        selection->best = add_extremes(lowering, selection, "best", sort_key(feed)->type, true);
    APPEND(lowering->arena, *result,
           feed_of(lowering, selection->best, selection->cell, sort_key(feed)));
}

static void deal_sample(Lowering *lowering, const Pass *pass, Selection *selection) {
    Arena *arena = lowering->arena;
    const Array *list = selection->list;
    Pass *sample = new_pass(lowering, format(arena, "to sample the keys of '%s'", list->name));
    Expression *coordinates[MAX_RANK];
    for (int axis = 0; axis < selection->kept; axis++)
        coordinates[axis] = add_axis(lowering, sample, "row", pass->bounds[axis]);
    selection->cell = grid_nodes(lowering, sample, selection->kept);
    Expression *round = add_axis(lowering, sample, "round", selection->rounds),
               *bucket = add_axis(lowering, sample, "bucket", selection->buckets);
    APPEND(arena, selection->cell, bucket);
    find_coordinates(lowering, pass, selection->kept, pass->rank,
                     binary_node(arena, OP_ADD,
                                 binary_node(arena, OP_MULTIPLY, round, selection->stride), bucket),
                     &sample->body, coordinates);
    move_body(lowering, only_feeds(lowering, pass, list, NULL), coordinates, sample);
    sample = rewrite_feeds(lowering, sample, list, feed_bucket, selection);
    finish_pass(lowering, remove_dead_code(arena, sample));
}

static void find_cutoff(Lowering *lowering, Selection *selection) {
    Arena *arena = lowering->arena;
    Array *best = selection->best;
    Pass *pass = new_pass(
        lowering, format(arena, "to find a cutoff for the keys of '%s'", selection->list->name));
    selection->cutoff = add_extremes(lowering, selection, "cutoff", best->element, false);
    for (int axis = 0; axis < best->rank; axis++)
        add_axis(lowering, pass, "cell", best->extents[axis]);
    Statement *feed =
        feed_of(lowering, selection->cutoff, grid_nodes(lowering, pass, selection->kept),
                own_stream(arena, pass, best, false));
    APPEND(arena, pass->body, feed);
    finish_pass(lowering, pass);
}

/* NaN passes too, since a bucket with nothing else has let every key through. */
static void feed_up_to_cutoff(Lowering *lowering, Statement *feed, void *context, Block *result) {
    Arena *arena = lowering->arena;
    const Selection *selection = context;
    Expression **key = feed->key ? &feed->key : &feed->value;
    *key = add_let(lowering, result, "key", *key);
    Expression *beyond =
        binary_node(arena, selection->list->reversed ? OP_LESS : OP_GREATER, *key,
                    element_of(lowering, selection->cutoff, feed->target->operands));
    APPEND(arena, *result, only_if(lowering, not_node(arena, beyond), feed));
}

/* Whether the room is spelt as the product of the folded bounds, in their order. */
static bool has_room_for_all(Arena *arena, const Pass *pass, const Array *list) {
    Formulas bounds = {0};
    for (int axis = list->rank - 1; axis < pass->rank; axis++)
        APPEND(arena, bounds, spec_formula(arena, pass->bounds[axis]));
    return same_formula(spec_formula(arena, list->extents[list->rank - 1]),
                        product_of(arena, bounds));
}

Pass *lower_selection(Lowering *lowering, Pass *pass, const Array *list) {
    Selection selection = {.list = list, .kept = list->rank - 1};
    if (!pass->rank || selection.kept + 2 > MAX_RANK || spare_arrays(lowering->op) < 2 ||
        follows_counter(pass) || has_room_for_all(lowering->arena, pass, list))
        return pass;
    plan_sample(lowering, pass, &selection);
    if (is_constant(selection.rounds) && !integer_value(selection.rounds)) return pass;
    deal_sample(lowering, pass, &selection);
    find_cutoff(lowering, &selection);
    return rewrite_feeds(lowering, pass, list, feed_up_to_cutoff, &selection);
}
