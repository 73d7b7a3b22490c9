#include "compile/compile.h"

#include "ir/print.h"
#include "ir/verify.h"
#include "transform/interchange.h"
#include "transform/transform.h"

static bool dumps(const Inspection *inspection, const char *stage) {
    return inspection->stage && equal(inspection->stage, stage);
}

static Passes verified(Arena *arena, const Inspection *inspection, const char *rewrite,
                       Passes passes) {
    for (int i = 0; i < passes.count && inspection->verifies; i++) {
        const char *fault = verify_pass(arena, passes.items[i], 0);
        if (fault) internal_fault("after %s, %s", rewrite, fault);
    }
    return passes;
}

static void dump(Inspection *inspection, Passes passes, Schedule schedule, const Plan *plan) {
    Text *text = &inspection->dump;
    if (!inspection->stage) return;
    if (dumps(inspection, "check")) passes = plan->op->passes;
    blank_line(text);
    line(text, "op %s {", plan->op->name);
    for (int i = 0; i < passes.count; i++) {
        if (dumps(inspection, "check") || dumps(inspection, "transform"))
            dump_pass(text, passes.items[i]);
        if (dumps(inspection, "analyse"))
            dump_facts(text, analyse_pass(text->arena, passes.items[i]));
    }
    for (int i = 0; i < schedule.count; i++)
        if (dumps(inspection, "schedule") || dumps(inspection, "structure"))
            dump_kernel(text, schedule.items[i], dumps(inspection, "schedule"));
    if (dumps(inspection, "launch")) dump_plan(text, plan);
    line(text, "}");
}

/* The stages between the checker and the emitter. The last two call on the analysis as they go. */
static Plan *compile_op(Scheduler *scheduler, const Op *op, Inspection *inspection) {
    Arena *arena = scheduler->arena;
    Passes passes = verified(arena, inspection, "checking", number_passes(arena, op));
    passes = verified(arena, inspection, "writing out loops", write_out_loops(arena, passes));
    passes = verified(arena, inspection, "inlining temps", inline_temps(arena, passes));
    passes = verified(arena, inspection, "ordering axes", order_axes(arena, passes));
    passes = verified(arena, inspection, "adjoining passes", adjoin_passes(arena, passes));
    passes = verified(arena, inspection, "narrowing", narrow_ranges(arena, passes));
    Schedule schedule = schedule_passes(scheduler, op, passes);
    Plan *plan = plan_launches(arena, plan_checks(arena, op), schedule);
    dump(inspection, passes, schedule, plan);
    return plan;
}

Generated compile_module(Arena *arena, const Module *module, Inspection *inspection) {
    Inspection none = {0};
    if (!inspection) inspection = &none;
    Scheduler scheduler = {arena, inspection->verifies, {0}};
    Plan **plans = NEW_ARRAY(arena, Plan *, module->ops.count);
    for (int i = 0; i < module->ops.count; i++)
        plans[i] = compile_op(&scheduler, module->ops.items[i], inspection);
    return emit_module(arena, module, plans);
}
