/* Checks what the launcher works out on the host: extents, bounds, ranges and requirements. */
#include "check/checker.h"

bool is_launch_operation(const Expression *node) {
    Opcode code = node->operation->code;
    if (code == OP_FUNCTION)
        return is_one_of(node->operation->name, "sqrt floor ceil isnan isinf isfinite");
    return code < OP_SIGN && code != OP_COMPLEMENT && code != OP_BIT_XOR && code != OP_BIT_OR;
}

static void find_fault(Visitor *visitor, Expression *node) {
    const Expression **fault = visitor->context;
    const Variable *variable = node->variable;
    bool allowed = is_constant(node) || is_error(node->type) || node->kind == EXPRESSION_SELECT ||
                   (node->kind == EXPRESSION_CONVERT && !is_bool(node->type)) ||
                   (node->kind == EXPRESSION_OPERATION && is_launch_operation(node)) ||
                   (variable && (variable->kind == VARIABLE_SIZE ||
                                 variable->kind == VARIABLE_SCALAR || variable->formula));
    if (!*fault && (!allowed || node->type.lanes > 1)) *fault = node;
}

static Diagnostics muted(Arena *arena) {
    return (Diagnostics){.text.arena = arena, .errors = MAX_ERRORS + 1, .warnings = MAX_ERRORS};
}

/* Floats that have no type yet take `real`, and so do narrower ones. */
static Expression *check_exactly(Checker *checker, const Syntax *syntax, Scalar real) {
    bool outer = checker->frame->in_formula;
    checker->frame->in_formula = true;
    Expression *node = check_expression(checker, syntax);
    node = is_float(node->type) ? cast(checker, node, real) : settle(checker, node, SCALAR_I64);
    checker->frame->in_formula = outer;
    return node;
}

static const Expression *launch_fault(Expression *node) {
    const Expression *fault = NULL;
    visit_expression(&(Visitor){.expression = find_fault, .context = (void *)&fault}, node);
    return fault;
}

/* A body may have no type for it, as for `u64 + i32`. Then it cannot have another value there. */
static bool agrees_with_bodies(Checker *checker, const Syntax *syntax) {
    Frame *frame = checker->frame;
    Pass *pass = frame->pass;
    Diagnostics *real = checker->diagnostics, trial = muted(checker->arena);
    checker->diagnostics = &trial;
    frame->pass = NULL;
    frame->wrapped_constant = (Span){0};
    Expression *typed = settle(checker, check_expression(checker, syntax), SCALAR_I64);
    frame->pass = pass;
    checker->diagnostics = real;
    return note_formula_parts(checker, typed);
}

Expression *check_formula(Checker *checker, const Syntax *syntax, Scalar wanted) {
    Expression *node = check_exactly(checker, syntax, SCALAR_F64);
    const Expression *fault = launch_fault(node);
    if (!fault && is_error(node->type)) return node;
    if (fault) {
        report(checker->diagnostics, fault->span, "'%s' cannot be worked out before the launch",
               written(checker, fault->span));
        hint(checker->diagnostics, "use sizes, scalar parameters and constants, with + - * / %% << "
                                   ">> & ?: min max clamp abs");
    } else if (is_bool(node->type) != (wanted == SCALAR_BOOL) ||
               (is_float(node->type) && wanted != SCALAR_F64)) {
        report(checker->diagnostics, node->span, "expected %s, but this is %s",
               wanted == SCALAR_BOOL  ? "a condition"
               : wanted == SCALAR_F64 ? "a number"
                                      : "an integer",
               is_bool(node->type)    ? "a bool"
               : is_float(node->type) ? "a float"
                                      : "an integer");
    } else if (agrees_with_bodies(checker, syntax)) {
        return node;
    }
    return failure(checker, syntax->span);
}

Expression *try_formula(Checker *checker, const Syntax *syntax, Scalar scalar) {
    Diagnostics *real = checker->diagnostics, trial = muted(checker->arena);
    checker->diagnostics = &trial;
    Expression *formula = check_exactly(checker, syntax, scalar);
    if (is_float(scalar_type(scalar))) formula = cast(checker, formula, scalar);
    checker->diagnostics = real;
    return is_error(formula->type) || is_bool(formula->type) || launch_fault(formula) ? NULL
                                                                                      : formula;
}

Expression *check_extent(Checker *checker, const Syntax *syntax) {
    Expression *extent = check_formula(checker, syntax, SCALAR_I64);
    if (!is_constant(extent)) return extent;
    if (wide_compare(extent->values[0].integer, size_range(ANY_SIZES).high) > 0) {
        report(checker->diagnostics, syntax->span, "this is past the limit of 2^%d for an extent",
               SIZE_BITS);
        return failure(checker, syntax->span);
    }
    return integer_node(checker->arena, SCALAR_I64, syntax->span,
                        wide_max(wide(0), extent->values[0].integer));
}
