/* The language's integer operations, as operations on the words of pairs. */
#include "transform/swar_operations.h"

enum { BOTH_HALVES = 0x10001 };
enum { LEAST, GREATEST, DISTANCE, DIFFER, BELOW, CHOOSE, HIGH_PRODUCT };

static const Operation on_halves[] = {
    [LEAST] = {"pair_min", 2, .integer_form = "PAIR_EXTREME(min, a, b)"},
    [GREATEST] = {"pair_max", 2, .integer_form = "PAIR_EXTREME(max, a, b)"},
    [DISTANCE] = {"pair_distance", 2,
                  .integer_form = "PAIR_EXTREME(max, a, b) - PAIR_EXTREME(min, a, b)"},
    [DIFFER] = {"pair_unequal", 2, .integer_form = "PAIR_EXTREME(min, a ^ b, 0x10001u)"},
    [BELOW] = {"pair_less", 2,
               .integer_form = "PAIR_EXTREME(min, PAIR_EXTREME(max, a, b) - a, 0x10001u)"},
    [CHOOSE] = {"pair_choose", 3, .integer_form = "c ^ ((b ^ c) & a * 0xffff)"},
    [HIGH_PRODUCT] = {"pair_mul_hi", 2,
                      .integer_form = "pick_bytes((a & 0xffff) * b, (a >> 16) * b, 0x7632)"},
};

static Expression *word(Arena *arena, int64_t value) {
    return integer_node(arena, SCALAR_U32, (Span){0}, wide((uint32_t)value));
}

static Expression *apply(Arena *arena, const Operation *operation, Expression **operands) {
    Type type = scalar_type(SCALAR_U32);
    for (int i = 0; i < operation->arity; i++) {
        if (!operands[i]) return NULL;
        if (operands[i]->type.lanes > 1) type = operands[i]->type;
    }
    for (int i = 0; i < operation->arity; i++)
        operands[i] = retyped_node(arena, EXPRESSION_VECTOR, operands[i], type);
    Expression *node =
        new_node(arena, EXPRESSION_OPERATION, type, (Span){0}, operation->arity, operands);
    node->operation = operation;
    return finish_node(arena, node);
}

static Expression *binary(Arena *arena, Opcode code, Expression *left, Expression *right) {
    if (code == OP_ADD && right && right->type.lanes == 1 && is_constant(right) &&
        !integer_value(right))
        return left;
    return apply(arena, operation_with(code), (Expression *[]){left, right});
}

static Expression *with_both(Arena *arena, Opcode code, Expression *words, int64_t amount) {
    return amount ? binary(arena, code, words, word(arena, amount * BOTH_HALVES)) : words;
}

static Expression *low_bits(Arena *arena, Expression *alike) {
    return retyped_node(arena, is_bool(alike->type) ? EXPRESSION_CONVERT : EXPRESSION_REINTERPRET,
                        alike, with_scalar(alike->type, SCALAR_U32));
}

Expression *pair_words(Arena *arena, Pair value) {
    if (value.varies || !value.code) return value.code;
    if (is_float(value.code->type)) return NULL;
    return with_both(arena, OP_MULTIPLY, low_bits(arena, value.code), 1);
}

static Pair constant_pair(Arena *arena, Wide value) {
    return (Pair){integer_node(arena, SCALAR_I64, (Span){0}, value), {value, value}, false};
}

/* What to add, a multiple of `step`, so that the range lies within 0..65535; -1 if nothing does. */
static int64_t lift_of(Range range, int64_t step) {
    if (!range_fits(range, SCALAR_I32)) return -1;
    int64_t low = wide_to_i64(range.low), lift = low < 0 ? (step - 1 - low) / step * step : 0;
    return wide_to_i64(range.high) + lift <= UINT16_MAX ? lift : -1;
}

static Expression *lifted(Arena *arena, Pair value, int64_t lift) {
    return lift < 0 ? NULL : with_both(arena, OP_ADD, pair_words(arena, value), lift);
}

/* One of `on_halves`, with both values lifted alike. */
static Expression *apart(Arena *arena, int which, Expression *condition, Pair left, Pair right) {
    int64_t lift = lift_of(range_hull(left.range, right.range), 1);
    Expression *operands[] = {condition, lifted(arena, left, lift), lifted(arena, right, lift)};
    Expression *result = apply(arena, &on_halves[which], operands + (which != CHOOSE));
    bool keeps_lift = which == LEAST || which == GREATEST || which == CHOOSE;
    return with_both(arena, OP_SUBTRACT, result, keeps_lift ? lift : 0);
}

static Expression *negation(Arena *arena, Expression *truths) {
    return with_both(arena, OP_BIT_XOR, truths, 1);
}

static Expression *shifted_right(Arena *arena, Pair value, int count) {
    int64_t lift = lift_of(value.range, 1 << count);
    if (!count || lift < 0) return count ? NULL : value.code;
    Expression *shifted =
        binary(arena, OP_SHIFT_RIGHT, lifted(arena, value, lift), word(arena, count));
    return with_both(arena, OP_SUBTRACT, with_both(arena, OP_BIT_AND, shifted, UINT16_MAX >> count),
                     lift >> count);
}

/* Multiplying by 2^bits / divisor, rounded up, is exact while the excess stays below 2^bits. */
static Expression *quotient(Arena *arena, Pair dividend, int64_t divisor) {
    int64_t most = wide_to_i64(dividend.range.high);
    if (lift_of(dividend.range, 1) != 0) return NULL;
    if (!(divisor & (divisor - 1)))
        return shifted_right(arena, dividend, wide_bits(wide(divisor - 1)));
    for (int bits = 16; bits < 32; bits++) {
        int64_t whole = (int64_t)1 << bits, factor = whole / divisor + 1;
        if (factor * most > UINT32_MAX) break;
        if ((factor * divisor - whole) * most >= whole) continue;
        Expression *product = apply(arena, &on_halves[HIGH_PRODUCT],
                                    (Expression *[]){dividend.code, word(arena, factor)});
        return shifted_right(arena, (Pair){product, scalar_range(SCALAR_U16), true}, bits - 16);
    }
    return NULL;
}

static Expression *by_constant(Arena *arena, Opcode code, Pair left, Pair right) {
    int64_t value = wide_to_i64(right.range.low);
    if (!left.varies || wide_compare(right.range.low, right.range.high) || value < 0) return NULL;
    if (code == OP_DIVIDE)
        return value && value <= UINT16_MAX ? quotient(arena, left, value) : NULL;
    if (value >= 16) return NULL;
    return code == OP_SHIFT_RIGHT ? shifted_right(arena, left, (int)value)
                                  : binary(arena, OP_SHIFT_LEFT, left.code, word(arena, value));
}

static Expression *operated(Arena *arena, Opcode code, Pair left, Pair right) {
    Pair zero = constant_pair(arena, wide(0));
    switch (code) {
    case OP_ADD:
    case OP_SUBTRACT: return binary(arena, code, pair_words(arena, left), pair_words(arena, right));
    case OP_NEGATE: return binary(arena, OP_SUBTRACT, word(arena, 0), left.code);
    case OP_MULTIPLY:
        if (left.varies && right.varies) return NULL;
        return binary(arena, code, left.varies ? left.code : low_bits(arena, left.code),
                      right.varies ? right.code : low_bits(arena, right.code));
    case OP_DIVIDE:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return by_constant(arena, code, left, right);
    case OP_AND:
    case OP_OR: code = code == OP_AND ? OP_BIT_AND : OP_BIT_OR; /* fallthrough */
    case OP_BIT_AND:
    case OP_BIT_OR:
    case OP_BIT_XOR:
        if (lift_of(range_hull(left.range, right.range), 1) != 0) return NULL;
        return binary(arena, code, pair_words(arena, left), pair_words(arena, right));
    case OP_NOT: return negation(arena, left.code);
    case OP_LESS: return apart(arena, BELOW, NULL, left, right);
    case OP_GREATER: return apart(arena, BELOW, NULL, right, left);
    case OP_AT_MOST: return negation(arena, apart(arena, BELOW, NULL, right, left));
    case OP_AT_LEAST: return negation(arena, apart(arena, BELOW, NULL, left, right));
    case OP_UNEQUAL: return apart(arena, DIFFER, NULL, left, right);
    case OP_EQUAL: return negation(arena, apart(arena, DIFFER, NULL, left, right));
    case OP_MIN: return apart(arena, LEAST, NULL, left, right);
    case OP_MAX: return apart(arena, GREATEST, NULL, left, right);
    case OP_ABS: return apart(arena, DISTANCE, NULL, left, zero);
    default: return NULL;
    }
}

static Expression *converted(Arena *arena, const Expression *node, Pair value) {
    Range room = scalar_range(node->type.scalar);
    if (range_fits(value.range, node->type.scalar)) return value.code;
    if (is_bool(node->type))
        return apart(arena, DIFFER, NULL, value, constant_pair(arena, wide(0)));
    if (node->kind == EXPRESSION_REINTERPRET)
        return node->type.scalar != SCALAR_U8
                   ? NULL
                   : with_both(arena, OP_BIT_AND, lifted(arena, value, lift_of(value.range, 256)),
                               UINT8_MAX);
    if (wide_compare(value.range.high, room.high) > 0) {
        value.code = apart(arena, LEAST, NULL, value, constant_pair(arena, room.high));
        value.range = range_hull(value.range, (Range){room.high, room.high});
    }
    if (wide_compare(value.range.low, room.low) < 0)
        value.code = apart(arena, GREATEST, NULL, value, constant_pair(arena, room.low));
    return value.code;
}

Pair pair_choice(Arena *arena, Pair condition, Pair then, Pair otherwise) {
    Expression *first = pair_words(arena, then), *second = pair_words(arena, otherwise);
    Pair choice = {NULL, range_hull(then.range, otherwise.range), true};
    if (!first || !second) return choice;
    if (!condition.varies)
        choice.code =
            finish_node(arena, new_node(arena, EXPRESSION_SELECT, first->type, (Span){0}, 3,
                                        (Expression *[]){condition.code, first, second}));
    else if (is_constant(then.code) && is_constant(otherwise.code))
        choice.code = binary(arena, OP_ADD,
                             binary(arena, OP_MULTIPLY, condition.code,
                                    binary(arena, OP_SUBTRACT, low_bits(arena, then.code),
                                           low_bits(arena, otherwise.code))),
                             second);
    else choice.code = apart(arena, CHOOSE, condition.code, then, otherwise);
    return choice;
}

Pair pair_both(Arena *arena, Pair first, Pair second, bool negated) {
    if (negated) second.code = negation(arena, second.code);
    if (first.code) second.code = binary(arena, OP_BIT_AND, first.code, second.code);
    return second;
}

Pair pair_operation(Arena *arena, const Expression *node, const Pair *operands) {
    int count = node->operands.count;
    if (node->kind == EXPRESSION_SELECT)
        return pair_choice(arena, operands[0], operands[1], operands[2]);
    /* A function's arguments may have narrower ranges than its own nodes know. */
    Expression model = *node;
    model.operands = (Expressions){0};
    for (int i = 0; i < count; i++)
        APPEND(arena, model.operands,
               unknown_node(arena, operand(node, i)->type, operands[i].range));
    compute_ranges(&model);
    return (Pair){node->operation
                      ? operated(arena, node->operation->code, operands[0], operands[count - 1])
                      : converted(arena, node, operands[0]),
                  model.range[ANY_SIZES], true};
}
