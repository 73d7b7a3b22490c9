/* Finds a pass's streams anew, once its grid has changed. A stream's axes are in the grid's order,
 * so the old ones become reads, and some reads and owned elements become streams. */
#include "transform/transform.h"

#include "ir/rewrite.h"

typedef struct Finder {
    const Pass *old;
    Pass *pass;
    ArraySet stored; /* the arrays whose owned elements become streams */
} Finder;

/* Whether the element is the point's own, and in range at every point, whatever guards it. */
static bool is_own_element(Arena *arena, const Pass *pass, const Expression *node) {
    const Array *array = node->array;
    if (!is_of_op(array) || array->rank != pass->rank) return false;
    for (int axis = 0; axis < pass->rank; axis++)
        if (grid_axis_of(operand(node, axis)) != axis || !spans(arena, pass, array, axis, axis))
            return false;
    return true;
}

static void note_array(Visitor *visitor, Expression *node) {
    if (node->kind == EXPRESSION_OWNED) *(ArraySet *)visitor->context |= set_of(node->array);
}

/* Whether the body starts by giving the element a value of its own. */
static bool is_replaced(Block body, const Array *array) {
    ArraySet met = 0;
    Visitor visitor = {.expression = note_array, .context = &met};
    for (int i = 0; i < body.count && !(met & set_of(array)); i++) {
        const Statement *statement = body.items[i];
        visit_expression(&visitor, statement->value);
        if (statement->kind == STATEMENT_ASSIGN && statement->target->kind == EXPRESSION_OWNED &&
            statement->target->array->index == array->index)
            return !(met & set_of(array));
        visit_block(&visitor, (Block){body.items + i, 1});
    }
    return false;
}

static Expression *streamed(Arena *arena, Pass *pass, Stream wanted, const Expression *node) {
    Stream *stream = NULL;
    for (int i = 0; i < pass->streams.count; i++)
        if (pass->streams.items[i]->array == wanted.array) stream = pass->streams.items[i];
    if (!stream) {
        stream = NEW(arena, Stream);
        *stream = wanted;
        stream->index = pass->streams.count;
        APPEND(arena, pass->streams, stream);
    }
    return stream_node(arena, stream, node->span);
}

static Expression *find_stream(Rewriter *rewriter, Expression *node) {
    Arena *arena = rewriter->arena;
    const Finder *finder = rewriter->context;
    Pass *pass = finder->pass;
    if (node->stream && !node->stream->array->rank)
        return streamed(arena, pass, *node->stream, node);
    if (node->stream) node = stream_as_read(arena, finder->old, node);
    bool is_stored = node->kind == EXPRESSION_OWNED && finder->stored & set_of(node->array);
    if (node->kind == EXPRESSION_OWNED && !is_stored && !(pass->owned & set_of(node->array))) {
        node = copy_node(arena, node);
        node->kind = EXPRESSION_READ;
        node->proven = true;
    }
    if (!is_stored && (node->kind != EXPRESSION_READ || !is_own_element(arena, pass, node)))
        return rewrite_parts(rewriter, node);
    Array *array = storage_of(node->array);
    Stream own = {array,
                  {.grid_axis = {0, 1, 2, 3}},
                  array->label,
                  .loaded = !is_stored || !is_replaced(finder->old->body, array),
                  .stored = is_stored,
                  .fixed = !is_stored};
    return streamed(arena, pass, own, node);
}

Pass *find_streams(Arena *arena, const Pass *pass) {
    const Facts *facts = analyse_pass(arena, pass);
    Finder finder = {pass, empty_like(arena, pass), pass->owned & facts->written};
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        if (access->kind == ACCESS_OWNED && !is_own_element(arena, pass, access->node))
            finder.stored &= ~set_of(access->array);
    }
    finder.pass->owned &= facts->written & ~finder.stored;
    /* The suffix gives each `let` a variable that knows its new value. */
    finder.pass->body = rewrite_block(
        &(Rewriter){arena, find_stream, .context = &finder, .suffix = ""}, pass->body);
    return finder.pass;
}
