/* Proves indices in range, and explains the ones that it cannot prove. */
#include "check/checker.h"

static bool never_negative(Checker *checker, Expression *index) {
    return wide_sign(index->range[ANY_SIZES].low) >= 0 ||
           prove(&checker->prover, linear_of(&checker->prover, index));
}

static bool stays_below(Checker *checker, Expression *index, Linear extent) {
    Linear most = linear_constant(index->range[ANY_SIZES].high);
    return prove(&checker->prover,
                 linear_offset(linear_subtract(extent, linear_of(&checker->prover, index)), -1)) ||
           (range_fits(index->range[ANY_SIZES], SCALAR_I32) &&
            prove(&checker->prover, linear_offset(linear_subtract(extent, most), -1)));
}

static void find_var(Visitor *visitor, Expression *node) {
    if (node->variable && node->variable->kind == VARIABLE_VAR)
        *(const Variable **)visitor->context = node->variable;
}

/* Narrow arithmetic that may wrap, in the node or in the lets and loop bounds that it uses. */
static const Expression *find_wrap(const Expression *node, int *steps) {
    if (!node || --*steps < 0) return NULL;
    if (node->operation && node->overflows && scalar_size(node->type.scalar) < 8) return node;
    const Statement *loop = node->variable ? node->variable->loop : NULL;
    const Expression *found = node->variable ? find_wrap(node->variable->value, steps) : NULL;
    if (loop && !found) found = find_wrap(loop->value, steps);
    if (loop && !found) found = find_wrap(loop->limit, steps);
    for (int i = 0; i < node->operands.count && !found && !node->array; i++)
        found = find_wrap(operand(node, i), steps);
    return found;
}

static void report_index(Checker *checker, Expression *index, bool negative, const char *subject,
                         const char *extent, bool constant_extent) {
    const char *text = written(checker, index->span);
    if (negative)
        report(checker->diagnostics, index->span, "index '%s' of %s %s negative", text, subject,
               is_constant(index) ? "is" : "may be");
    else
        report(checker->diagnostics, index->span, "index '%s' of %s is not %sbelow %s", text,
               subject, is_constant(index) && constant_extent ? "" : "known to be ", extent);
    const Variable *changing = NULL;
    visit_expression(&(Visitor){.expression = find_var, .context = (void *)&changing}, index);
    if (changing)
        hint(checker->diagnostics,
             "nothing is known about a 'var' such as '%s'; copy it with 'let' before testing it",
             changing->name);
    const Expression *wraps = find_wrap(index, &(int){MAX_EXPRESSION_DEPTH});
    if (wraps)
        hint(checker->diagnostics, "'%s' may wrap in %s; cast its first operand with i64(...)",
             written(checker, wraps->span), describe(checker, wraps->type));
}

bool check_bounds(Checker *checker, const Array *array, Expressions indices, bool required) {
    for (int axis = 0; axis < array->rank; axis++) {
        Expression *index = indices.items[axis], *extent = array->extents[axis];
        bool negative = !never_negative(checker, index);
        if (!negative && stays_below(checker, index, linear_of_formula(&checker->prover, extent)))
            continue;
        if (!required) return false;
        report_index(checker, index, negative, format(checker->arena, "'%s'", array->name),
                     is_constant(extent) ? wide_text(checker->arena, extent->values[0].integer)
                                         : written(checker, extent->span),
                     is_constant(extent));
        if (is_constant(index) && is_constant(extent)) return false;
        if (grid_axis_of(index) != FIXED_AXIS)
            hint(checker->diagnostics, "if the two extents are always equal, spell them the same; "
                                       "the launcher then checks it");
        if (array->role == ROLE_PRIVATE)
            hint(checker->diagnostics, "test it with 'if', or clamp it");
        else
            hint(checker->diagnostics,
                 "test it with 'if', or give '%s' a border, such as 'border clamp' or 'border "
                 "constant(0)' after its type",
                 array->name);
        return false;
    }
    return true;
}

bool check_lane_bounds(Checker *checker, Expression *index, Type vector) {
    bool negative = !never_negative(checker, index);
    if (!negative && stays_below(checker, index, linear_constant(wide(vector.lanes)))) return true;
    report_index(checker, index, negative,
                 format(checker->arena, "this %s", describe(checker, vector)),
                 format(checker->arena, "%d", vector.lanes), true);
    return false;
}
