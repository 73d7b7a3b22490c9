/* `u8(rint(v))` is one cheap step in a kernel: a conversion of `v` that carries the rounding. */
#include "transform/transform.h"

#include "ir/rewrite.h"

static Expression *fuse(Rewriter *rewriter, Expression *node) {
    node = rewrite_parts(rewriter, node);
    if (node->kind != EXPRESSION_CONVERT || !is_unsigned(node->type) ||
        scalar_size(node->type.scalar) > 2)
        return node;
    const Expression *rounded = operand(node, 0);
    if (rounded->type.scalar != SCALAR_F32 || rounded->operation != operation_named("rint", 1))
        return node;
    node = copy_node(rewriter->arena, node);
    node->operation = rounded->operation;
    node->operands = rounded->operands;
    return node;
}

Block fuse_roundings(Arena *arena, Block body) { return map_expressions(arena, body, fuse, NULL); }
