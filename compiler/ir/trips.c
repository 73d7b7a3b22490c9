/* Works out a loop's length on the host, where its ends allow. */
#include "ir/node.h"

enum { MOST_NODES = 32 };

static bool is_exact(const Expression *node) {
    if (node->kind == EXPRESSION_CONVERT)
        return range_fits(operand(node, 0)->range[ANY_SIZES], node->type.scalar);
    if (node->kind != EXPRESSION_OPERATION || node->overflows) return false;
    if (is_operation(node, OP_DIVIDE))
        return is_constant(operand(node, 1)) && integer_value(operand(node, 1)) > 0;
    return is_operation(node, OP_ADD) || is_operation(node, OP_SUBTRACT) ||
           is_operation(node, OP_MULTIPLY) || is_operation(node, OP_MIN) ||
           is_operation(node, OP_MAX);
}

static Expression *as_formula(Arena *arena, Expression *node, int *budget) {
    const Variable *variable = node->variable;
    if (--*budget < 0 || !is_integer(node->type) || node->type.lanes > 1 ||
        node->type.scalar == SCALAR_U64)
        return NULL;
    if (variable && variable->kind == VARIABLE_LET)
        return as_formula(arena, variable->value, budget);
    if (is_constant(node) || (variable && is_passed_in(variable) && !variable->counter))
        return retyped_node(arena, EXPRESSION_CONVERT, node, scalar_type(SCALAR_I64));
    if (!is_exact(node)) return NULL;
    Expression *left = as_formula(arena, operand(node, 0), budget);
    if (!left || node->kind == EXPRESSION_CONVERT) return left;
    Expression *right = as_formula(arena, operand(node, 1), budget);
    return right ? binary_node(arena, node->operation->code, left, right) : NULL;
}

Expression *trips_formula(Arena *arena, const Statement *loop) {
    Expression *first = as_formula(arena, loop->value, &(int){MOST_NODES}),
               *trips = as_formula(arena, loop->limit, &(int){MOST_NODES});
    if (!first || !trips) return NULL;
    if (loop->inclusive)
        first = binary_node(arena, OP_SUBTRACT, first,
                            integer_node(arena, SCALAR_I64, first->span, wide(1)));
    if (!is_constant(first) || integer_value(first))
        trips = binary_node(arena, OP_SUBTRACT, trips, first);
    /* A grid's bound has a limit, where a loop's has none. */
    Wide most = wide_multiply(size_range(ANY_SIZES).high, wide(4));
    return first->overflows || trips->overflows ||
                   wide_compare(trips->range[ANY_SIZES].high, most) > 0
               ? NULL
               : trips;
}
