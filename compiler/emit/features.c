/* What the traversals ask about a pass. An answer that all of a module's passes share is settled
 * when the module is generated, and the code for the other answer is left out. */
#include "emit/printer.h"

enum { FEATURES = 20 };

typedef struct Features {
    struct {
        const char *name;
        bool holds;
    } items[FEATURES];
} Features;

static unsigned hooks_of(const PassPlan *plan) {
    unsigned hooks = 0;
    for (int i = 0; i < plan->sinks.count; i++) hooks |= plan->sinks.items[i]->hooks;
    return hooks;
}

static Features features_of(const PassPlan *plan) {
    return (Features){{
        {"WINDOWS", plan->windows.count},
        {"INDEPENDENT", plan->independent},
        {"SERIAL", plan->serial},
        {"SLICING", plan->slices},
        {"STEADY", plan->fixes},
        {"WAITS", plan->fixes || plan->has_polynomials},
        {"EVEN", plan->even},
        {"PAIRS", plan->pairs},
        {"PREFETCHES", plan->prefetches},
        {"HOLDS_COLUMNS", plan->holds_columns},
        {"HOLDS_ROWS", plan->holds_rows},
        {"HOLDS_TEMP", plan->temp},
        {"CHAINED", is_chain(plan)},
        {"USES_ROWS", plan->has_rows},
        {"PREPARES", hooks_of(plan) & HOOK_PREPARE},
        {"MERGES", hooks_of(plan) & HOOK_MERGE},
        {"USES_TILES", plan->only_tiles || plan->slices},
        {"USES_PANELS", plan->has_panels},
        {"TAKES_STEPS", plan->takes_steps},
        {"ROLLS", plan->rolls},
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
    bool short_lanes = false, twins = false, stages = false, columns = false, rows = false;
    for (int i = 0; i < passes.count; i++) {
        Features features = features_of(passes.items[i]);
        for (int k = 0; k < FEATURES; k++) counts[k] += features.items[k].holds;
        hooks |= hooks_of(passes.items[i]);
        short_lanes |= passes.items[i]->moves_short_lanes;
        twins |= passes.items[i]->twin_body.count > 0;
        stages |= passes.items[i]->stages;
        columns |= passes.items[i]->holds_columns;
        rows |= passes.items[i]->holds_rows;
    }
    Features names = features_of(passes.items[0]);
    for (int k = 0; k < FEATURES; k++)
        if (counts[k] % passes.count == 0) settle(arena, &settled, names.items[k].name, counts[k]);
    settle(arena, &settled, "SHORT_LANES", short_lanes);
    for (int hook = 0; hook < CALLED_HOOKS; hook++)
        if (!(hooks >> hook & 1))
            settle(arena, &settled, format(arena, "%s_all", hook_name(hook)), false);
    if (!twins) settle(arena, &settled, "TWINS", false);
    if (!stages) settle(arena, &settled, "STAGED", false);
    if (!columns) settle(arena, &settled, "enter_columns", false);
    if (!rows) settle(arena, &settled, "enter_row", false);
    return settled;
}
