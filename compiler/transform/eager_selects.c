/* With `?:`, `&&` and `||`, compilers move loads into the branches, where a CPU does them one at a
 * time. */
#include "transform/transform.h"

#include "ir/rewrite.h"

enum { BOTH_CHOICES_COST = 120 };

/* The skeletons' prelude defines these. */
static const Operation both = {"BOTH", 2, .macro = "BOTH("},
                       either = {"EITHER", 2, .macro = "EITHER("};

static bool reads_buffer(const Expression *node) {
    for (int i = 0; i < node->operands.count; i++)
        if (reads_buffer(operand(node, i))) return true;
    return node->kind == EXPRESSION_BUFFER;
}

/* Whether it is safe and cheap to work out where its value is not wanted. */
static bool is_harmless(const Expression *node, int64_t *budget) {
    *budget -= own_cost(node) + 1;
    if (*budget < 0 || node->proven || node->kind == EXPRESSION_LANE ||
        node->kind == EXPRESSION_CALL)
        return false;
    for (int i = 0; i < node->operands.count && node->kind != EXPRESSION_BUFFER; i++)
        if (!is_harmless(operand(node, i), budget)) return false;
    return true;
}

static Expression *make_eager(Rewriter *rewriter, Expression *node) {
    int64_t budget = BOTH_CHOICES_COST;
    node = rewrite_parts(rewriter, node);
    if (node->kind != EXPRESSION_SELECT || operand(node, 0)->type.lanes > 1 ||
        node->type.scalar == SCALAR_I64 ||
        (is_constant(operand(node, 1)) && is_constant(operand(node, 2))) ||
        !is_harmless(operand(node, 1), &budget) || !is_harmless(operand(node, 2), &budget))
        return node;
    node = copy_node(rewriter->arena, node);
    node->eager = true;
    return node;
}

static Expression *test_both(Rewriter *rewriter, Expression *node) {
    int64_t budget = BOTH_CHOICES_COST;
    bool is_and = is_operation(node, OP_AND);
    if (!(is_and || is_operation(node, OP_OR)) || node->type.lanes > 1 ||
        !is_harmless(operand(node, 1), &budget) || !reads_buffer(operand(node, 1)))
        return rewrite_parts(rewriter, node);
    node = copy_node(rewriter->arena, rewrite_parts(rewriter, node));
    node->operation = is_and ? &both : &either;
    return node;
}

Block make_selects_eager(Arena *arena, Block body) {
    return map_expressions(arena, map_expressions(arena, body, make_eager, NULL), test_both, NULL);
}
