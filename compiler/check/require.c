/* Checks `require`, and words what the launcher says when a condition fails. */
#include "check/checker.h"

enum { MOST_SHOWN = 4 /* a step has room for five formulas */, LONGEST_QUOTE = 200 };

typedef struct Shown {
    Arena *arena;
    Expressions values;
} Shown;

static void find_variable(Visitor *visitor, Expression *node) {
    Shown *shown = visitor->context;
    bool is_new = node->variable && shown->values.count < MOST_SHOWN;
    for (int i = 0; is_new && i < shown->values.count; i++)
        is_new = shown->values.items[i]->variable != node->variable;
    if (is_new) APPEND(shown->arena, shown->values, node);
}

void add_requirement(Checker *checker, Expression *condition, const char *words) {
    Arena *arena = checker->arena;
    Shown shown = {arena, {0}};
    visit_expression(&(Visitor){.expression = find_variable, .context = &shown}, condition);
    const char *message = replace(arena, words, "{}", "{ }");
    for (int i = 0; i < shown.values.count; i++)
        message = format(arena, "%s%s %s is {}", message,
                         !i                           ? ", but"
                         : i + 1 < shown.values.count ? ","
                                                      : " and",
                         shown.values.items[i]->variable->name);
    if (afford(checker, printed_nodes(condition), condition->span))
        APPEND(arena, checker->frame->op->requirements,
               ((Requirement){condition, message, shown.values}));
}

/* Gives its exact form to each comparison that the prover will assume. The launcher has worked out
 * all of those, so none has overflowed. */
static void linearize(Prover *prover, Expression *condition, bool holds) {
    if (condition->kind != EXPRESSION_OPERATION) return;
    Opcode code = condition->operation->code;
    bool joins = holds ? code == OP_AND || code == OP_BIT_AND : code == OP_OR;
    for (int i = 0; i < condition->operands.count; i++) {
        Expression *side = operand(condition, i);
        if (joins || code == OP_NOT) linearize(prover, side, holds == joins);
        else if (is_integer(side->type)) linear_of_formula(prover, side);
    }
}

void check_require(Checker *checker, const Syntax *condition) {
    if (condition->kind == SYNTAX_OPERATOR && equal(condition->word.text, "&&")) {
        /* One by one, so that a message names the part that fails. */
        for (int i = 0; i < 2; i++) check_require(checker, part(condition, i));
        return;
    }
    Expression *formula = check_formula(checker, condition, SCALAR_BOOL);
    if (is_error(formula->type)) return;
    const char *text = span_words(checker->arena, condition->span, LONGEST_QUOTE);
    if (is_constant(formula)) {
        if (!integer_value(formula))
            report(checker->diagnostics, condition->span, "'%s' is required, but is never true",
                   written(checker, condition->span));
        return;
    }
    add_requirement(
        checker, formula,
        format(checker->arena, "%s requires %s", line_of(checker, condition->span), text));
    Op *op = checker->frame->op;
    if (checker->diagnostics->call)
        text = format(checker->arena, "%s in its call of %s", text,
                      checker->diagnostics->call->callee);
    if (op->requirements.count <= MAX_PARAMETERS)
        add_documentation(checker, format(checker->arena, "Requires %s.", text));
    linearize(&checker->prover, formula, true);
    assume_condition(&checker->prover, formula, true);
}
