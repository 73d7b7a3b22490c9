#include "schedule/segments.h"

#include "ir/print.h"
#include "ir/rewrite.h"
#include "schedule/windows.h"
#include "transform/transform.h"

enum { MAX_SEGMENTS = 8, MAX_READ_NODES = 64, IRREGULAR = 2 };

typedef struct Finder {
    Kernel *kernel;
    Map places; /* a segment's read, as text -> its place among the buffers */
    int count;
    int guards; /* the conditions and loops around the current node */
} Finder;

/* Whether the node can be worked out from the point alone, outside the body. A proof may rest on
 * the conditions around it. */
static bool stands_alone(const Expression *node, bool guarded, int *budget) {
    const Variable *variable = node->variable;
    if (--*budget < 0 || node->stream || node->kind > EXPRESSION_ACROSS ||
        is_mutable_element(node) || (guarded && (node->proven || node->kind == EXPRESSION_LANE)))
        return false;
    if (variable && variable->kind != VARIABLE_GRID && !is_passed_in(variable))
        return variable->value && variable->kind != VARIABLE_VAR &&
               stands_alone(variable->value, guarded, budget);
    for (int i = 0; i < node->operands.count; i++)
        if (!stands_alone(operand(node, i), guarded, budget)) return false;
    return true;
}

static Expression *expand_lets(Rewriter *rewriter, Expression *node) {
    const Variable *variable = node->variable;
    return variable && variable->kind != VARIABLE_GRID && !is_passed_in(variable)
               ? expand_lets(rewriter, variable->value)
               : rewrite_parts(rewriter, node);
}

/* What one step along the grid's row adds to the node: -1, 0 or 1, or else IRREGULAR. An i64 may
 * wrap, since the segment's own index then wraps alike. */
static int step_of(const Expression *node, int column) {
    if (node->variable) return grid_axis_of(node) == column;
    bool negates = is_operation(node, OP_SUBTRACT) || is_operation(node, OP_NEGATE),
         converts = node->kind == EXPRESSION_CONVERT,
         is_linear = (negates || converts || is_operation(node, OP_ADD)) &&
                     is_integer(node->type) && node->type.lanes == 1 &&
                     (!node->overflows || (node->type.scalar == SCALAR_I64 && !converts));
    int total = 0;
    for (int i = 0; i < node->operands.count; i++) {
        int step = step_of(operand(node, i), column);
        if (step && (step == IRREGULAR || total || !is_linear)) return IRREGULAR;
        total += negates && i == node->operands.count - 1 ? -step : step;
    }
    return total;
}

/* Its direction along the array's row, or 0 if it forms no segment. */
static int direction_of(const Expression *read, int column) {
    int step = 0;
    for (int axis = 0; axis < read->operands.count; axis++) {
        if (step || operand(read, axis)->type.scalar != SCALAR_I64) return 0;
        step = step_of(operand(read, axis), column);
    }
    return step == IRREGULAR ? 0 : step;
}

/* The place of its buffer, or -1 if there is no room for another. */
static int segment_for(Arena *arena, Finder *finder, const Expression *read, int direction) {
    Kernel *kernel = finder->kernel;
    const Array *array = read->array;
    int *place = map_counter(arena, &finder->places,
                             format(arena, "%d %s", read->proven, expression_text(arena, read)));
    if (*place || finder->count == MAX_SEGMENTS) return *place - 1;
    Buffer *segment = NEW(arena, Buffer);
    *segment = (Buffer){BUFFER_SEGMENT,
                        SPACE_REGISTERS,
                        format(arena, "%ssegment%d", array->label, ++finder->count),
                        array,
                        .read = read,
                        .needs_border = !read->proven,
                        .stages = 1};
    segment->footprint[array->rank - 1] = (Offsets){kernel->pass->rank - 1, .scale = direction};
    APPEND(arena, kernel->buffers, segment);
    *place = kernel->buffers.count;
    return *place - 1;
}

static int place_of_read(Arena *arena, Finder *finder, Expression *node) {
    const Kernel *kernel = finder->kernel;
    int budget = MAX_READ_NODES;
    if (node->kind != EXPRESSION_READ || !is_of_op(node->array) || node->array->is_image) return -1;
    for (int axis = 0; axis < node->operands.count; axis++)
        if (!stands_alone(operand(node, axis), finder->guards, &budget)) return -1;
    const Expression *read = rewrite_parts(&(Rewriter){arena, .expression = expand_lets}, node);
    int direction = direction_of(read, kernel->pass->rank - 1);
    if (!direction) return -1;
    Access access = analyse_read(arena, &kernel->facts->loops, node);
    return is_near(&access) && is_close(access.indices[node->array->rank - 1].offsets)
               ? -1
               : segment_for(arena, finder, read, direction);
}

static Expression *read_segment(Rewriter *rewriter, Expression *node) {
    Finder *finder = rewriter->context;
    int place = place_of_read(rewriter->arena, finder, node);
    if (place >= 0) {
        Expression *element =
            new_node(rewriter->arena, EXPRESSION_BUFFER, node->type, node->span, 0, NULL);
        element->buffer = place;
        /* Where the segment is not loaded, its read happens here, with all that it has proven. */
        element->proven = !stands_alone(node, true, &(int){MAX_READ_NODES + 1});
        for (int i = 0; i < SIZE_CLASSES; i++) element->range[i] = node->range[i];
        return element;
    }
    bool guards = guards_operands(node);
    finder->guards += guards;
    node = rewrite_parts(rewriter, node);
    finder->guards -= guards;
    return node;
}

static void copy_guarded(Rewriter *rewriter, const Statement *statement, Block *result) {
    Finder *finder = rewriter->context;
    bool guards = statement->kind == STATEMENT_IF || statement->kind == STATEMENT_FOR;
    finder->guards += guards;
    Statement *copy = copy_statement(rewriter, statement);
    finder->guards -= guards;
    APPEND(rewriter->arena, *result, copy);
}

void add_segments(Arena *arena, Kernel *kernel) {
    if (kernel->count > 1 || !kernel->pass->rank || kernel->pass->is_ragged ||
        kernel->unrolling != UNROLL_ALWAYS || kernel->measure.has_open_loops)
        return;
    Finder finder = {.kernel = kernel};
    Stage *stage = kernel->stages.items;
    Pass *pass = pass_with_body(
        arena, stage->pass,
        rewrite_block(&(Rewriter){arena, read_segment, copy_guarded, .context = &finder},
                      stage->pass->body));
    if (!finder.count) return;
    pass->body = remove_dead_code(arena, pass)->body;
    stage->pass = pass;
}
