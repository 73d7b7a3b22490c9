/* Replaces divisions by constants, where the ranges allow. A driver seldom sees that a dividend is
 * not negative, and would correct for its sign. */
#include "transform/transform.h"

#include "ir/rewrite.h"

/* The skeletons' prelude defines these. */
static const Operation half_column = {"HALF_COLUMN", 1, .macro = "HALF_COLUMN(at, "},
                       short_quotient = {"SHORT_QUOTIENT", 2, .macro = "SHORT_QUOTIENT("},
                       float_quotient = {"FLOAT_QUOTIENT", 2, .macro = "FLOAT_QUOTIENT("};

/* 0 unless the node divides a natural number by a small constant. */
static int64_t plain_divisor(const Expression *node) {
    if ((!is_operation(node, OP_DIVIDE) && !is_operation(node, OP_REMAINDER)) ||
        !is_integer(node->type) || node->type.lanes > 1 || !is_constant(operand(node, 1)) ||
        wide_sign(operand(node, 0)->range[ANY_SIZES].low) < 0)
        return 0;
    int64_t divisor = integer_value(operand(node, 1));
    return divisor >= 1 && divisor <= 1 << 30 ? divisor : 0;
}

/* The quotient is (dividend * ceil(2^16 / divisor)) >> 16 while the rounding's excess, times the
 * dividend, stays below 2^16. */
static bool divides_short(const Expression *node, int64_t divisor) {
    return is_operation(node, OP_DIVIDE) && node->type.scalar == SCALAR_I32 &&
           wide_to_i64(operand(node, 0)->range[ANY_SIZES].high) <=
               UINT16_MAX / (divisor - (1 << 16) % divisor);
}

/* A reciprocal that is up to 2^-21 too large still leaves the product below the next integer. */
static bool divides_as_float(const Expression *node) {
    return is_operation(node, OP_DIVIDE) && node->type.scalar == SCALAR_I32 &&
           wide_to_i64(operand(node, 0)->range[ANY_SIZES].high) < 1 << 21 &&
           integer_value(operand(node, 1)) < 1 << 21;
}

static Expression *reduce(Rewriter *rewriter, Expression *node) {
    Arena *arena = rewriter->arena;
    const Pass *pass = rewriter->context;
    node = rewrite_parts(rewriter, node);
    int64_t divisor = plain_divisor(node);
    bool halves = pass && is_half_column(pass, node), divides = is_operation(node, OP_DIVIDE),
         is_power = divisor && !(divisor & (divisor - 1));
    if (!halves && !is_power &&
        !(divisor && (divides_short(node, divisor) || divides_as_float(node))))
        return node;
    node = copy_node(arena, node);
    if (halves) {
        node->operation = &half_column;
        node->operands.count = 1;
    } else if (is_power) {
        node->operation = operation_with(divides ? OP_SHIFT_RIGHT : OP_BIT_AND);
        node->operands.items[1] =
            integer_node(arena, node->type.scalar, operand(node, 1)->span,
                         wide(divides ? wide_bits(wide(divisor - 1)) : divisor - 1));
    } else {
        node->operation = divides_short(node, divisor) ? &short_quotient : &float_quotient;
    }
    return node;
}

Block reduce_strength(Arena *arena, const Pass *pass, Block body) {
    return map_expressions(arena, body, reduce, (void *)pass);
}
