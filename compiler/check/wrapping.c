/* Keeps an integer expression to one value in an op that has it both in a formula and in a body. */
#include "check/checker.h"

static bool is_shift(const Expression *node) {
    return is_operation(node, OP_SHIFT_LEFT) || is_operation(node, OP_SHIFT_RIGHT);
}

static Range shift_counts(const Expression *shift) {
    return (Range){wide(0), wide(8 * scalar_size(shift->type.scalar) - 1)};
}

static bool count_may_wrap(const Expression *node) {
    if (!is_shift(node)) return false;
    Range counts = operand(node, 1)->range[ANY_SIZES];
    return wide_sign(counts.low) < 0 || wide_compare(counts.high, shift_counts(node).high) > 0;
}

bool may_wrap(const Expression *node) {
    return (node->kind == EXPRESSION_OPERATION || node->kind == EXPRESSION_REINTERPRET) &&
           is_integer(node->type) && !is_untyped(node->type) &&
           (node->overflows || count_may_wrap(node));
}

static const char *part_key(Checker *checker, Expression *node) {
    return format(checker->arena, "%d", identify(&checker->prover, node));
}

static void note_part(Visitor *visitor, Expression *node) {
    Checker *checker = visitor->context;
    /* Kernels work out such a `let` for themselves. */
    bool has_body = node->variable && node->variable->formula && !is_launch_integer(node->variable);
    if ((may_wrap(node) || has_body) &&
        map_claim(checker->arena, &checker->frame->formula_parts, part_key(checker, node)) &&
        has_body)
        visit_expression(visitor, node->variable->value);
}

bool note_formula_parts(Checker *checker, Expression *typed) {
    Span wrapped = checker->frame->wrapped_constant;
    visit_expression(&(Visitor){.expression = note_part, .context = checker}, typed);
    if (!wrapped.source) return true;
    report(checker->diagnostics, wrapped,
           "'%s' wraps in the type of its constants, but a formula is exact",
           written(checker, wrapped));
    hint(checker->diagnostics, "declare the constants without a type, or cast them with i64(...)");
    return false;
}

static Expression *test(Checker *checker, Opcode code, Expression *left, Expression *right) {
    Expression *node = new_node(checker->arena, EXPRESSION_OPERATION, scalar_type(SCALAR_BOOL),
                                left->span, 2, (Expression *[]){left, right});
    node->operation = operation_with(code);
    return node;
}

void require_within(Checker *checker, Expression *value, Range range, const char *words) {
    Expression *low = integer_node(checker->arena, value->type.scalar, value->span, range.low),
               *high = integer_node(checker->arena, value->type.scalar, value->span, range.high);
    add_requirement(checker,
                    test(checker, OP_AND, test(checker, OP_AT_LEAST, value, low),
                         test(checker, OP_AT_MOST, value, high)),
                    format(checker->arena, "%s needs %s", line_of(checker, value->span), words));
}

void guard_if_in_formula(Checker *checker, Expression *node) {
    Map *parts = &checker->frame->formula_parts;
    if (!parts->count || node->checked || !may_wrap(node) ||
        !map_get(parts, part_key(checker, node)))
        return;
    node->checked = true;
    if (!map_claim(checker->arena, parts, format(checker->arena, "!%s", part_key(checker, node))))
        return;
    const char *text = written(checker, node->span), *type = scalar_name(node->type.scalar);
    if (count_may_wrap(node))
        require_within(checker, operand(node, 1), shift_counts(node),
                       format(checker->arena, "'%s' to shift within %s", text, type));
    if (node->overflows)
        require_within(checker, node, scalar_range(node->type.scalar),
                       format(checker->arena, "'%s' to fit %s", text, type));
}

static void guard_node(Visitor *visitor, Expression *node) {
    guard_if_in_formula(visitor->context, node);
}

void guard_passes(Checker *checker) {
    Passes passes = checker->frame->op->passes;
    for (int i = 0; i < passes.count; i++)
        visit_block(&(Visitor){.expression = guard_node, .context = checker},
                    passes.items[i]->body);
}
