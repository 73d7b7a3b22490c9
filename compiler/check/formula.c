/* Checks what the launcher works out on the host: extents, grid bounds, bins and ranges. */
#include "check/checker.h"

static bool is_launch_operation(const Expression *node) {
    Opcode code = node->operation->code;
    if (code == OP_FUNCTION) return is_one_of(node->operation->name, "sqrt floor ceil");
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

Expression *check_formula(Checker *checker, const Syntax *syntax, bool allow_floats) {
    bool outer = checker->frame->in_formula;
    checker->frame->in_formula = true;
    Expression *node = check_expression(checker, syntax);
    node = settle(checker, node, is_float(node->type) ? SCALAR_F64 : SCALAR_I64);
    checker->frame->in_formula = outer;

    const Expression *fault = NULL;
    visit_expression(&(Visitor){.expression = find_fault, .context = (void *)&fault}, node);
    if (fault) {
        report(checker->diagnostics, fault->span, "'%s' cannot be worked out before the launch",
               written(checker, fault->span));
        hint(checker->diagnostics, "use sizes, scalar parameters and constants, with + - * / %% << "
                                   ">> & ?: min max clamp abs");
    } else if (is_bool(node->type) || (is_float(node->type) && !allow_floats)) {
        report(checker->diagnostics, node->span, "expected %s, but this is a %s",
               allow_floats ? "a number" : "an integer", is_bool(node->type) ? "bool" : "float");
    } else {
        return node;
    }
    return failure(checker, syntax->span);
}

Expression *try_formula(Checker *checker, const Syntax *syntax) {
    Diagnostics *real = checker->diagnostics, trial = {.text.arena = checker->arena,
                                                       .errors = MAX_ERRORS + 1,
                                                       .warnings = MAX_ERRORS};
    checker->diagnostics = &trial;
    Expression *formula = check_formula(checker, syntax, true);
    checker->diagnostics = real;
    return is_error(formula->type) ? NULL : formula;
}

Expression *check_extent(Checker *checker, const Syntax *syntax) {
    Expression *extent = check_formula(checker, syntax, false);
    if (!is_constant(extent)) return extent;
    if (wide_compare(extent->values[0].integer, size_range(ANY_SIZES).high) > 0) {
        report(checker->diagnostics, syntax->span, "this is past the limit of 2^%d for an extent",
               SIZE_BITS);
        return failure(checker, syntax->span);
    }
    return integer_node(checker->arena, SCALAR_I64, syntax->span,
                        wide_max(wide(0), extent->values[0].integer));
}
