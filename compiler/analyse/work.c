#include "analyse/work.h"

#include "ir/node.h"

enum { FOLDED = -1, DEEPEST_LET = 4 };

/* FOLDED if unrolling makes it a constant. */
static int64_t work_of(const Expression *node, int lets) {
    const Variable *variable = node->variable;
    if (variable && variable->kind == VARIABLE_LET && lets < DEEPEST_LET)
        return variable->value->operands.count <= 2 && work_of(variable->value, lets + 1) == FOLDED
                   ? FOLDED
                   : 0;
    if (variable) return variable->kind == VARIABLE_LOOP ? FOLDED : 0;
    if (node->stream || (node->array && is_of_op(node->array)))
        return node->kind == EXPRESSION_READ ? 0 : own_cost(node);
    int64_t work = 0;
    bool folds = node->kind != EXPRESSION_CALL;
    for (int i = 0; i < node->operands.count && (folds || !lets); i++) {
        int64_t part = work_of(operand(node, i), lets);
        folds &= part == FOLDED;
        if (part != FOLDED) work += part;
    }
    bool widens = node->kind == EXPRESSION_CONVERT && is_integer(node->type) && !node->overflows &&
                  is_integer(operand(node, 0)->type);
    return folds ? FOLDED : work + (widens ? 0 : own_cost(node));
}

static void add_work(Visitor *visitor, Statement *statement) {
    int64_t work =
        statement->value && statement->kind != STATEMENT_FOR ? work_of(statement->value, 0) : 0;
    if (work > 0)
        *(int64_t *)visitor->context +=
            work * visitor->repeats * (visitor->in_open_loop ? 2 * TYPICAL_REACH + 1 : 1);
}

int64_t unrolled_work(const Facts *facts) {
    int64_t work = 1;
    visit_block(&(Visitor){.statement = add_work, .context = &work}, facts->pass->body);
    return work;
}
