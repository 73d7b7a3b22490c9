/* Chooses between an op's general kernels and those built for its arguments' values. */
#include "launch.h"

#include "view.h"

static kspec_status resolve(Loaded *loaded, bool specialize) {
    loaded->script.slots[SLOT_SPECIALIZE] = kspec_integer(specialize);
    return kspec_resolve_plan(&loaded->script, loaded->limits);
}

typedef struct Variants {
    uint64_t fingerprint;
    bool any_missing, any_building;
} Variants;

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* Those that the resolved plan runs. */
static Variants list_variants(const Loaded *loaded) {
    const Script *script = &loaded->script;
    Variants variants = {0};
    for (int i = script->check_count; i < script->step_count; i++) {
        const Step *run = &script->steps[i];
        if (!is_active_run(script, run)) continue;
        const Program *program = kspec_find_variant(loaded, run);
        variants.any_missing |= !program;
        variants.any_building |= program && program->is_building;
        variants.fingerprint = mix(variants.fingerprint, (uint64_t)i);
        for (const Step *step = run->section; step < run; step++)
            if (stands_at(step, KSPEC_DEFINE, run))
                variants.fingerprint =
                    mix(variants.fingerprint, (uint64_t)step_integer(script, step, 0));
    }
    return variants;
}

static uint64_t most_elements(const Loaded *loaded) {
    uint64_t most = 0;
    for (int i = 0; i < loaded->script.op->parameter_count; i++) {
        const kspec_array *view = &loaded->views[i];
        uint64_t elements = 1;
        for (int axis = 0; axis < view->type.rank; axis++) elements *= view->shape[axis];
        if (most < elements) most = elements;
    }
    return most;
}

kspec_status kspec_choose_plan(Launch *launch) {
    Loaded *loaded = launch->loaded;
    if (!loaded->can_specialize || launch->options->build_only || launch->traces)
        launch->kernels = SPECIALIZED;
    TRY(resolve(loaded, launch->kernels != GENERAL));
    if (launch->kernels != UNDECIDED) return KSPEC_OK;
    Variants special = list_variants(loaded);
    launch->kernels = SPECIALIZED;
    if (!special.any_missing && !special.any_building) return KSPEC_OK;
    TRY(resolve(loaded, false));
    if (list_variants(loaded).fingerprint == special.fingerprint) return KSPEC_OK;
    /* While another thread builds them, the general kernels serve. */
    if (!special.any_building &&
        kspec_tally_launch(&loaded->tallies, special.fingerprint, most_elements(loaded),
                           launch->context->device.is_gpu))
        return resolve(loaded, true);
    launch->kernels = GENERAL;
    return KSPEC_OK;
}
