#include "analyse/reductions.h"

#include "ir/node.h"

typedef LIST(const Access *) Feeds;

/* Feeds fold axes if they index by distinct grid variables over whole axes, and by constants that
 * between them reach every element. Returns the parts that those select, or else 0. */
static int find_folds(Feeds feeds, Pattern *patterns) {
    enum { MAX_PARTS = 16 };
    const Array *array = feeds.items[0]->array;
    int count = 0;
    for (int i = 0; i < feeds.count; i++) {
        const Statement *feed = feeds.items[i]->feed;
        Pattern *next = &patterns[count];
        if (array->reducer > REDUCER_POSITION || !feed->spans_axes ||
            !pattern_of(feed->target->operands, next) || !same_axes(next, patterns, array->rank))
            return 0;
        int same = 0;
        while (!same_pattern(&patterns[same], next, array->rank)) same++;
        count += same == count;
    }
    int64_t parts = 1;
    for (int axis = 0; axis < array->rank && parts <= MAX_PARTS; axis++)
        if (patterns->grid_axis[axis] == FIXED_AXIS) parts *= integer_value(array->extents[axis]);
    return parts == count && parts <= MAX_PARTS ? count : 0;
}

static bool keeps_first_axes(const Pattern *pattern, int rank) {
    unsigned kept = 0;
    for (int axis = 0; axis < rank; axis++)
        if (pattern->grid_axis[axis] != FIXED_AXIS) kept |= 1U << pattern->grid_axis[axis];
    return !(kept & (kept + 1));
}

static const Formula *common_divisor(Arena *arena, Feeds feeds) {
    const Formula *common = NULL;
    for (int i = 0; i < feeds.count && feeds.items[i]->array->rank; i++) {
        const Index *index = feeds.items[i]->indices;
        const Formula *divisor = is_own_axis(index, 0) ? number_formula(arena, 1)
                                 : index->kind == INDEX_QUOTIENT && index->offsets.grid_axis == 0
                                     ? index->divisor
                                     : NULL;
        if (!divisor || (common && !same_formula(common, divisor))) return NULL;
        common = divisor;
    }
    return common;
}

static bool is_at_top(const Pass *pass, const Statement *feed) {
    for (int i = 0; i < pass->body.count; i++)
        if (pass->body.items[i] == feed) return true;
    return false;
}

static void add_reductions(Arena *arena, Facts *facts, Feeds feeds) {
    const Array *array = feeds.items[0]->array;
    Pattern *patterns = NEW_ARRAY(arena, Pattern, feeds.count + 1);
    int parts = find_folds(feeds, patterns);
    bool is_ragged = facts->pass->is_ragged;
    if (is_ragged && parts && !keeps_first_axes(patterns, array->rank)) parts = 0;
    Reduction whole = {array,
                       array->label,
                       parts > 0,
                       .feeds_ones = is_integer(array->fed),
                       .is_ragged = is_ragged,
                       .is_keyed = feeds.items[0]->feed->key,
                       .key = sort_key(feeds.items[0]->feed)->type,
                       .keys = sort_key(feeds.items[0]->feed)->range[ANY_SIZES],
                       .divisor = is_ragged ? NULL : common_divisor(arena, feeds)};
    for (int i = 0; i < feeds.count; i++) {
        const Access *feed = feeds.items[i];
        whole.feeds = feed->in_open_loop || feed->repeats >= INT32_MAX - whole.feeds
                          ? INT32_MAX
                          : whole.feeds + feed->repeats;
        whole.keys = range_hull(whole.keys, sort_key(feed->feed)->range[ANY_SIZES]);
        whole.feeds_ones &= is_constant(feed->feed->value) && integer_value(feed->feed->value) == 1;
    }
    for (int part = 0; part < parts || part == 0; part++) {
        Reduction reduction = whole;
        if (parts) reduction.pattern = patterns[part];
        if (parts > 1) reduction.label = format(arena, "%s_%d_", array->label, part);
        for (int i = 0; i < feeds.count && !reduction.is_nested; i++)
            reduction.is_nested = takes_feed(&reduction, feeds.items[i]->feed) &&
                                  !is_at_top(facts->pass, feeds.items[i]->feed);
        APPEND(arena, facts->reductions, reduction);
    }
}

bool takes_feed(const Reduction *reduction, const Statement *feed) {
    Pattern pattern;
    return feed->array == reduction->array &&
           (!reduction->folds || (pattern_of(feed->target->operands, &pattern) &&
                                  same_pattern(&pattern, &reduction->pattern, feed->array->rank)));
}

void find_reductions(Arena *arena, Facts *facts) {
    Feeds by_array[MAX_PARAMETERS] = {0};
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        if (access->feed) APPEND(arena, by_array[access->array->index], access);
    }
    for (int i = 0; i < MAX_PARAMETERS; i++)
        if (by_array[i].count) add_reductions(arena, facts, by_array[i]);
}
