#include "analyse/slopes.h"

#include "ir/node.h"
#include "support/text.h"

enum { MAX_SLOPE = 1 << 16 };

/* How much the node grows with the variable. Clears `*is_linear` if that is not constant. */
static int64_t slope_of(const Expression *node, const Variable *variable, bool *is_linear) {
    if (node->variable) return equal(node->variable->label, variable->label);
    int64_t slopes[2] = {0};
    bool moves = false;
    for (int i = 0; i < node->operands.count; i++) {
        slopes[i > 0] = slope_of(operand(node, i), variable, is_linear);
        moves |= slopes[i > 0] != 0;
    }
    if (!moves) return 0;
    *is_linear &= !node->overflows && is_integer(node->type);
    if (is_operation(node, OP_ADD)) return slopes[0] + slopes[1];
    if (is_operation(node, OP_SUBTRACT)) return slopes[0] - slopes[1];
    if (is_operation(node, OP_NEGATE)) return -slopes[0];
    if (node->kind == EXPRESSION_CONVERT &&
        range_fits(operand(node, 0)->range[ANY_SIZES], node->type.scalar))
        return slopes[0];
    if (is_operation(node, OP_MULTIPLY) && is_constant(operand(node, slopes[0] != 0))) {
        Wide slope = wide_multiply(operand(node, slopes[0] != 0)->values[0].integer,
                                   wide(slopes[0] + slopes[1]));
        int64_t product = wide_to_i64(slope);
        if (product > -MAX_SLOPE && product < MAX_SLOPE) return product;
    }
    *is_linear = false;
    return 0;
}

bool is_new_at_each_step(const Expression *read, const Variable *counter) {
    for (int axis = 0; axis < read->operands.count; axis++) {
        bool is_linear = true;
        if (slope_of(operand(read, axis), counter, &is_linear) && is_linear) return true;
    }
    return false;
}

int sliding_direction(const Expression *read, const Variable *point, const Variable *counter) {
    bool is_linear = true, with = true, against = true;
    for (int axis = 0; axis < read->operands.count; axis++) {
        int64_t by_point = slope_of(operand(read, axis), point, &is_linear),
                by_counter = slope_of(operand(read, axis), counter, &is_linear);
        with &= by_point == by_counter;
        against &= by_point == -by_counter;
    }
    return is_linear ? with - against : 0;
}

bool is_linear_in(const Expression *read, const Variable *variable) {
    bool is_linear = true;
    for (int axis = 0; axis < read->operands.count; axis++)
        slope_of(operand(read, axis), variable, &is_linear);
    return is_linear;
}
