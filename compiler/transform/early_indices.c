/* Where a CPU has no fast gather, Clang leaves scalar all the work that leads to a gather's
 * address. An index that comes from floats is therefore worked out for a whole run in a loop
 * before. */
#include "transform/transform.h"

#include "ir/rewrite.h"

enum { MOST_EARLY = 4 };

/* The skeletons' prelude defines it. */
static const Operation early = {"EARLY", 2, .macro = "EARLY("};

typedef struct Marker {
    Map in_indices; /* the labels of the variables that lead to one */
    bool in_index, is_nested;
    int count;
} Marker;

static bool comes_from_float(const Expression *node) {
    return node->kind == EXPRESSION_CONVERT && is_integer(node->type) && node->type.lanes == 1 &&
           is_float(operand(node, 0)->type) && range_fits(node->range[ANY_SIZES], SCALAR_I32);
}

static Expression *mark(Rewriter *rewriter, Expression *node) {
    Arena *arena = rewriter->arena;
    Marker *marker = rewriter->context;
    bool in_index = marker->in_index;
    if (in_index && node->variable) map_claim(arena, &marker->in_indices, node->variable->label);
    if (in_index && !marker->is_nested && marker->count < MOST_EARLY && comes_from_float(node)) {
        Expression *marked = copy_node(arena, node);
        marked->kind = EXPRESSION_OPERATION;
        marked->operation = &early;
        marked->operands.items[0] = node;
        APPEND(arena, marked->operands,
               integer_node(arena, node->type.scalar, node->span, wide(marker->count++)));
        return marked;
    }
    marker->in_index |= node->kind == EXPRESSION_READ;
    node = rewrite_parts(rewriter, node);
    marker->in_index = in_index;
    return node;
}

Block mark_early_indices(Arena *arena, Block body, int *count) {
    Marker marker = {0};
    Rewriter rewriter = {arena, mark, .context = &marker};
    Block marked = {0};
    APPEND_ALL(arena, marked, body);
    for (int i = body.count - 1; i >= 0; i--) {
        const Statement *statement = body.items[i];
        marker.is_nested = statement->kind == STATEMENT_FOR || statement->kind == STATEMENT_IF;
        marker.in_index = statement->kind == STATEMENT_DECLARE &&
                          map_get(&marker.in_indices, statement->variable->label);
        marked.items[i] = copy_statement(&rewriter, statement);
    }
    *count = marker.count;
    return marked;
}
