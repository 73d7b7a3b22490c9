/* Checks expressions other than calls and reads of arrays. */
#include "check/checker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Expression *check_integer(Checker *checker, const Syntax *syntax) {
    const char *digits = syntax->word.text;
    bool hexadecimal = digits[0] == '0' && digits[1];
    Wide value = wide(0);
    for (digits += hexadecimal ? 2 : 0; *digits; digits++) {
        int digit = *digits <= '9' ? *digits - '0' : (*digits | ' ') - 'a' + 10;
        value = wide_add(wide_multiply(value, wide(hexadecimal ? 16 : 10)), wide(digit));
        if (wide_bits(value) > WIDE_BITS - 5) {
            report(checker->diagnostics, syntax->span,
                   "this integer is far too large for any type");
            return failure(checker, syntax->span);
        }
    }
    return integer_node(checker->arena, SCALAR_UNTYPED_INTEGER, syntax->span, value);
}

static Expression *float_node(Checker *checker, Span span, double value) {
    return constant_node(checker->arena, scalar_type(SCALAR_UNTYPED_FLOAT), span,
                         (Value){.real = value});
}

static Expression *check_float(Checker *checker, const Syntax *syntax) {
    double value = strtod(syntax->word.text, NULL);
    if (isfinite(value)) return float_node(checker, syntax->span, value);
    report(checker->diagnostics, syntax->span, "this float is too large for f64");
    hint(checker->diagnostics, "INFINITY is a constant");
    return failure(checker, syntax->span);
}

/* In a formula every integer is exact, whatever it was declared as. */
static Expression *widened_for_formula(const Checker *checker, Expression *node) {
    if (!checker->frame->in_formula || is_untyped(node->type) || !is_integer(node->type))
        return node;
    node->type.scalar =
        is_constant(node) && node->type.lanes == 1 ? SCALAR_UNTYPED_INTEGER : SCALAR_I64;
    compute_ranges(node);
    return node;
}

static Expression *check_name(Checker *checker, const Syntax *syntax) {
    const char *name = syntax->word.text;
    Symbol *symbol = lookup(checker, name);
    if (!symbol && is_one_of(name, FLOAT_NAMES))
        return float_node(checker, syntax->span,
                          name[0] == 'P'   ? 3.141592653589793
                          : name[0] == 'I' ? INFINITY
                                           : NAN);
    if (!symbol) {
        report_unknown_name(checker, syntax->word, "name", FLOAT_NAMES);
        return failure(checker, syntax->span);
    }
    Array *array = array_named(checker, syntax);
    if (array) return check_read(checker, array, syntax);
    if (symbol->formula && checker->frame->in_formula) {
        Expression *use = spanning(checker, symbol->formula, syntax->span);
        afford(checker, printed_nodes(use), use->span);
        return use;
    }
    if (symbol->variable) {
        return widened_for_formula(checker,
                                   variable_node(checker->arena, symbol->variable, syntax->span));
    }
    if (symbol->value) {
        Expression *use = spanning(checker, symbol->value, syntax->span);
        return widened_for_formula(checker, use);
    }
    if (symbol->is_family) {
        report(checker->diagnostics, syntax->span, "'%s' is a family of temps, not a value", name);
        hint(checker->diagnostics, "inside a pass or a call, pick one by a constant, as in %s[%s]",
             name, wide_text(checker->arena, symbol->range.low));
    } else if (!symbol->in_progress || symbol->declaration->kind == SYNTAX_FUNCTION)
        report(checker->diagnostics, syntax->span, "'%s' is a %s, not a value", name,
               symbol->declaration ? "function" : "type");
    return failure(checker, syntax->span);
}

/* Checks an operand that is evaluated only when the condition has the given outcome. */
static Expression *check_guarded(Checker *checker, const Syntax *syntax, Expression *condition,
                                 bool holds, bool lazy) {
    const Fact *mark = checker->prover.assumed;
    Guard guard = {condition, holds, checker->frame->guard};
    if (lazy && (!checker->frame->in_formula || is_constant(condition)))
        assume_condition(&checker->prover, condition, holds);
    if (lazy && condition->type.lanes == 1) checker->frame->guard = &guard;
    Expression *node = check_expression(checker, syntax);
    checker->frame->guard = guard.outer;
    retract(&checker->prover, mark);
    return node;
}

static Expression *check_operator(Checker *checker, const Syntax *syntax) {
    Expression *operands[2] = {check_expression(checker, part(syntax, 0))};
    const Operation *operation = operation_named(syntax->word.text, syntax->parts.count);
    if (!operation) { /* unary plus only promotes */
        operands[1] = integer_node(checker->arena, SCALAR_UNTYPED_INTEGER, syntax->span, wide(1));
        return apply_as(checker, "+", operation_with(OP_MULTIPLY), syntax->span, operands);
    }
    if (syntax->parts.count == 1)
        return apply_operation(checker, operation, syntax->span, operands);
    bool lazy = operation->typing == TYPING_LOGIC && is_bool(operands[0]->type);
    operands[1] =
        check_guarded(checker, part(syntax, 1), operands[0], operation->code == OP_AND, lazy);
    if (lazy &&
        operands[0]->type.lanes < operands[1]->type.lanes) { /* stays lazy beside a vector */
        Expression *branches[2] = {operands[1], operands[1]};
        branches[operation->code == OP_AND] =
            integer_node(checker->arena, SCALAR_BOOL, syntax->span, wide(operation->code == OP_OR));
        return apply_select(checker, syntax->span, operands[0], branches);
    }
    return apply_operation(checker, operation, syntax->span, operands);
}

static Expression *check_select(Checker *checker, const Syntax *syntax) {
    Expression *condition = check_expression(checker, part(syntax, 0));
    condition = coerce(checker, condition, with_scalar(condition->type, SCALAR_BOOL));
    Expression *branches[2];
    for (int i = 0; i < 2; i++)
        branches[i] = check_guarded(checker, part(syntax, i + 1), condition, i == 0, true);
    return apply_select(checker, syntax->span, condition, branches);
}

static bool expect_vector(Checker *checker, const Expression *subject) {
    if (subject->type.lanes == 1 && !is_error(subject->type))
        report(checker->diagnostics, subject->span, "'%s' is %s, which has no lanes or elements",
               written(checker, subject->span), describe(checker, subject->type));
    return subject->type.lanes > 1;
}

static Expression *swizzle(Checker *checker, Expression *subject, Span span, int count,
                           const int *lanes) {
    Expression *node = new_node(checker->arena, EXPRESSION_SWIZZLE,
                                (Type){subject->type.scalar, count}, span, 1, &subject);
    memcpy(node->lanes, lanes, (size_t)count * sizeof *lanes);
    return finish_node(checker->arena, node);
}

Expression *check_swizzle(Checker *checker, Expression *subject, const Syntax *syntax) {
    if (!expect_vector(checker, subject)) return failure(checker, syntax->span);
    const char *letters = syntax->word.text, *alphabet = strchr("rgba", *letters) ? "rgba" : "xyzw";
    int count = (int)strlen(letters), lanes[MAX_LANES];
    if (count > MAX_LANES || (int)strspn(letters, alphabet) < count) {
        report(checker->diagnostics, syntax->word.span, "'.%s' does not name lanes", letters);
        hint(checker->diagnostics, "use one to four letters of 'xyzw', or of 'rgba'");
        return failure(checker, syntax->span);
    }
    for (int i = 0; i < count; i++) {
        lanes[i] = (int)(strchr(alphabet, letters[i]) - alphabet);
        if (lanes[i] < subject->type.lanes) continue;
        report(checker->diagnostics, syntax->word.span, "%s has no lane '%c'",
               describe(checker, subject->type), letters[i]);
        hint(checker->diagnostics, "its lanes are .%.*s", subject->type.lanes, alphabet);
        return failure(checker, syntax->span);
    }
    return swizzle(checker, subject, syntax->span, count, lanes);
}

Expression *check_lane(Checker *checker, Expression *subject, const Syntax *syntax) {
    if (!expect_vector(checker, subject)) return failure(checker, syntax->span);
    if (part(syntax, 1)->parts.count != 1) {
        report(checker->diagnostics, syntax->span, "a vector takes one index");
        return failure(checker, syntax->span);
    }
    Expression *index = check_index(checker, part(part(syntax, 1), 0), false);
    if (checker->prover.absurdity && !is_error(index->type)) /* it never runs: any lane will do */
        index = integer_node(checker->arena, SCALAR_I64, index->span, wide(0));
    if (is_error(index->type) || !check_lane_bounds(checker, index, subject->type))
        return failure(checker, syntax->span);
    if (is_constant(index))
        return swizzle(checker, subject, syntax->span, 1, &(int){(int)integer_value(index)});
    return finish_node(checker->arena,
                       new_node(checker->arena, EXPRESSION_LANE, scalar_type(subject->type.scalar),
                                syntax->span, 2, (Expression *[]){subject, index}));
}

static Expression *check_subscript(Checker *checker, const Syntax *syntax) {
    Array *array = array_named(checker, part(syntax, 0));
    if (array && array->rank) return check_read(checker, array, syntax);
    return check_lane(checker, check_expression(checker, part(syntax, 0)), syntax);
}

Expression *check_expression(Checker *checker, const Syntax *syntax) {
    switch (syntax->kind) {
    case SYNTAX_INTEGER: return check_integer(checker, syntax);
    case SYNTAX_FLOAT: return check_float(checker, syntax);
    case SYNTAX_BOOLEAN:
        return integer_node(checker->arena, SCALAR_BOOL, syntax->span,
                            wide(equal(syntax->word.text, "true")));
    case SYNTAX_NAME: return check_name(checker, syntax);
    case SYNTAX_OPERATOR: {
        Expression *node = check_operator(checker, syntax);
        if (checker->frame->pass && !checker->frame->in_formula) guard_if_in_formula(checker, node);
        return node;
    }
    case SYNTAX_SELECT: return check_select(checker, syntax);
    case SYNTAX_CALL: return check_call(checker, syntax);
    case SYNTAX_INDEX: return check_subscript(checker, syntax);
    case SYNTAX_MEMBER:
        return check_swizzle(checker, check_expression(checker, part(syntax, 0)), syntax);
    default:
        report(checker->diagnostics, syntax->span, "expected a single value, not %s",
               syntax->kind == SYNTAX_RANGE  ? "a range"
               : syntax->kind == SYNTAX_LIST ? "a list"
                                             : "a named one");
        if (syntax->kind == SYNTAX_LIST)
            hint(checker->diagnostics, "a list needs an array type, as in ': i32[%d]'",
                 syntax->parts.count);
        return failure(checker, syntax->span);
    }
}

Expression *check_condition(Checker *checker, const Syntax *syntax) {
    Expression *node = check_expression(checker, syntax);
    if (!is_bool(node->type) || node->type.lanes == 1)
        return coerce(checker, node, scalar_type(SCALAR_BOOL));
    report(checker->diagnostics, node->span, "this condition has %d lanes", node->type.lanes);
    hint(checker->diagnostics, "join them with any(...) or all(...)");
    return failure(checker, node->span);
}

/* An index of type u64 saturates, which keeps it out of range if it was. Into an array that
 * repeats, all its bits count, and it stays as it is. */
Expression *check_index(Checker *checker, const Syntax *syntax, bool repeats) {
    Expression *node = settle(checker, check_expression(checker, syntax), SCALAR_I64);
    Type type = scalar_type(SCALAR_I64);
    if (!same_type(node->type, scalar_type(SCALAR_U64))) return coerce(checker, node, type);
    return repeats && !range_fits(node->range[ANY_SIZES], SCALAR_I64)
               ? node
               : retyped_node(checker->arena, EXPRESSION_CONVERT, node, type);
}

Expression *check_constant_expression(Checker *checker, const Syntax *syntax, const char *what) {
    Expression *node = check_expression(checker, syntax);
    if (is_constant(node) || is_error(node->type)) return node;
    report(checker->diagnostics, syntax->span, "%s must be known when the spec is compiled", what);
    hint(checker->diagnostics, "it may use literals, constants, operators and built-in functions");
    return failure(checker, syntax->span);
}
