/* A stencil may guard its reads by hand, as in `if x + 1 < w`. Where all windows lie inside their
 * arrays such tests have known results, so only the boundary needs them. */
#include "schedule/guards.h"

#include "ir/rewrite.h"

/* The skeletons' prelude defines it. */
static const Operation if_inside = {"IF_INSIDE", 2, .macro = "IF_INSIDE(at, "};

/* Signs that a difference may have. */
enum { BELOW = 1, ZERO = 2, ABOVE = 4, ANY_SIGN = 7 };

/* A constant, or a size and a constant. */
typedef struct Limit {
    const Variable *size;
    int64_t excess;
} Limit;

static bool find_limit(const Expression *node, Limit *limit) {
    enum { MOST_EXCESS = 1 << 20 };
    bool subtracts = is_operation(node, OP_SUBTRACT);
    if ((subtracts || is_operation(node, OP_ADD)) && !node->overflows) {
        Limit right = {0};
        if (!find_limit(operand(node, 0), limit) || !find_limit(operand(node, 1), &right) ||
            right.size)
            return false;
        limit->excess += subtracts ? -right.excess : right.excess;
        return true;
    }
    *limit = (Limit){node->variable, is_constant(node) ? integer_value(node) : 0};
    return node->variable
               ? node->variable->kind == VARIABLE_SIZE
               : is_constant(node) && limit->excess > -MOST_EXCESS && limit->excess < MOST_EXCESS;
}

static bool stretches_alike(Offsets index, Offsets window) {
    return window.stretch.low && same_formula(index.stretch.low, window.stretch.low) &&
           same_formula(index.stretch.high, window.stretch.high);
}

/* Of `index - limit`, given that this axis of a window is inside. */
static unsigned signs_inside(Offsets index, Limit limit, Offsets window, const Expression *extent) {
    Limit end = {0};
    if (index.grid_axis != window.grid_axis || index.scale != window.scale ||
        (index.stretch.low && !stretches_alike(index, window)))
        return ANY_SIGN;
    bool stretches = index.stretch.low;
    int64_t least = (stretches ? 0 : index.low - window.low) - limit.excess;
    if (!limit.size && least >= 0) return least ? ABOVE : ZERO | ABOVE;
    if (!find_limit(extent, &end) || end.size != limit.size) return ANY_SIGN;
    int64_t most = (stretches ? 0 : index.high - window.high) + end.excess - 1 - limit.excess;
    return most < 0 ? BELOW : most == 0 ? BELOW | ZERO : ANY_SIGN;
}

static unsigned signs_of(Arena *arena, const Kernel *kernel, Expression *left,
                         const Expression *right) {
    unsigned signs = ANY_SIGN;
    Limit limit = {0};
    if (!find_limit(right, &limit)) return signs;
    Index index = analyse_index(arena, &kernel->facts->loops, left);
    for (int i = 0; i < kernel->buffers.count && index.kind == INDEX_AFFINE && index.offsets.scale;
         i++) {
        const Buffer *window = kernel->buffers.items[i];
        for (int axis = 0; has_footprint(window) && axis < window->array->rank; axis++)
            signs &= signs_inside(index.offsets, limit, window->footprint[axis],
                                  window->array->extents[axis]);
    }
    return signs;
}

static Expression *settle_guard(Rewriter *rewriter, Expression *node) {
    static const unsigned accepted[] = {[OP_LESS] = BELOW,    [OP_AT_MOST] = BELOW | ZERO,
                                        [OP_GREATER] = ABOVE, [OP_AT_LEAST] = ZERO | ABOVE,
                                        [OP_EQUAL] = ZERO,    [OP_UNEQUAL] = BELOW | ABOVE};
    Arena *arena = rewriter->arena;
    Opcode code = node->operation ? node->operation->code : OP_FUNCTION;
    if (node->kind != EXPRESSION_OPERATION || code < OP_LESS || code > OP_UNEQUAL ||
        !same_type(operand(node, 0)->type, scalar_type(SCALAR_I64)))
        return rewrite_parts(rewriter, node);
    unsigned back = signs_of(arena, rewriter->context, operand(node, 1), operand(node, 0)),
             signs = signs_of(arena, rewriter->context, operand(node, 0), operand(node, 1)) &
                     ((back & ZERO) | (back & BELOW ? ABOVE : 0) | (back & ABOVE ? BELOW : 0));
    if (signs & accepted[code] && signs & ~accepted[code]) return rewrite_parts(rewriter, node);
    Expression *known = constant_node(arena, node->type, node->span,
                                      (Value){.integer = wide((signs & accepted[code]) != 0)}),
               *settled = copy_node(arena, node);
    settled->operation = &if_inside;
    settled->operands.items[0] = known;
    settled->operands.items[1] = node;
    return settled;
}

void settle_guards(Arena *arena, Kernel *kernel) {
    for (int i = 0; i < kernel->stages.count && buffer_of(kernel, BUFFER_WINDOW); i++) {
        Stage *stage = &kernel->stages.items[i];
        if (stage->level == LEVEL_POINT && stage->pass->rank == kernel->pass->rank)
            stage->pass =
                pass_with_body(arena, stage->pass,
                               map_expressions(arena, stage->pass->body, settle_guard, kernel));
    }
}
