#include "schedule/patches.h"

#include "ir/node.h"

enum { PATCH_ARGUMENT_BYTES = 96, LONGEST_SHIFT = 30 };

static const Following free_axis = {.grid_axis = FIXED_AXIS};

/* Takes a constant that is added off the node, and returns it. */
static int64_t take_addend(const Expression **node) {
    *node = through_lets(*node);
    for (int i = 0; i < 2 && is_operation(*node, OP_ADD) && (*node)->type.scalar == SCALAR_I64;
         i++) {
        const Expression *addend = through_lets(operand(*node, i));
        if (!is_constant(addend) || integer_value(addend) < 0 ||
            integer_value(addend) > LONGEST_BLOCK)
            continue;
        *node = through_lets(operand(*node, !i));
        return integer_value(addend);
    }
    return 0;
}

/* Patches are used only while there are fewer than 2^31 blocks, whose indices these all keep. */
static bool keeps_index(const Expression *node) {
    return node->kind == EXPRESSION_CONVERT && is_integer(node->type) && type_size(node->type) >= 4;
}

static Following match_index(Arena *arena, const Expression *node) {
    for (node = through_lets(node); keeps_index(node);) node = through_lets(operand(node, 0));
    int64_t blocks = take_addend(&node), size = 1;
    const Formula *divisor = NULL;
    bool shifts = is_operation(node, OP_SHIFT_RIGHT);
    if (shifts || is_operation(node, OP_DIVIDE)) {
        const Expression *by = through_lets(operand(node, 1));
        if (by->kind == EXPRESSION_CONVERT && by->type.scalar == SCALAR_I64) by = operand(by, 0);
        if (!is_integer(by->type)) return free_axis;
        if (is_constant(by)) size = integer_value(by);
        else if (!shifts && !blocks && by->variable && is_passed_in(by->variable) &&
                 by->type.scalar != SCALAR_U64)
            divisor = spec_formula(arena, by);
        else return free_axis;
        if (size < !shifts || size > (shifts ? LONGEST_SHIFT : LONGEST_BLOCK)) return free_axis;
        if (shifts) size = (int64_t)1 << size;
        node = operand(node, 0);
    }
    int64_t offset = blocks * size + take_addend(&node);
    if (offset > LONGEST_BLOCK) return free_axis;
    return (Following){grid_axis_of(node), divisor ? divisor : number_formula(arena, size), offset};
}

static bool same_following(Following left, Following right) {
    return left.grid_axis == right.grid_axis &&
           (left.grid_axis == FIXED_AXIS ||
            (left.offset == right.offset && same_formula(left.divisor, right.divisor)));
}

static Following match_feeds(Arena *arena, const Kernel *kernel, const Sink *sink, int axis) {
    Following common = free_axis;
    for (int i = 0; i < kernel->facts->accesses.count; i++) {
        const Statement *feed = kernel->facts->accesses.items[i].feed;
        if (!feed || feed->array != sink->array) continue;
        Following own = match_index(arena, operand(feed->target, axis));
        if (own.grid_axis == FIXED_AXIS || (common.divisor && !same_following(common, own)))
            return free_axis;
        common = own;
    }
    return common;
}

Following following_of(Arena *arena, const Kernel *kernel, const Sink *sink, int axis) {
    Following own = match_feeds(arena, kernel, sink, axis);
    for (int earlier = 0; earlier < axis; earlier++)
        if (match_feeds(arena, kernel, sink, earlier).grid_axis == own.grid_axis) return free_axis;
    return own;
}

Following follower_of(Arena *arena, const Kernel *kernel, const Sink *sink, int grid_axis) {
    for (int axis = 0; axis < sink->array->rank; axis++) {
        Following own = match_feeds(arena, kernel, sink, axis);
        if (own.grid_axis == grid_axis) return own;
    }
    return free_axis;
}

bool may_take_patches(Arena *arena, const Kernel *kernel) {
    bool follows = false;
    if (!kernel->sinks.count || has_sink(kernel, ~(1U << SINK_TABLE)) || kernel->count > 1 ||
        !walks_tiles(kernel) || has_layout(kernel->pass) || has_transposes(kernel) ||
        argument_bytes(kernel->facts) + PATCH_ARGUMENT_BYTES > SPARE_ARGUMENT_BYTES)
        return false;
    for (int axis = 0; axis < kernel->pass->rank; axis++) {
        Following first = follower_of(arena, kernel, kernel->sinks.items[0], axis);
        follows |= first.grid_axis != FIXED_AXIS;
        for (int i = 1; i < kernel->sinks.count; i++)
            if (!same_following(first, follower_of(arena, kernel, kernel->sinks.items[i], axis)))
                return false;
    }
    return follows;
}
