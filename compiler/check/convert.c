/* How values get and change their types: literals that wait for one, silent conversions, casts. */
#include "check/checker.h"

#include <math.h>

/* `1 << k` has no exact value to fit into a type: it is computed in the type that is wanted. */
static bool has_open_shift(const Expression *node) {
    if (!is_untyped(node->type)) return false;
    if (is_operation(node, OP_SHIFT_LEFT) && !is_constant(operand(node, 1))) return true;
    for (int i = 0; i < node->operands.count; i++)
        if (has_open_shift(operand(node, i))) return true;
    return false;
}

/* Everything that an untyped integer expression passes through. */
static Range extent_of_values(const Expression *node) {
    Range all = has_open_shift(node) ? (Range){wide(0), wide(0)} : node->range[ANY_SIZES];
    for (int i = 0; i < node->operands.count; i++) {
        if (!is_untyped(operand(node, i)->type)) continue;
        all = range_hull(all, extent_of_values(operand(node, i)));
    }
    return all;
}

static Expression *retype(Checker *checker, Expression *node, Scalar scalar) {
    Type type = with_scalar(node->type, scalar);
    if (is_constant(node)) return retyped_node(checker->arena, EXPRESSION_CONVERT, node, type);
    Expression *typed = NEW(checker->arena, Expression);
    *typed = *node;
    typed->type = type;
    typed->operands = (Expressions){0};
    for (int i = 0; i < node->operands.count; i++) {
        Expression *part = operand(node, i);
        if (part->type.scalar == node->type.scalar) part = retype(checker, part, scalar);
        else if (node->kind == EXPRESSION_OPERATION)
            part = retyped_node(checker->arena, EXPRESSION_REINTERPRET, part, type);
        APPEND(checker->arena, typed->operands, part);
    }
    return finish_node(checker->arena, typed);
}

static Scalar default_integer(Range range) {
    if (range_fits(range, SCALAR_I32)) return SCALAR_I32;
    if (range_fits(range, SCALAR_I64)) return SCALAR_I64;
    return range_fits(range, SCALAR_U64) ? SCALAR_U64 : SCALAR_ERROR;
}

static Expression *settle_integer(Checker *checker, Expression *node, Type wanted) {
    if (is_float(wanted) && is_constant(node))
        return retyped_node(checker->arena, EXPRESSION_CONVERT, node, wanted);
    Range values = extent_of_values(node);
    bool asks = is_integer(wanted), open = has_open_shift(node);
    Scalar inner = asks && range_fits(values, promoted_scalar(wanted.scalar))
                       ? promoted_scalar(wanted.scalar)
                       : default_integer(values);
    if (inner == SCALAR_ERROR) {
        report(checker->diagnostics, node->span, "no integer type holds %s",
               is_constant(node) ? wide_text(checker->arena, values.low)
                                 : "all values of this expression");
        return failure(checker, node->span);
    }
    Expression *typed = retype(checker, node, inner);
    bool fits = asks && !open && range_fits(node->range[ANY_SIZES], wanted.scalar);
    return fits || is_float(wanted)
               ? retyped_node(checker->arena, EXPRESSION_CONVERT, typed, wanted)
               : typed;
}

Expression *settle(Checker *checker, Expression *node, Scalar wanted) {
    if (!is_untyped(node->type)) return node;
    if (is_integer(node->type))
        return settle_integer(checker, node, with_scalar(node->type, wanted));
    Expression *typed = retype(checker, node, wanted == SCALAR_F64 ? SCALAR_F64 : SCALAR_F32);
    if (is_constant(node) && isfinite(node->values[0].real) && !isfinite(typed->values[0].real))
        warning(checker->diagnostics, node->span, "%s is too large for f32, and becomes infinite",
                written(checker, node->span));
    return typed;
}

Expression *splat(Checker *checker, Expression *node, int lanes) {
    if (is_error(node->type)) return node;
    return retyped_node(checker->arena, EXPRESSION_VECTOR, node, (Type){node->type.scalar, lanes});
}

static void report_mismatch(Checker *checker, const Expression *node, Type type) {
    Diagnostics *diagnostics = checker->diagnostics;
    const char *target = describe(checker, type), *text = written(checker, node->span);
    if (is_constant(node) && node->type.scalar == SCALAR_UNTYPED_INTEGER && is_integer(type)) {
        Range room = scalar_range(type.scalar);
        report(diagnostics, node->span, "%s does not fit %s, which holds %s to %s",
               wide_text(checker->arena, node->values[0].integer), target,
               wide_text(checker->arena, room.low), wide_text(checker->arena, room.high));
        return;
    }
    report(diagnostics, node->span, "expected %s, but this is %s", target,
           describe(checker, node->type));
    if (node->type.lanes != type.lanes && node->type.lanes > 1)
        hint(
            diagnostics,
            "pick lanes with a swizzle such as .x or .rgb, or build a vector as in u8x4(rgb, 255)");
    else if (is_bool(type)) hint(diagnostics, "compare it: %s != 0", text);
    else if (is_bool(node->type)) hint(diagnostics, "%s(%s) gives 0 or 1", target, text);
    else if (is_float(type)) hint(diagnostics, "%s(%s) rounds it", target, text);
    else if (is_float(node->type))
        hint(diagnostics, "%s(%s) cuts the fraction and saturates; use rint() inside it to round",
             target, text);
    else
        hint(diagnostics, "%s(%s) saturates; as_%s(...) keeps the low bits", target, text,
             scalar_name(type.scalar));
}

Expression *coerce(Checker *checker, Expression *node, Type type) {
    if (is_error(type)) return failure(checker, node->span);
    Expression *typed = settle(checker, node, type.scalar);
    if (is_error(typed->type)) return typed;
    if (!converts_silently(typed->type.scalar, type.scalar) ||
        (typed->type.lanes != type.lanes && typed->type.lanes != 1)) {
        report_mismatch(checker, node, type);
        return failure(checker, node->span);
    }
    return splat(checker,
                 retyped_node(checker->arena, EXPRESSION_CONVERT, typed,
                              with_scalar(typed->type, type.scalar)),
                 type.lanes);
}

static bool looks_like_hash(const Expression *node) {
    while (node->kind == EXPRESSION_VARIABLE && node->variable->value) node = node->variable->value;
    return node->type.scalar == SCALAR_U64 &&
           (is_operation(node, OP_BIT_XOR) || is_operation(node, OP_MULTIPLY));
}

Expression *cast(Checker *checker, Expression *node, Scalar scalar) {
    if (!is_constant(node)) node = settle(checker, node, scalar);
    if (is_error(node->type)) return node;
    Expression *result =
        retyped_node(checker->arena, EXPRESSION_CONVERT, node, with_scalar(node->type, scalar));
    if (result != node && result->overflows && looks_like_hash(node)) {
        warning(checker->diagnostics, node->span,
                "this looks like a hash, and %s(...) saturates: nearly every value becomes the "
                "largest %s",
                scalar_name(scalar), scalar_name(scalar));
        hint(checker->diagnostics, "as_%s(...) keeps the low bits", scalar_name(scalar));
    }
    return result;
}
