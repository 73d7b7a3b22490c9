/* Steps as text, for descriptors and for `kspecc --dump=launch`. */
#include "launch/plan.h"

const char *step_text(Arena *arena, const Step *step) {
    return step->formulas.count ? formulas_text(arena, step->formulas) : NULL;
}

const char *action_name(kspec_action action) {
    static const char *const names[] = {
        "END",     "SIZE",   "LET",      "SHAPE", "REQUIRE", "EDGES",  "COUNTER", "SCRATCH",
        "SECTION", "DEFINE", "ARGUMENT", "RUN",   "LOOP",    "REPEAT", "SWAP",    "BREAK"};
    return names[action];
}

static void dump_steps(Text *text, Steps steps) {
    for (int i = 0; i < steps.count; i++) {
        const Step *step = &steps.items[i];
        const char *formulas = step_text(text->arena, step);
        line(text, "%s %s%s%s", action_name(step->action), step->name, formulas ? " = " : "",
             formulas ? formulas : "");
    }
}

void dump_plan(Text *text, const Plan *plan) {
    dump_steps(text, plan->checks->steps);
    dump_steps(text, plan->steps);
}
