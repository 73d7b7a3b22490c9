#include "analyse/motion.h"

#include "ir/node.h"

enum { MOST_NODES = 64, MOST_ADVANCE = 1 << 10, IRREGULAR = INT32_MIN };

typedef struct Follower {
    int grid_axis, budget;
} Follower;

static int64_t small_constant(const Expression *node) {
    return is_constant(node) && integer_value(node) > 0 && integer_value(node) <= MOST_ADVANCE
               ? integer_value(node)
               : 0;
}

/* Division rounds toward zero, so it keeps in step only where nothing is negative. */
static int64_t advance_by_constant(const Expression *node, int64_t advance) {
    int64_t by = small_constant(operand(node, 1));
    bool divides = is_operation(node, OP_DIVIDE) || is_operation(node, OP_REMAINDER);
    if (!by || (divides && wide_to_i64(operand(node, 0)->range[ANY_SIZES].low) < 0))
        return IRREGULAR;
    if (is_operation(node, OP_MULTIPLY)) return advance * by;
    if (is_operation(node, OP_BIT_AND)) return by == 1 && advance % 2 == 0 ? 0 : IRREGULAR;
    if (is_operation(node, OP_SHIFT_RIGHT))
        return by == 1 && advance % 2 == 0 ? advance / 2 : IRREGULAR;
    if (!divides || advance % by) return IRREGULAR;
    return is_operation(node, OP_DIVIDE) ? advance / by : 0;
}

static int64_t joined_advance(const Expression *node, const int64_t *parts) {
    if (!parts[0] && !parts[1] && !parts[2]) return 0;
    if (node->kind == EXPRESSION_SELECT)
        return !parts[0] && parts[1] == parts[2] ? parts[1] : IRREGULAR;
    if (!is_integer(node->type) || node->overflows) return IRREGULAR;
    if (node->kind == EXPRESSION_CONVERT) return parts[0];
    if (is_operation(node, OP_ADD)) return parts[0] + parts[1];
    if (is_operation(node, OP_SUBTRACT)) return parts[0] - parts[1];
    if (is_operation(node, OP_MULTIPLY) && small_constant(operand(node, 0)))
        return small_constant(operand(node, 0)) * parts[1];
    return node->operands.count == 2 ? advance_by_constant(node, parts[0]) : IRREGULAR;
}

/* How much the value grows whenever the grid variable grows by 2. */
static int64_t advance_of(Follower *follower, const Expression *node) {
    const Variable *variable = node->variable;
    int64_t parts[3] = {0};
    if (--follower->budget < 0 || node->type.lanes > 1) return IRREGULAR;
    if (is_constant(node) || (variable && variable->trips)) return 0;
    if (variable && variable->kind == VARIABLE_LET) return advance_of(follower, variable->value);
    if (variable) return grid_axis_of(node) == follower->grid_axis ? 2 : IRREGULAR;
    if (node->kind != EXPRESSION_OPERATION && node->kind != EXPRESSION_CONVERT &&
        node->kind != EXPRESSION_SELECT)
        return IRREGULAR;
    for (int i = 0; i < node->operands.count; i++) {
        parts[i] = advance_of(follower, operand(node, i));
        if (parts[i] < -MOST_ADVANCE || parts[i] > MOST_ADVANCE) return IRREGULAR;
    }
    return joined_advance(node, parts);
}

static Expression *at_point(Arena *arena, Expression *node, int point) {
    const Variable *variable = node->variable;
    Expression *parts[3] = {0};
    if (variable && variable->kind == VARIABLE_LET) return at_point(arena, variable->value, point);
    if (variable && variable->kind == VARIABLE_GRID)
        return integer_node(arena, SCALAR_I64, node->span, wide(point));
    if (!node->operands.count) return node;
    for (int i = 0; i < node->operands.count; i++)
        parts[i] = at_point(arena, operand(node, i), point);
    Expression *copy =
        new_node(arena, node->kind, node->type, node->span, node->operands.count, parts);
    copy->operation = node->operation;
    return finish_node(arena, copy);
}

static bool find_half_pace(Arena *arena, Expression *index, int grid_axis, Motion *motion) {
    if (advance_of(&(Follower){grid_axis, MOST_NODES}, index) != 1) return false;
    *motion = (Motion){-1, .by_parity = {at_point(arena, index, 0), at_point(arena, index, 1)}};
    Range range =
        range_hull(motion->by_parity[0]->range[ANY_SIZES], motion->by_parity[1]->range[ANY_SIZES]);
    motion->offsets =
        (Offsets){grid_axis, .low = wide_to_i64(range.low), .high = wide_to_i64(range.high)};
    return true;
}

bool find_motion(Arena *arena, const Access *access, int axis, int grid_axis, Motion *motion) {
    const Index *index = &access->indices[axis];
    int64_t scale = index->offsets.scale;
    if (index->kind != INDEX_AFFINE)
        return access->kind == ACCESS_READ &&
               find_half_pace(arena, operand(access->node, axis), grid_axis, motion);
    *motion = (Motion){(int)(scale / 2), index->offsets, {index->offset, index->offset}};
    return index->offsets.grid_axis == grid_axis && (scale == 1 || scale == 2 || scale == 4);
}
