/* Works out nodes whose operands are constant, with the results that a kernel would give. */
#include "ir/node.h"

#include <float.h>
#include <math.h>

static Wide wrap(Wide value, Scalar scalar) {
    if (range_fits((Range){value, value}, scalar) || scalar == SCALAR_UNTYPED_INTEGER) return value;
    int bits = 8 * scalar_size(scalar);
    Wide kept = wide_unsigned(value.low << (64 - bits) >> (64 - bits));
    return range_fits((Range){kept, kept}, scalar) ? kept
                                                   : wide_subtract(kept, wide_power_of_two(bits));
}

static int count_ones(uint64_t bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}

static bool compare(Opcode code, int order) {
    switch (code) {
    case OP_LESS: return order < 0;
    case OP_AT_MOST: return order <= 0;
    case OP_GREATER: return order > 0;
    case OP_AT_LEAST: return order >= 0;
    case OP_EQUAL: return order == 0;
    default: return order != 0;
    }
}

static Wide fold_integers(Opcode code, Scalar scalar, Wide left, Wide right) {
    int bits = 8 * scalar_size(scalar);
    int count = (int)(scalar == SCALAR_UNTYPED_INTEGER ? wide_min(right, wide(127)).low & 127
                                                       : right.low & (uint64_t)(bits - 1));
    Wide pattern = wrap(left, unsigned_scalar(scalar));
    switch (code) {
    case OP_ADD: return wide_add(left, right);
    case OP_SUBTRACT: return wide_subtract(left, right);
    case OP_MULTIPLY: return wide_multiply(left, right);
    case OP_DIVIDE: return wide_divide(left, right);
    case OP_REMAINDER: return wide_remainder(left, right);
    case OP_NEGATE: return wide_negate(left);
    case OP_SHIFT_LEFT: return wide_multiply(left, wide_power_of_two(count));
    case OP_SHIFT_RIGHT: return wide_shift_right(left, count);
    case OP_AND:
    case OP_BIT_AND: return (Wide){left.high & right.high, left.low & right.low};
    case OP_OR:
    case OP_BIT_OR: return (Wide){left.high | right.high, left.low | right.low};
    case OP_BIT_XOR: return (Wide){left.high ^ right.high, left.low ^ right.low};
    case OP_COMPLEMENT: return (Wide){~left.high, ~left.low};
    case OP_NOT: return wide(!left.low);
    case OP_MIN: return wide_min(left, right);
    case OP_MAX: return wide_max(left, right);
    case OP_ABS: return wide_abs(left);
    case OP_SIGN: return wide(wide_sign(left));
    case OP_POPCOUNT: return wide(count_ones(pattern.low));
    case OP_LEADING_ZEROS: return wide(bits - wide_bits(pattern));
    case OP_TRAILING_ZEROS:
        return wide(pattern.low ? count_ones(~pattern.low & (pattern.low - 1)) : bits);
    case OP_MULTIPLY_HIGH: return wide_shift_right(wide_multiply(left, right), bits);
    default: return wide(compare(code, wide_compare(left, right)));
    }
}

static double fold_floats(const Operation *operation, double left, double right, double third) {
    if (operation->fold_one) return operation->fold_one(left);
    if (operation->fold_two) return operation->fold_two(left, right);
    if (operation->fold_three) return operation->fold_three(left, right, third);
    switch (operation->code) {
    case OP_ADD: return left + right;
    case OP_SUBTRACT: return left - right;
    case OP_MULTIPLY: return left * right;
    case OP_DIVIDE: return left / right;
    case OP_NEGATE: return -left;
    default:
        if (isunordered(left, right)) return operation->code == OP_UNEQUAL;
        return compare(operation->code, (left > right) - (left < right));
    }
}

/* Rounding twice, through f64, is harmless for operations of one or two operands. */
static double fold_f32(const Operation *operation, float left, float right, float third) {
    return operation->fold_single ? operation->fold_single(left, right, third)
                                  : (float)fold_floats(operation, left, right, 0);
}

static Value to_odd(Value value, Scalar from) {
    Wide size = wide_abs(value.integer);
    int shift = wide_bits(size) > FLT_MANT_DIG ? wide_bits(size) - FLT_MANT_DIG : 0;
    if (from != SCALAR_F64)
        return (Value){
            .real = ldexp((double)(size.low >> shift | (size.low >> shift << shift != size.low)),
                          shift) *
                    wide_sign(value.integer)};
    union {
        float real;
        uint32_t bits;
    } cut = {(float)value.real};
    if (islessgreater(cut.real, value.real))
        cut.bits = (cut.bits - (fabsf(cut.real) > fabs(value.real))) | 1;
    return (Value){.real = cut.real};
}

static Value fold_conversion(Opcode code, Scalar from, Value value) {
    Half half = code == OP_TO_F16 || code == OP_FROM_F16 ? HALF_F16 : HALF_BF16;
    if (code == OP_TO_ODD) return to_odd(value, from);
    return from == SCALAR_F32 ? (Value){.integer = wide(half_bits(half, value.real))}
                              : (Value){.real = half_value(half, (uint16_t)value.integer.low)};
}

static Value apply(const Operation *operation, Scalar from, Scalar to, const Value *values) {
    if (operation->gives) return fold_conversion(operation->code, from, values[0]);
    if (!is_float(scalar_type(from)))
        return (Value){
            .integer = wrap(
                fold_integers(operation->code, from, values[0].integer, values[1].integer), to)};
    double real = from == SCALAR_F32
                      ? fold_f32(operation, (float)values[0].real, (float)values[1].real,
                                 (float)values[2].real)
                      : fold_floats(operation, values[0].real, values[1].real, values[2].real);
    return to == SCALAR_BOOL ? (Value){.integer = wide(real != 0)} : (Value){.real = real};
}

static Value convert(Value value, Type from, Type to) {
    if (is_bool(to))
        return (Value){.integer =
                           wide(is_float(from) ? value.real != 0 : wide_sign(value.integer) != 0)};
    if (to.scalar == SCALAR_F32)
        return (Value){.real = is_float(from) ? (float)value.real : wide_to_float(value.integer)};
    if (is_float(to))
        return (Value){.real = is_float(from) ? value.real : wide_to_double(value.integer)};
    if (is_float(from))
        value.integer =
            wide_from_double(isnan(value.real) ? 0 : fmax(-0x1p65, fmin(value.real, 0x1p65)));
    Range room = scalar_range(to.scalar);
    return (Value){.integer = wide_max(room.low, wide_min(value.integer, room.high))};
}

static Value reinterpret(Value value, Scalar from, Scalar to) {
    union {
        float real;
        uint32_t bits;
    } narrow = {(float)value.real};
    union {
        double real;
        uint64_t bits;
    } full = {value.real};
    if (from == SCALAR_F32) value.integer = wide_unsigned(narrow.bits);
    if (from == SCALAR_F64) value.integer = wide_unsigned(full.bits);
    narrow.bits = (uint32_t)value.integer.low;
    full.bits = value.integer.low;
    if (is_float(scalar_type(to)))
        return (Value){.real = to == SCALAR_F32 ? narrow.real : full.real};
    return (Value){.integer = wrap(value.integer, to)};
}

static Value lane_of(const Expression *node, int lane) {
    return node->values[node->type.lanes > 1 ? lane : 0];
}

static bool fold_read(const Expression *node, int lane, Value *result) {
    const Array *array = node->array;
    if (array->role != ROLE_CONSTANT) return false;
    int64_t position = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t index = integer_value(operand(node, axis)),
                extent = integer_value(array->extents[axis]);
        if (index < 0 || index >= extent) return false;
        position = position * extent + index;
    }
    *result = lane_of(array->values.items[position], lane);
    return true;
}

static Value fold_vector(const Expression *node, int lane) {
    int index = 0;
    for (; index + 1 < node->operands.count && lane >= operand(node, index)->type.lanes; index++)
        lane -= operand(node, index)->type.lanes;
    return lane_of(operand(node, index), lane);
}

static bool fold_lane(const Expression *node, int lane, Value *result) {
    if (!node->operands.count) return false;
    const Expression *first = operand(node, 0);
    Value values[3] = {0};
    for (int i = 0; i < node->operands.count && i < 3; i++)
        values[i] = lane_of(operand(node, i), lane % operand(node, i)->type.lanes);
    switch (node->kind) {
    case EXPRESSION_READ: return fold_read(node, lane, result);
    case EXPRESSION_OPERATION:
        *result = apply(node->operation, first->type.scalar, node->type.scalar, values);
        return true;
    case EXPRESSION_CONVERT: *result = convert(values[0], first->type, node->type); return true;
    case EXPRESSION_REINTERPRET:
        *result = reinterpret(values[0], first->type.scalar, node->type.scalar);
        return !isnan(result->real); /* a constant would lose a NaN's bits */
    case EXPRESSION_SELECT: *result = values[values[0].integer.low ? 1 : 2]; return true;
    case EXPRESSION_VECTOR: *result = fold_vector(node, lane); return true;
    case EXPRESSION_SWIZZLE: *result = lane_of(first, node->lanes[lane]); return true;
    case EXPRESSION_ACROSS:
        for (int other = 1; other < first->type.lanes; other++) {
            values[1] = first->values[other];
            values[0] = apply(node->operation, first->type.scalar, node->type.scalar, values);
        }
        *result = values[0];
        return true;
    default: return false;
    }
}

bool fold(const Expression *node, Value *lanes) {
    for (int lane = 0; lane < node->type.lanes; lane++)
        if (!fold_lane(node, lane, &lanes[lane])) return false;
    return true;
}
