/* Operations and conversions on one lane. Where the value ranges show that C's own operator gives
 * the language's result, that is printed; elsewhere, a helper. */
#include "emit/printer.h"

static bool within(Range range, int64_t low, int64_t high) {
    return wide_compare(range.low, wide(low)) >= 0 && wide_compare(range.high, wide(high)) <= 0;
}

static bool is_plain(const Expression *node) {
    const Expression *left = operand(node, 0), *right = operand(node, node->operands.count - 1);
    Range other = right->range[ANY_SIZES];
    if (!node->operation->precedence) return false;
    if (!is_integer(left->type)) return true;
    bool never_overflows = is_unsigned(node->type) || !node->overflows;
    bool small_count = within(other, 0, 8 * scalar_size(node->type.scalar) - 1);
    switch (node->operation->code) {
    case OP_DIVIDE:
    case OP_REMAINDER: return wide_sign(other.low) > 0 || wide_compare(other.high, wide(-1)) < 0;
    case OP_SHIFT_LEFT:
        return small_count && never_overflows && wide_sign(left->range[ANY_SIZES].low) >= 0;
    case OP_SHIFT_RIGHT: return small_count;
    default: return never_overflows || !node->operation->integer_form;
    }
}

/* Adds the parentheses that compilers ask for where levels mix, as well as those C needs. */
static const char *print_operand(Printer *printer, Code code, int level, bool right) {
    const int comparing = operation_with(OP_EQUAL)->precedence,
              shifting = operation_with(OP_SHIFT_LEFT)->precedence;
    bool is_logic = level <= operation_with(OP_AND)->precedence,
         is_comparison = level >= comparing && level < shifting;
    int least = level > shifting ? level + right
                : is_logic       ? comparing
                : is_comparison  ? shifting + 1
                                 : PRECEDENCE_UNARY;
    if (is_comparison && code.text[0] == '!') least = PRECEDENCE_PRIMARY;
    return code.precedence == level && !right && !is_comparison
               ? code.text
               : parenthesized(printer, code, least);
}

static Code print_macro(Printer *printer, const Expression *node, const Code *operands) {
    Strings texts = {0};
    for (int i = 0; i < node->operands.count; i++) APPEND(printer->arena, texts, operands[i].text);
    return (Code){
        format(printer->arena, "%s%s)", node->operation->macro, join(printer->arena, texts, ", ")),
        PRECEDENCE_PRIMARY, operands[0].narrow};
}

static Code print_operation(Printer *printer, const Expression *node, Code *operands) {
    const Operation *operation = node->operation;
    Type type = operand(node, 0)->type;
    bool shifts = operation->typing == TYPING_SHIFT, plain = is_plain(node);
    bool all_narrow = operands[0].narrow && (shifts || operands[operation->arity - 1].narrow);
    bool needs_width = operation->code >= OP_POPCOUNT ||
                       (shifts && !(plain && within(operand(node, 1)->range[ANY_SIZES], 0, 30)));
    bool narrow = all_narrow && is_narrow(printer, node->type, node->range) && !needs_width;
    if (!plain) {
        Code code = call_code(printer,
                              scalar_helper(printer, operation, type.scalar,
                                            narrow ? "index_t" : scalar_name(type.scalar)),
                              operands, operation->arity);
        code.narrow = narrow;
        return code;
    }
    if (all_narrow && !narrow && !is_bool(node->type))
        operands[0] = cast_code(printer, "i64", operands[0]);
    int level = operation->precedence;
    if (operation->arity == 1)
        return (Code){
            format(printer->arena, "%s%s", operation->name,
                   parenthesized(printer, operands[0], level + (operands[0].text[0] == '-'))),
            level, narrow};
    return (Code){format(printer->arena, "%s %s %s",
                         print_operand(printer, operands[0], level, false), operation->name,
                         print_operand(printer, operands[1], level, true)),
                  level, narrow};
}

static const char *number_in(const Printer *printer, Scalar scalar, Wide value) {
    return print_number(printer->arena, scalar, (Value){value, wide_to_double(value)},
                        printer->opencl ? "L" : "LL");
}

static const char *saturating_form(Printer *printer, Scalar from, Scalar to) {
    Arena *arena = printer->arena;
    Range room = scalar_range(to), source = scalar_range(from);
    const char *least = number_in(printer, to, room.low), *most = number_in(printer, to, room.high),
               *cut = format(arena, "(%s)a", scalar_name(to));
    if (!is_float(scalar_type(from))) {
        if (wide_compare(source.high, room.high) > 0)
            cut = format(arena, "a > %s ? %s : %s", number_in(printer, from, room.high), most, cut);
        return wide_compare(source.low, room.low) < 0
                   ? format(arena, "a < %s ? %s : %s", number_in(printer, from, room.low), least,
                            cut)
                   : cut;
    }
    if (to == SCALAR_U8 || to == SCALAR_U16)
        return format(arena, "(%s)(i32)BOUNDED(a, ($T)0, ($T)%s)", scalar_name(to), most);
    const char *below = wide_sign(room.low) ? format(arena, "a < 0 ? %s : 0", least) : "0";
    return format(arena, "a >= %s ? %s : a > %s ? %s : %s",
                  number_in(printer, from, wide_add(room.high, wide(1))), most,
                  number_in(printer, from, room.low), cut, below);
}

Code float_code(Printer *printer, Scalar from, Scalar to, Code value) {
    if (from == to) return value;
    bool small = printer->opencl && to == SCALAR_F32 && (from == SCALAR_U8 || from == SCALAR_U16);
    return small ? call_code(printer, "small_to_f32", &value, 1)
                 : cast_code(printer, scalar_name(to), value);
}

/* Adding 2^23 rounds to the nearest even whole number, and leaves that in the low bits. */
static Code print_rounding(Printer *printer, Scalar to, Code value) {
    bool is_new = false;
    const char *type = scalar_name(to), *name = helper_name(printer, &is_new, "nearest_%s", type);
    const char *form = format(printer->arena, "(%s)as_uint(BOUNDED(a, 0.0f, %s) + 0x1p23f)", type,
                              number_in(printer, SCALAR_F32, scalar_range(to).high));
    if (is_new) define_helper(printer, false, type, name, "f32 a", form);
    return call_code(printer, name, &value, 1);
}

static Code print_conversion(Printer *printer, const Expression *node, Code value) {
    Type from = operand(node, 0)->type, to = node->type;
    if (node->operation) return print_rounding(printer, to.scalar, value);
    if (is_float(to)) return float_code(printer, from.scalar, to.scalar, value);
    if (is_bool(to))
        return (Code){
            format(printer->arena, "%s != 0", parenthesized(printer, value, PRECEDENCE_UNARY)),
            operation_with(OP_UNEQUAL)->precedence, false};
    if (is_integer(to) && (is_float(from) || node->overflows)) {
        bool is_new = false, narrow = value.narrow && scalar_size(to.scalar) < 4;
        const char *source = narrow ? "index_t" : scalar_name(from.scalar),
                   *name =
                       helper_name(printer, &is_new, "%s_from_%s", scalar_name(to.scalar), source);
        if (is_new)
            define_helper(printer, from.scalar == SCALAR_F64, scalar_name(to.scalar), name,
                          format(printer->arena, "%s a", source),
                          expand_form(printer, saturating_form(printer, from.scalar, to.scalar),
                                      from.scalar, source));
        return call_code(printer, name, &value, 1);
    }
    if (to.scalar == SCALAR_I32 && is_integer(from) && scalar_size(from.scalar) < 4)
        return value; /* C promotes it */
    bool narrow = is_narrow(printer, to, node->range);
    Code code = cast_code(printer, narrow ? "index_t" : scalar_name(to.scalar), value);
    code.narrow = narrow;
    return code;
}

static Code print_reinterpretation(Printer *printer, const Expression *node, Code value) {
    Type from = operand(node, 0)->type, to = node->type;
    if (!is_float(from) && !is_float(to)) return cast_code(printer, scalar_name(to.scalar), value);
    bool is_new = false;
    const char *source = scalar_name(from.scalar), *target = scalar_name(to.scalar),
               *name = helper_name(printer, &is_new, "%s_bits_as_%s", source, target);
    if (is_new)
        define_helper(printer, scalar_size(to.scalar) == 8, target, name,
                      format(printer->arena, "%s a", source),
                      format(printer->arena,
                             "union { %s from; %s to; } bits = {a};\nreturn bits.to;", source,
                             target));
    return call_code(printer, name, &value, 1);
}

Code print_scalar(Printer *printer, const Expression *node, Code *operands) {
    switch (node->kind) {
    case EXPRESSION_OPERATION:
        return node->operation->macro ? print_macro(printer, node, operands)
                                      : print_operation(printer, node, operands);
    case EXPRESSION_CONVERT: return print_conversion(printer, node, operands[0]);
    case EXPRESSION_REINTERPRET: return print_reinterpretation(printer, node, operands[0]);
    default: break;
    }
    const char *condition = parenthesized(printer, operands[0], PRECEDENCE_SELECT + 1),
               *then = parenthesized(printer, operands[1], PRECEDENCE_SELECT + 1);
    return (Code){format(printer->arena, "%s ? %s : %s", condition, then, operands[2].text),
                  PRECEDENCE_SELECT, operands[1].narrow && operands[2].narrow};
}
