/* Arrays of f16 and bf16. Their elements are u16 in the tree, and each read or store converts. */
#include "check/checker.h"

#include <math.h>

static Expression *converted(Arena *arena, Opcode code, Expression *value) {
    const Operation *operation = operation_with(code);
    Expression *node = new_node(arena, EXPRESSION_OPERATION,
                                with_scalar(value->type, operation->gives), value->span, 1, &value);
    node->operation = operation;
    return finish_node(arena, node);
}

static Opcode widening(Scalar format) { return format == SCALAR_F16 ? OP_FROM_F16 : OP_FROM_BF16; }

Expression *widen_half(Checker *checker, Expression *bits, Scalar format) {
    return format && !is_error(bits->type) ? converted(checker->arena, widening(format), bits)
                                           : bits;
}

/* What f32 cannot hold is first rounded to odd, so that it is rounded to nearest only once. */
Expression *round_to_half(Checker *checker, Expression *value, Scalar format) {
    Arena *arena = checker->arena;
    value = settle(checker, value,
                   is_constant(value) && is_float(value->type) ? SCALAR_F64 : SCALAR_ERROR);
    if (is_error(value->type)) return value;
    if (is_operation(value, widening(format))) return operand(value, 0);
    bool is_long = is_integer(value->type) && scalar_size(value->type.scalar) > 2;
    if (value->type.scalar == SCALAR_F64 || (is_long && format == SCALAR_BF16))
        value = converted(arena, OP_TO_ODD, value);
    return converted(
        arena, format == SCALAR_F16 ? OP_TO_F16 : OP_TO_BF16,
        retyped_node(arena, EXPRESSION_CONVERT, value, with_scalar(value->type, SCALAR_F32)));
}

Expression *bits_of_half(Expression *value) {
    return is_operation(value, OP_FROM_F16) || is_operation(value, OP_FROM_BF16) ? operand(value, 0)
                                                                                 : value;
}

/* Whether the format holds the value as it is. */
static bool is_rounded(const Expression *node, Scalar format, int *steps) {
    if (--*steps < 0) return false;
    if (is_operation(node, widening(format))) return true;
    if (node->variable)
        return node->variable->value && is_rounded(node->variable->value, format, steps);
    for (int lane = 0; is_constant(node) && lane < node->type.lanes; lane++) {
        double real = node->values[lane].real;
        if (half_value(half_of(format), half_bits(half_of(format), real)) != real && !isnan(real))
            return false;
    }
    bool picks = node->kind == EXPRESSION_SELECT || node->kind == EXPRESSION_VECTOR ||
                 node->kind == EXPRESSION_SWIZZLE || node->kind == EXPRESSION_LANE ||
                 is_operation(node, OP_MIN) || is_operation(node, OP_MAX) ||
                 is_operation(node, OP_NEGATE) || is_operation(node, OP_ABS);
    for (int i = 0; picks && i < node->operands.count; i++)
        picks = !is_float(operand(node, i)->type) || is_rounded(operand(node, i), format, steps);
    return picks || is_constant(node);
}

Expression *coerce_half(Checker *checker, Expression *value, Type type) {
    if (is_error(value->type)) return value;
    if (is_bool(value->type) || (value->type.lanes != type.lanes && value->type.lanes != 1))
        return coerce(checker, value, with_scalar(type, SCALAR_F32));
    if (is_float(value->type) && !is_untyped(value->type) &&
        (value->type.scalar == SCALAR_F64 ||
         !is_rounded(value, type.scalar, &(int){MAX_EXPRESSION_DEPTH}))) {
        report(checker->diagnostics, value->span, "expected %s, but this is %s",
               describe(checker, type), describe(checker, value->type));
        hint(checker->diagnostics, "%s(%s) rounds it", describe(checker, type),
             written(checker, value->span));
        return failure(checker, value->span);
    }
    return splat(checker, round_to_half(checker, value, type.scalar), type.lanes);
}

void check_half_array(Checker *checker, Array *array, const Syntax *type) {
    const char *name = describe(checker, array->element);
    bool is_plain = !part(type, 0)->parts.count;
    array->format = array->element.scalar;
    array->element.scalar = SCALAR_U16;
    if (is_plain && array->role <= ROLE_LOCAL) return;
    report(checker->diagnostics, type->span,
           "only a parameter or a temp that is neither a reducer nor an image can hold %s", name);
    hint(checker->diagnostics, "use f32, and round with %s(...) where you store a result", name);
    array->element = scalar_type(SCALAR_ERROR);
    array->format = SCALAR_ERROR;
}
