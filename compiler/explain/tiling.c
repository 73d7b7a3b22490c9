/* Explains a tiled kernel: the shape of its tiles, and what it stages. */
#include "explain/tiling.h"

static void explain_tile(Explainer *explainer, const Tiling *tiling) {
    const KernelPlan *plan = explainer->plan;
    const char *taker = explainer->is_cpu ? "thread" : "work-item",
               *column = column_variable(tiling)->name;
    long long run = value_of(explainer, plan->run), rows = value_of(explainer, plan->rows),
              parts = value_of(explainer, plan->pieces);
    explainer->label = "Traversal";
    if (tiling->is_uneven)
        say(explainer,
            "Uneven loop: where '%s' has far more steps than at the points nearby, the "
            "whole group fetches for it.",
            tiling->longest->loop->variable->name);
    else if (row_variable(tiling))
        say(explainer,
            "Tiled loops: a %s takes %lld of '%s' by %lld of '%s' through each step of '%s'.",
            taker, rows, row_variable(tiling)->name, run, column,
            tiling->longest->loop->variable->name);
    else
        say(explainer, "Tiled loops: a %s takes %lld of '%s' through each step of '%s'.", taker,
            run, column, tiling->longest->loop->variable->name);
    if (tiling->stages_terms)
        say(explainer, "The points are few, so their group works out the terms that they join.");
    if (parts > 1)
        say(explainer, "The result is small, so the longest folded axis is cut into %lld parts.",
            parts);
}

void explain_tiling(Explainer *explainer, const Tiling *tiling) {
    explain_tile(explainer, tiling);
    explainer->label = "Arrays";
    for (int i = 0; i < tiling->slabs.count; i++) {
        const Slab *slab = &tiling->slabs.items[i];
        say(explainer, "`%s` is staged in %s%s.",
            span_text(explainer->arena, slab->read->nodes.items[0]->span),
            explainer->is_cpu ? "the cache" : "local memory",
            slab->slides            ? ", as a window that slides"
            : slab->read->is_stored ? ", and stored from there"
                                    : "");
    }
}

void explain_axis_order(Explainer *explainer) {
    const Pass *pass = explainer->kernel->pass;
    Strings names = {0};
    bool as_written = true;
    for (int axis = 0; axis < pass->rank; axis++) {
        APPEND(explainer->arena, names, pass->grid[axis]->name);
        as_written &= !axis || pass->grid[axis - 1]->span.start <= pass->grid[axis]->span.start;
    }
    if (!as_written && explainer->kernel->axes != AXES_INTERCHANGED)
        say(explainer, "The grid is walked in the order of its arrays: %s.",
            join(explainer->arena, names, ", "));
}
