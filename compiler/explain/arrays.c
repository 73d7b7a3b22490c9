/* Explains how each array is read or stored. */
#include "explain/parts.h"

#include "ir/node.h"
#include "schedule/copies.h"
#include "schedule/segments.h"

static bool is_loaded(const Explainer *explainer, const Buffer *buffer) {
    return (moves_in_words(buffer) || buffer->source) && !explainer->is_cpu &&
           value_of(explainer, explainer->plan->specialized);
}

static bool has_copy(const Explainer *explainer, const Buffer *buffer) {
    return explainer->is_cpu && copied_bytes(explainer->kernel) &&
           is_copied(explainer->kernel, buffer);
}

static void explain_window(Explainer *explainer, int place) {
    Arena *arena = explainer->arena;
    const Buffer *window = explainer->kernel->buffers.items[place];
    Strings sides = {0};
    for (int axis = 0; axis < window->array->rank; axis++) {
        const Formula **stretch = explainer->plan->stretches[place][axis];
        long long side = window->footprint[axis].high - window->footprint[axis].low + 1;
        if (stretch[0]) side += value_of(explainer, stretch[0]) + value_of(explainer, stretch[1]);
        APPEND(arena, sides, format(arena, "%lld", side));
    }
    say(explainer, "'%s' is read in a window of %s%s%s.", window->array->name,
        join(arena, sides, " x "),
        is_loaded(explainer, window) ? ", loaded once for a whole block" : "",
        has_copy(explainer, window) ? ", whose rows are copied once for a whole run"
        : window->needs_border      ? "; only the boundary applies the border"
                                    : "");
    if (!moves_in_words(window) && !explainer->is_cpu)
        because(explainer,
                "The window on '%s' is read element by element: only a small one along an "
                "array's rows, in unrolled code, is loaded as whole words.",
                window->array->name);
}

static void explain_buffer(Explainer *explainer, int place, ArraySet *told) {
    const Buffer *buffer = explainer->kernel->buffers.items[place];
    const Stream *stream = buffer->stream;
    if (buffer->kind == BUFFER_WINDOW) explain_window(explainer, place);
    if (buffer->kind == BUFFER_STREAM && stream->array->rank && !(*told & set_of(stream->array))) {
        *told |= set_of(stream->array);
        say(explainer, "'%s' is %s at the point itself%s.", stream->array->name,
            !stream->stored  ? "read"
            : stream->loaded ? "updated"
                             : "stored",
            is_loaded(explainer, buffer) ? ", a block at a time" : "");
    }
    if (buffer->kind == BUFFER_LOOKUP)
        say(explainer, "`%s` depends on one byte, so it is looked up among its 256 values.",
            span_text(explainer->arena, buffer->read->span));
    if (buffer->kind == BUFFER_SEGMENT)
        say(explainer, "'%s' is read %s along a row, a run at a time.", buffer->array->name,
            runs_backward(buffer) ? "backward" : "forward");
    if (buffer->kind == BUFFER_RESAMPLED)
        say(explainer,
            "'%s' is resampled: two of its rows are blended along x, and kept while y stays "
            "between them.",
            buffer->array->name);
    else if (buffer->value)
        say(explainer, "`%s` is hoisted: it is worked out once for each %s.",
            span_text(explainer->arena, buffer->value->span),
            buffer->kind == BUFFER_COLUMNS ? "column" : "row");
}

typedef struct Gathers {
    Explainer *explainer;
    ArraySet told;
} Gathers;

static void explain_gather(Visitor *visitor, Expression *node) {
    Gathers *gathers = visitor->context;
    Explainer *explainer = gathers->explainer;
    for (int i = 0; i < explainer->plan->binnings.count; i++)
        if (explainer->plan->binnings.items[i].binning == node->binning)
            explain_binning(
                explainer, &explainer->plan->binnings.items[i],
                format(explainer->arena, "`%s`", span_text(explainer->arena, node->span)));
    if (!node->array || !is_of_op(node->array) || !node->array->rank ||
        gathers->told & set_of(node->array))
        return;
    gathers->told |= set_of(node->array);
    if (node->kind == EXPRESSION_OWNED) {
        say(explainer, "Each point owns a line or a block of '%s'.", node->array->name);
        because(explainer, "Owned elements, such as `%s`, move one at a time.",
                span_text(explainer->arena, node->span));
        return;
    }
    const char *words =
        node->array->border && !node->proven ? ", with its border applied to each" : "";
    say(explainer, "'%s' is gathered, one element at a time%s.", node->array->name, words);
    because(explainer,
            "`%s` is not at a small, constant offset from the point, so it cannot be loaded a "
            "block at a time.",
            span_text(explainer->arena, node->span));
}

void explain_arrays(Explainer *explainer) {
    const Kernel *kernel = explainer->kernel;
    ArraySet told = 0;
    Gathers gathers = {explainer, 0};
    explainer->label = "Arrays";
    if (kernel->lanes == LANES_FROM_COLUMNS)
        say(explainer, "Four points of a row count as one here. They share their loops, and read "
                       "as a vector.");
    if (kernel->lanes == LANES_FROM_CHANNELS)
        say(explainer, "A point's channels lie side by side, so they move together as a vector.");
    for (int i = 0; i < kernel->buffers.count; i++) explain_buffer(explainer, i, &told);
    for (int i = 0; i < kernel->count; i++)
        visit_block(&(Visitor){.expression = explain_gather, .context = &gathers},
                    kernel->stages.items[i].pass->body);
}
