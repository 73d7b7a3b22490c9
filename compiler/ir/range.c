/* The numbers that each integer node can take. The prover uses them to rule out wrapping, and the
 * emitter to drop guards and to compute i64 in 32 bits. */
#include "ir/node.h"

Range size_range(int size_class) {
    return (Range){wide(0),
                   wide_power_of_two(size_class == SMALL_SIZES ? SMALL_SIZE_BITS : SIZE_BITS)};
}

Range range_hull(Range left, Range right) {
    return (Range){wide_min(left.low, right.low), wide_max(left.high, right.high)};
}

static Range only(Wide value) { return (Range){value, value}; }

static Wide magnitude(Range range) { return wide_max(wide_abs(range.low), wide_abs(range.high)); }

static bool is_natural(Range range) { return wide_sign(range.low) >= 0; }

static Range corners(Wide (*function)(Wide, Wide), Range left, Range right) {
    return range_hull(
        range_hull(only(function(left.low, right.low)), only(function(left.low, right.high))),
        range_hull(only(function(left.high, right.low)), only(function(left.high, right.high))));
}

static Range product(Range left, Range right) {
    if (!wide_product_fits(magnitude(left), magnitude(right)))
        return scalar_range(SCALAR_UNTYPED_INTEGER);
    return corners(wide_multiply, left, right);
}

static Range quotient(Range left, Range right) {
    if (wide_sign(right.low) > 0 || wide_sign(right.high) < 0)
        return corners(wide_divide, left, right);
    if (is_natural(right)) return range_hull(left, only(wide(0)));
    return (Range){wide_negate(magnitude(left)), magnitude(left)};
}

static Range remainder_range(Range left, Range right) {
    Wide largest = wide_max(wide(0), wide_subtract(magnitude(right), wide(1)));
    left = range_hull(left, only(wide(0)));
    return (Range){wide_max(left.low, wide_negate(largest)), wide_min(left.high, largest)};
}

static Wide shifted_right(Wide value, Wide count) {
    return wide_shift_right(value, (int)count.low);
}

static Range shift(Opcode code, Range left, Range count, int bits) {
    if (!is_natural(count) || wide_compare(count.high, wide(bits)) >= 0)
        count = (Range){wide(0), wide(bits - 1)};
    if (code == OP_SHIFT_RIGHT) return corners(shifted_right, left, count);
    return product(left, (Range){wide_power_of_two((int)count.low.low),
                                 wide_power_of_two((int)count.high.low)});
}

static Range bitwise(Opcode code, Range left, Range right) {
    if (code == OP_BIT_AND && is_natural(left) && is_natural(right))
        return (Range){wide(0), wide_min(left.high, right.high)};
    if (code == OP_BIT_AND && (is_natural(left) || is_natural(right)))
        return (Range){wide(0), is_natural(left) ? left.high : right.high};
    Range both = range_hull(left, right);
    Wide top = wide_power_of_two(wide_bits(wide_max(both.high, wide_subtract(wide(-1), both.low))));
    return (Range){is_natural(both) ? wide(0) : wide_negate(top), wide_subtract(top, wide(1))};
}

/* Before wrapping. */
static Range operation_range(const Expression *node, Range left, Range right) {
    Opcode code = node->operation->code;
    int bits = 8 * scalar_size(node->type.scalar);
    switch (code) {
    case OP_ADD: return corners(wide_add, left, right);
    case OP_SUBTRACT: return corners(wide_subtract, left, right);
    case OP_MULTIPLY: return product(left, right);
    case OP_DIVIDE: return quotient(left, right);
    case OP_REMAINDER: return remainder_range(left, right);
    case OP_NEGATE: return corners(wide_subtract, only(wide(0)), left);
    case OP_COMPLEMENT:
        return corners(
            wide_subtract,
            only(is_unsigned(node->type) ? scalar_range(node->type.scalar).high : wide(-1)), left);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return shift(code, left, right, bits);
    case OP_BIT_AND:
    case OP_BIT_OR:
    case OP_BIT_XOR: return bitwise(code, left, right);
    case OP_MIN: return corners(wide_min, left, right);
    case OP_MAX: return corners(wide_max, left, right);
    case OP_ABS: return is_natural(left) ? left : (Range){wide(0), magnitude(left)};
    case OP_SIGN: return (Range){wide(wide_sign(left.low)), wide(wide_sign(left.high))};
    case OP_POPCOUNT:
    case OP_LEADING_ZEROS:
    case OP_TRAILING_ZEROS: return (Range){wide(0), wide(bits)};
    default: return scalar_range(node->type.scalar);
    }
}

static Range exact_range(const Expression *node, int size_class) {
    Range whole = scalar_range(node->type.scalar), ranges[MAX_LANES] = {whole, whole, whole, whole};
    int count = node->operands.count < MAX_LANES ? node->operands.count : MAX_LANES;
    for (int i = 0; i < count; i++)
        if (!is_float(operand(node, i)->type)) ranges[i] = operand(node, i)->range[size_class];
    switch (node->kind) {
    case EXPRESSION_CONSTANT:
        ranges[0] = only(node->values[0].integer);
        for (int lane = 1; lane < node->type.lanes; lane++)
            ranges[0] = range_hull(ranges[0], only(node->values[lane].integer));
        return ranges[0];
    case EXPRESSION_VARIABLE: return node->variable->range[size_class];
    case EXPRESSION_READ: return node->array->range;
    case EXPRESSION_OPERATION: return operation_range(node, ranges[0], ranges[1]);
    case EXPRESSION_SELECT: return range_hull(ranges[1], ranges[2]);
    case EXPRESSION_VECTOR:
        for (int i = 1; i < count; i++) ranges[0] = range_hull(ranges[0], ranges[i]);
        return ranges[0];
    case EXPRESSION_CONVERT:
    case EXPRESSION_REINTERPRET:
    case EXPRESSION_SWIZZLE:
    case EXPRESSION_LANE: return ranges[0];
    case EXPRESSION_BIN: return (Range){wide(-1), wide(MAX_BINS)};
    case EXPRESSION_SEARCH: return size_range(size_class);
    default: return whole;
    }
}

void compute_ranges(Expression *node) {
    Range whole = scalar_range(node->type.scalar);
    for (int size_class = 0; size_class < SIZE_CLASSES; size_class++) {
        Range range = is_integer(node->type) ? exact_range(node, size_class) : whole;
        bool fits = range_fits(range, node->type.scalar);
        if (size_class == ANY_SIZES) node->overflows = !fits;
        Range saturated =
            corners(wide_max, corners(wide_min, range, only(whole.high)), only(whole.low));
        node->range[size_class] = fits || node->kind == EXPRESSION_CONVERT ? saturated : whole;
    }
}
