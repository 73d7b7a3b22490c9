/* Gives temps their scratch memory. One takes over the memory of another that is dead by then. */
#include "launch.h"

#include "scratch.h"
#include "view.h"

/* The first and the last step that may use a temp. Fused passes may have no use for it. */
typedef struct Life {
    const Step *first, *last;
} Life;

/* In a plan with loops or swaps, a run that is idle now may not stay so. */
static Life life_of(const Script *script, int parameter) {
    const Step *section = NULL, *plan = script->steps + script->check_count,
               *end = script->steps + script->step_count;
    Life life = {0};
    for (const Step *step = plan; step < end; step++) {
        kspec_action action = step->source->action;
        if (action == KSPEC_SWAP && (step->parameter == parameter || step->other == parameter))
            return (Life){plan, end};
        if (action == KSPEC_ARGUMENT && step->parameter == parameter) section = step->section;
        if (step->section != section || action != KSPEC_RUN ||
            !(script->has_controls || is_active_run(script, step)))
            continue;
        const Step *outermost = step;
        while (outermost->loop) outermost = outermost->loop;
        life = (Life){life.first ? life.first : outermost, step->loop ? outermost->partner : step};
    }
    return life;
}

kspec_status kspec_lease_temp(Launch *launch, int parameter) {
    const Script *script = &launch->loaded->script;
    kspec_array *view = &launch->loaded->views[parameter];
    if (script->op->parameters[parameter].role != KSPEC_TEMP || view->memory) return KSPEC_OK;
    Life life = life_of(script, parameter);
    size_t bytes = kspec_view_span(view);
    if (!life.first || !bytes) return KSPEC_OK;
    Lease *lease = launch->leases, *end = lease + launch->lease_count;
    while (lease < end && (lease->last >= life.first || lease->bytes < bytes)) lease++;
    if (lease == end) {
        TRY(kspec_scratch_lease(launch->context, &launch->chain, bytes, false, &lease->memory));
        lease->bytes = bytes;
        launch->lease_count++;
    }
    lease->last = life.last;
    view->memory = lease->memory;
    return KSPEC_OK;
}
