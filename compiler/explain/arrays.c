/* Explains how each array is read or stored. */
#include "explain/explainer.h"

typedef struct Reads {
    Explainer *explainer;
    Map told;
} Reads;

static void explain_read(Visitor *visitor, Expression *node) {
    Reads *reads = visitor->context;
    Explainer *explainer = reads->explainer;
    Arena *arena = explainer->arena;
    if (node->binning)
        explain_binning(explainer, node->binning->label,
                        format(arena, "`%s`", span_text(arena, node->span)));
    for (int i = 0; i < explainer->plan->held.count; i++) {
        const Held *held = &explainer->plan->held.items[i];
        if (node == held->bilinear && map_claim(arena, &reads->told, node->array->name))
            say(explainer,
                "'%s' is resampled: two of its rows are blended along x, and held while y stays "
                "between them.",
                node->array->name);
        if (node != held->node || held->bilinear) continue;
        say(explainer, "`%s` is worked out once for each %s.", span_text(arena, node->span),
            held->by_column ? "column" : "row");
        if (node->array) map_claim(arena, &reads->told, node->array->name);
    }
    if (!node->array || node->array->role > ROLE_TEMP || !node->array->rank || node->window ||
        !map_claim(arena, &reads->told, node->array->name))
        return;
    say(explainer, "'%s' is gathered, one element at a time%s.", node->array->name,
        node->array->border && !node->proven ? ", with its border applied to each" : "");
    because(explainer,
            "`%s` is not at a small, constant offset from the point, so it cannot be loaded a "
            "block at a time.",
            span_text(arena, node->span));
}

static long long window_side(const Explainer *explainer, const struct WindowAxis *axis) {
    return axis->high - axis->low + 1 +
           (axis->back
                ? value_of(explainer, axis->back, "_all") + value_of(explainer, axis->ahead, "_all")
                : 0);
}

void explain_arrays(Explainer *explainer) {
    const PassPlan *plan = explainer->plan;
    Reads reads = {.explainer = explainer};
    explainer->label = "Arrays";
    for (int i = 0; i < plan->pass->streams.count; i++) {
        const Stream *stream = plan->pass->streams.items[i];
        if (stream->array->rank && map_claim(explainer->arena, &reads.told,
                                             format(explainer->arena, "%s.", stream->array->name)))
            say(explainer, "'%s' is %s at the point itself%s.", stream->array->name,
                !stream->stored  ? "read"
                : stream->loaded ? "updated"
                                 : "stored",
                (plan->wide[i] || plan->sources[i]) && !explainer->is_cpu &&
                        value_of(explainer, "FIXED", "")
                    ? ", a block at a time"
                    : "");
    }
    for (int i = 0; i < plan->windows.count; i++) {
        const Window *window = plan->windows.items[i];
        if (window == plan->temp_window) continue;
        Strings sides = {0};
        for (int axis = 0; axis < window->array->rank; axis++)
            APPEND(explainer->arena, sides,
                   format(explainer->arena, "%lld", window_side(explainer, &window->axes[axis])));
        say(explainer, "'%s' is read in a window of %s%s%s.", window->array->name,
            join(explainer->arena, sides, " x "),
            window->loaded && !explainer->is_cpu && value_of(explainer, "FIXED", "")
                ? ", loaded once for a whole block"
                : "",
            window->needs_border ? "; only the rim applies the border" : "");
        if (!window->loaded && !explainer->is_cpu)
            because(explainer,
                    "The window on '%s' is read element by element: only a small one along an "
                    "array's rows, in unrolled code, is loaded as whole words.",
                    window->array->name);
    }
    visit_block(&(Visitor){.expression = explain_read, .context = &reads}, plan->pass->body);
}
