/* What the traversals ask about a pass. An answer that all of a module's passes share is settled
 * when the module is generated, and the code for the other answer is left out. ANY_<name> is
 * always settled: whether some pass has the feature. */
#include "emit/printer.h"

enum { FEATURES = 25 };

typedef struct Feature {
    const char *name;
    bool holds;
    const char *part; /* a hook or a -D value that is of no use without it; may be NULL */
} Feature;

typedef struct Features {
    Feature items[FEATURES];
} Features;

static unsigned hooks_of(const PassPlan *plan) {
    unsigned hooks = 0;
    for (int i = 0; i < plan->sinks.count; i++)
        hooks |= plan->sinks.items[i]->hooks | (plan->sinks.items[i]->queues ? HOOK_STEP : 0);
    return hooks;
}

static Features features_of(const PassPlan *plan) {
    return (Features){{
        {"WINDOWS", plan->windows.count, NULL},
        {"INDEPENDENT", plan->independent, NULL},
        {"SERIAL", plan->serial, NULL},
        {"SLICING", plan->slices, NULL},
        {"BANDS", plan->has_bands, "BANDED"},
        {"PARTIALS", plan->leaves_partials, NULL},
        {"STEADY", plan->fixes, NULL},
        {"WAITS", plan->fixes || plan->has_polynomials, NULL},
        {"EVEN", plan->even, NULL},
        {"PAIRS", plan->pairs, NULL},
        {"PREFETCHES", plan->prefetches, NULL},
        {"HOLDS_COLUMNS", plan->holds_columns, "enter_columns"},
        {"HOLDS_ROWS", plan->holds_rows, "enter_row"},
        {"HOLDS_TEMP", plan->temp, NULL},
        {"CHAINED", is_chain(plan), NULL},
        {"USES_ROWS", plan->has_rows, NULL},
        {"PREPARES", hooks_of(plan) & HOOK_PREPARE, NULL},
        {"MERGES", hooks_of(plan) & HOOK_MERGE, NULL},
        {"USES_TILES", plan->only_tiles || plan->slices, NULL},
        {"USES_PANELS", plan->has_panels, NULL},
        {"TAKES_STEPS", plan->takes_steps, NULL},
        {"SHORT_LANES", plan->moves_short_lanes, NULL},
        {"STAGES", plan->stages, "STAGED"},
        {"HAS_TWINS", plan->twin_body.count, "TWINS"},
        {"ROLLS", plan->rolls, NULL},
    }};
}

void print_features(Text *text, const PassPlan *plan) {
    Features features = features_of(plan);
    line(text, "#define RANK %d", plan->pass->rank);
    unsigned brief = 0;
    for (int i = 0; i < plan->phase_count; i++)
        brief |= (unsigned)(plan->phases[i].pass->rank < plan->pass->rank) << i;
    if (plan->has_rows) line(text, "#define BRIEF_PHASES %u", brief);
    for (int i = 0; i < FEATURES; i++)
        line(text, "#define %s %d", features.items[i].name, features.items[i].holds);
    blank_line(text);
}

static void settle(Arena *arena, Map *settled, const char *name, bool holds) {
    map_put(arena, settled, name, (void *)(holds ? "1" : "0"));
}

Map settle_features(Arena *arena, PassPlans passes) {
    Map settled = {0};
    int counts[FEATURES] = {0};
    unsigned hooks = 0;
    for (int i = 0; i < passes.count; i++) {
        Features features = features_of(passes.items[i]);
        for (int k = 0; k < FEATURES; k++) counts[k] += features.items[k].holds;
        hooks |= hooks_of(passes.items[i]);
    }
    Features features = features_of(passes.items[0]);
    for (int k = 0; k < FEATURES; k++) {
        const Feature *feature = &features.items[k];
        if (counts[k] % passes.count == 0) settle(arena, &settled, feature->name, counts[k]);
        settle(arena, &settled, format(arena, "ANY_%s", feature->name), counts[k]);
        if (!counts[k] && feature->part) settle(arena, &settled, feature->part, false);
    }
    for (int hook = 0; hook < CALLED_HOOKS; hook++)
        if (!(hooks >> hook & 1))
            settle(arena, &settled, format(arena, "%s_all", hook_name(hook)), false);
    return settled;
}
