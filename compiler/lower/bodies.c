/* Takes a pass's body apart, and moves it to another grid. */
#include "lower/lowering.h"

#include "support/text.h"
#include "transform/transform.h"
#include "transform/vectors.h"

typedef struct FeedRewriter {
    Lowering *lowering;
    const Array *array;
    FeedRewrite *rewrite;
    void *context;
} FeedRewriter;

static void replace_feed(Rewriter *rewriter, const Statement *statement, Block *result) {
    const FeedRewriter *own = rewriter->context;
    Statement *copy = copy_statement(rewriter, statement);
    if (copy->kind != STATEMENT_FEED || copy->array != own->array)
        APPEND(rewriter->arena, *result, copy);
    else if (own->rewrite) own->rewrite(own->lowering, copy, own->context, result);
}

Pass *rewrite_feeds(Lowering *lowering, const Pass *pass, const Array *array, FeedRewrite *rewrite,
                    void *context) {
    Rewriter rewriter = {lowering->arena, .statement = replace_feed,
                         .context = &(FeedRewriter){lowering, array, rewrite, context}};
    return pass_with_body(lowering->arena, pass, rewrite_block(&rewriter, pass->body));
}

/* Streams are numbered by their places. */
static Pass *without_dead_code(Arena *arena, const Pass *pass) {
    Pass *whole = empty_like(arena, pass);
    return append_pass(arena, whole, remove_dead_code(arena, pass));
}

Pass *without_feeds(Lowering *lowering, const Pass *pass, const Array *array) {
    Pass *rest =
        without_dead_code(lowering->arena, rewrite_feeds(lowering, pass, array, NULL, NULL));
    return analyse_pass(lowering->arena, rest)->written ? rest : NULL;
}

static void keep_own_feed(Rewriter *rewriter, const Statement *statement, Block *result) {
    if (statement->kind == STATEMENT_FEED && statement->array != rewriter->context) return;
    if (statement->kind == STATEMENT_ASSIGN && assigned_place(statement)->kind == EXPRESSION_OWNED)
        return;
    Statement *copy = copy_statement(rewriter, statement);
    APPEND(rewriter->arena, *result, copy);
}

Pass *only_feeds(Lowering *lowering, const Pass *pass, const Array *array, const char *purpose) {
    Arena *arena = lowering->arena;
    Variable *stand_ins[MAX_STREAMS] = {0}; /* for the streams that were stored */
    Stream *streams[MAX_STREAMS] = {0};
    Pass *own = empty_like(arena, pass);
    own->purpose = purpose;
    own->owned = 0;
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        Stream *unstored = streams[stream->index] = NEW(arena, Stream);
        *unstored = *stream;
        unstored->stored = false;
        APPEND(arena, own->streams, unstored);
        if (!stream->stored) continue;
        stand_ins[stream->index] =
            add_stand_in(arena, own, stream, "unstored", stream_node(arena, unstored, pass->span))
                ->variable;
    }
    Block body = rewrite_block(&(Rewriter){arena, NULL, keep_own_feed, (Array *)array, "",
                                           .streams = streams, .stand_ins = stand_ins},
                               pass->body);
    APPEND_ALL(arena, own->body, body);
    return without_dead_code(arena, own);
}

typedef struct Mover {
    const Pass *from;
    Expression *const *coordinates;
} Mover;

/* A coordinate keeps the range of the variable for which it stands. */
static Expression *move_node(Rewriter *rewriter, Expression *node) {
    const Mover *mover = rewriter->context;
    if (node->stream) node = stream_as_read(rewriter->arena, mover->from, node);
    if (grid_axis_of(node) == FIXED_AXIS) return rewrite_parts(rewriter, node);
    Expression *coordinate = copy_node(rewriter->arena, mover->coordinates[grid_axis_of(node)]);
    for (int i = 0; i < SIZE_CLASSES && !coordinate->variable && !is_constant(coordinate); i++)
        coordinate->range[i] = node->range[i];
    coordinate->overflows = false;
    return coordinate;
}

void move_body(Lowering *lowering, const Pass *from, Expression *const *coordinates, Pass *to) {
    Block body = rewrite_block(
        &(Rewriter){lowering->arena, move_node, .context = &(Mover){from, coordinates}, ""},
        from->body);
    APPEND_ALL(lowering->arena, to->body, body);
}

void find_coordinates(Lowering *lowering, const Pass *pass, int first, int end, Expression *place,
                      Block *block, Expression **coordinates) {
    Arena *arena = lowering->arena;
    for (int axis = end - 1; axis >= first; axis--) {
        Expression *value = copy_node(arena, place);
        if (axis > first) {
            Expression *extent = launch_value_of(lowering, "extent", pass->bounds[axis]);
            value = binary_node(arena, OP_REMAINDER, place, extent);
            place = add_let(lowering, block, "rest", binary_node(arena, OP_DIVIDE, place, extent));
        }
        for (int i = 0; i < SIZE_CLASSES && !value->variable && !is_constant(value); i++)
            value->range[i] = size_range(i);
        value->overflows = false;
        coordinates[axis] = add_let(lowering, block, "at", value);
    }
}

/* Over the axes before `end`, with 0 for the variables in `zeros` and without those in `skipped`.
 */
static Expression *row_major(Lowering *lowering, const Pass *pass, int end, unsigned skipped,
                             unsigned zeros) {
    Arena *arena = lowering->arena;
    Expression *place = NULL;
    for (int axis = 0; axis < end; axis++) {
        if (skipped >> axis & 1) continue;
        if (place)
            place = binary_node(arena, OP_MULTIPLY, place,
                                launch_value_of(lowering, "extent", pass->bounds[axis]));
        if (zeros >> axis & 1) continue;
        Expression *own = grid_node(lowering, pass, axis);
        place = place ? binary_node(arena, OP_ADD, place, own) : own;
    }
    return place ? place : index_node(lowering, 0);
}

static Expression *points_before(const Lowering *lowering, const Pass *pass, Expression *row) {
    Arena *arena = lowering->arena;
    Expression *zero = index_node(lowering, 0),
               *above = binary_node(arena, OP_SUBTRACT, row, index_node(lowering, 1));
    if (is_constant(row)) return zero;
    return select_node(
        arena, binary_node(arena, OP_GREATER, row, zero),
        element_of(lowering, (Array *)pass->row_ends, (Expressions){(Expression *[]){above}, 1}),
        zero);
}

Expression *place_among(Lowering *lowering, const Pass *pass, unsigned kept) {
    Arena *arena = lowering->arena;
    if (!pass->is_ragged) return row_major(lowering, pass, pass->rank, kept, 0);
    int outer = pass->rank - 1;
    Expression *place = grid_node(lowering, pass, outer);
    if (kept == (1U << outer) - 1) return place;
    Expression *own = points_before(lowering, pass, row_major(lowering, pass, outer, 0, 0)),
               *first = points_before(lowering, pass, row_major(lowering, pass, outer, 0, ~kept));
    return binary_node(arena, OP_ADD, binary_node(arena, OP_SUBTRACT, own, first), place);
}
