/* Explains a pipeline: where each array lives, and what ends it. */
#include "explain/parts.h"

#include "schedule/pipeline.h"

static void explain_ring(Explainer *explainer, const Ring *ring, bool is_second) {
    const char *rows = ring->depth.formula ? "the rows that a point needs"
                                           : counted(explainer, ring->depth.value, "row"),
               *place = explainer->is_cpu ? "the cache" : "registers";
    if (!ring->is_read) say(explainer, "'%s' is stored a row at a time.", ring->array->name);
    else
        say(explainer, "'%s' is %s, and a ring in %s has %s of it.", ring->array->name,
            ring->is_loaded   ? is_second ? "loaded again for a later pass" : "loaded"
            : ring->is_stored ? "stored"
                              : "never stored",
            place, rows);
}

void explain_pipeline(Explainer *explainer) {
    const Pipeline *pipeline = explainer->kernel->pipeline;
    const KernelPlan *plan = explainer->plan;
    explainer->label = "Fused";
    say(explainer, "One kernel takes each row through all of these passes, as a pipeline.");
    explainer->label = "Traversal";
    bool is_one_row = explainer->kernel->pass->rank == 1;
    say(explainer, "Strips: each of %s %s %s of %s.",
        counted(explainer, value_of(explainer, plan->groups), explainer->is_cpu ? "task" : "group"),
        is_one_row ? "takes" : "goes down",
        counted(explainer, value_of(explainer, plan->rows) << pipeline->extreme.rows,
                is_one_row ? "piece" : "row"),
        counted(explainer, value_of(explainer, plan->pieces), "column"));
    explainer->label = "Arrays";
    ArraySet told = 0;
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        explain_ring(explainer, ring, told & set_of(ring->array));
        told |= set_of(ring->array);
    }
    explain_sinks(explainer);
}

void explain_why_apart(Explainer *explainer) {
    const Kernel *kernel = explainer->kernel, *fused = kernel->fused[explainer->evaluated->family];
    if (fused)
        because(explainer,
                "A pipeline would do %s, but not for this launch: the grid is too small or too "
                "large%s%s.",
                passes_text(explainer->arena, fused),
                fused->pipeline->conditions.count ? ", or reaches past an array that it reads" : "",
                is_specialized(fused) ? ", or a radius is too large" : "");
    else if (kernel->why_apart)
        because(explainer, "It is not fused with the pass before it: %s.", kernel->why_apart);
}
