#include "compile/compile.h"

#include "ir/print.h"
#include "ir/verify.h"
#include "lower/lower.h"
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

static void dump_phases(Inspection *inspection, Phases phases) {
    Text *text = &inspection->dump;
    for (int i = 0; i < phases.count; i++) {
        Passes passes = phases.items[i].passes;
        for (int k = 0; k < passes.count; k++) {
            if (dumps(inspection, "analyse"))
                dump_facts(text, analyse_pass(text->arena, passes.items[k]));
            else dump_pass(text, passes.items[k]);
        }
        dump_control(text, &phases.items[i].next);
    }
}

static void dump_schedule(Inspection *inspection, Schedule schedule) {
    Controls controls = schedule.controls;
    for (int i = 0, next = 0; i <= schedule.kernels.count; i++) {
        while (next < controls.count && controls.items[next].place == i)
            dump_control(&inspection->dump, &controls.items[next++]);
        if (i < schedule.kernels.count)
            dump_kernel(&inspection->dump, schedule.kernels.items[i],
                        dumps(inspection, "schedule"));
    }
}

static void dump(Inspection *inspection, Phases phases, Schedule schedule, const Plan *plan) {
    Text *text = &inspection->dump;
    if (!inspection->stage) return;
    blank_line(text);
    line(text, "op %s {", plan->op->name);
    if (dumps(inspection, "launch")) dump_plan(text, plan);
    else if (is_one_of(inspection->stage, "schedule structure"))
        dump_schedule(inspection, schedule);
    else
        dump_phases(inspection,
                    dumps(inspection, "check") ? split_phases(text->arena, plan->op) : phases);
    line(text, "}");
}

static Passes transform(Arena *arena, const Inspection *inspection, Op *op, Phase phase) {
    Passes passes = verified(arena, inspection, "checking", phase.passes);
    passes = verified(arena, inspection, "lowering grids", lower_ragged_grids(arena, op, passes));
    passes = verified(arena, inspection, "raising loops", raise_loops(arena, op, passes));
    passes = verified(arena, inspection, "ordering stores", order_stores(arena, passes));
    passes = verified(arena, inspection, "finding borders", find_borders(arena, passes));
    passes = verified(arena, inspection, "writing out loops", write_out_loops(arena, passes));
    passes = verified(arena, inspection, "inlining temps", inline_temps(arena, passes, phase.kept));
    passes = verified(arena, inspection, "lowering reducers", lower_reducers(arena, op, passes));
    passes = verified(arena, inspection, "looping folds", loop_short_folds(arena, passes));
    passes = verified(arena, inspection, "ordering axes", order_axes(arena, passes));
    passes = verified(arena, inspection, "adjoining passes", adjoin_passes(arena, passes));
    passes = verified(arena, inspection, "joining points", join_single_points(arena, passes));
    return verified(arena, inspection, "narrowing", narrow_ranges(arena, passes));
}

/* The stages between the checker and the emitter. Each calls on the analysis as it goes. */
static Plan *compile_op(Scheduler *scheduler, const Op *checked, Inspection *inspection) {
    Arena *arena = scheduler->arena;
    Op *op = NEW(arena, Op); /* which gains temps */
    *op = *checked;
    op->arrays = (Arrays){0};
    APPEND_ALL(arena, op->arrays, checked->arrays);
    Phases phases = split_phases(arena, op);
    for (int i = 0; i < phases.count; i++)
        phases.items[i].passes = transform(arena, inspection, op, phases.items[i]);
    Schedule schedule = schedule_op(scheduler, op, phases);
    Plan *plan = plan_launches(arena, plan_checks(arena, op), schedule);
    dump(inspection, phases, schedule, plan);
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
