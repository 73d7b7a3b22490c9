/* Plans one pass, or several that are joined, from its survey to the kernels that it runs. */
#include "plan/planner.h"

static const SinkPlanner *planner_for(const Sink *sink) {
    if (sink->kind == SINK_COLUMN_SCAN) return column_scan_planner();
    return is_table(sink) ? table_planner() : is_ordered(sink) ? ordered_planner() : fold_planner();
}

static void name_extents(Planner *planner) {
    Arena *arena = planner->arena;
    int rank = planner->pass->rank;
    Strings bounds = {(const char **)planner->bounds, rank}, dense = {0};
    let(planner, "$points", "%s", product(planner, bounds));
    planner->extents = bounds;
    if (!planner->flattens) return;
    for (int i = 0; i < planner->pass->streams.count; i++)
        APPEND(arena, dense,
               format(arena, "%s.dense", planner->pass->streams.items[i]->array->name));
    let(planner, "$flat", "%s", dense.count ? join(arena, dense, " && ") : "1");
    planner->extents = (Strings){0};
    for (int axis = 0; axis < rank; axis++)
        APPEND(arena, planner->extents,
               let(planner, format(arena, "$extent%d", axis), "$flat ? %s : %s",
                   axis == rank - 1 ? "$points" : "1", bounds.items[axis]));
}

static void add_field(Planner *planner, const char *type, const char *name, const char *value) {
    APPEND(planner->arena, planner->plan->fields, ((Field){type, name, value}));
}

static void bind_inputs(Planner *planner) {
    Arena *arena = planner->arena;
    PassPlan *plan = planner->plan;
    for (int i = 0; i < planner->viewed.count; i++) {
        Array *array = planner->viewed.items[i];
        bool gathered = false, stored = false;
        for (int j = 0; j < planner->gathered.count; j++)
            gathered |= planner->gathered.items[j] == array;
        for (int j = 0; j < planner->pass->streams.count; j++)
            stored |= planner->pass->streams.items[j]->array == array &&
                      planner->pass->streams.items[j]->stored;
        if (array->is_image) {
            const char *type = stored ? "write_only image2d_t " : "read_only image2d_t ";
            const char *name = pass_buffer(planner, array->label, "image", type, array->name);
            APPEND(arena, plan->images, ((Field){type, name, NULL}));
        }
        add_field(planner, "View", array->label, pass_view(planner, array, gathered));
    }
    for (int i = 0; i < planner->scalars.count; i++) {
        const Variable *variable = planner->scalars.items[i];
        const char *type = type_name(arena, variable->type), *label = variable->label;
        if (variable->kind == VARIABLE_SCALAR)
            add_field(planner, type, label,
                      pass_buffer(planner, label, "", format(arena, "%s ", type), variable->name));
        else
            add_field(planner, variable->kind == VARIABLE_SIZE ? "index_t" : type, label,
                      pass_numbers(planner, label, "", false, variable->name));
    }
    for (int i = 0; i < planner->binnings.count; i++) {
        Instance instance = {.label = planner->binnings.items[i]->label};
        add_field(planner, format(arena, "%sBins", instance.label), instance.label,
                  bind_binning(planner, planner->binnings.items[i], &instance));
        APPEND(arena, plan->binnings, instance);
    }
}

static void select_sweep(Planner *planner, int index) {
    const Sweep *sweep = &planner->sweeps.items[index];
    add_step(planner, KSPEC_DEFINE, "$TRAVERSAL", "%s",
             by_family(planner, number(planner, sweep->traversal),
                       number(planner, cpu_traversal(planner, sweep))));
    add_step(planner, KSPEC_DEFINE, "$RUNS", "%s", sweep->runs);
    if (planner->plan->has_rows)
        add_step(planner, KSPEC_DEFINE, "$SIDE", "%s",
                 sweep->traversal == TRAVERSAL_ROWS ? sweep_name(planner, index, "side") : "1");
    if (planner->plan->has_extra_sweeps) add_step(planner, KSPEC_DEFINE, "$SWEEP", "%d", index);
    if (planner->plan->has_bands)
        add_step(planner, KSPEC_DEFINE, "$BANDED", is_banded(sweep) ? "$banded" : "0");
    if (has_sink(planner->plan, ORDERED_SINKS | 1U << SINK_COLUMN_SCAN))
        add_step(planner, KSPEC_DEFINE, "$TOTALS", "%d", sweep->totals);
    add_step(planner, KSPEC_ARGUMENT, "$low", "%s", sweep->low);
    add_step(planner, KSPEC_ARGUMENT, "$high", "%s", sweep->high);
    add_step(planner, KSPEC_ARGUMENT, "$cut", "%s", sweep->cut);
    add_step(planner, KSPEC_ARGUMENT, "$steps", "%s", sweep->steps);
}

static void run_kernel(Planner *planner, const char *kernel, const char *groups) {
    add_step(planner, KSPEC_RUN, kernel, "%s%s, $GROUP",
             planner->unless ? format(planner->arena, "%s ? 0 : ", planner->unless) : "", groups);
}

static void run_side_kernel(Planner *planner, const char *kernel, const char *groups) {
    if (groups) run_kernel(planner, kernel, format(planner->arena, "min(%s, $units * 8)", groups));
}

/* A chain's phases run in one kernel, unless its rows are cut into pieces. */
static void select_phase(Planner *planner, int phase) {
    int last = planner->plan->phase_count - 1;
    if (!last) return;
    add_step(planner, KSPEC_DEFINE, "$FIRST_PHASE", "%d", phase);
    add_step(planner, KSPEC_DEFINE, "$LAST_PHASE", "$tiles > 1 ? %d : %d", phase, last);
}

/* Extra sweeps run first, so that they all see the arrays as they were before the stores. */
static void run_kernels(Planner *planner, const char *prepare_groups,
                        const char *const *merge_groups) {
    const PassPlan *plan = planner->plan;
    add_step(planner, KSPEC_ARGUMENT, "$extent", "%s", four(planner, planner->extents, "1"));
    select_sweep(planner, 0);
    for (int i = 0; i < planner->arguments.count; i++)
        APPEND(planner->arena, *planner->steps, planner->arguments.items[i]);
    run_side_kernel(planner, "prepare_results", prepare_groups);
    for (int phase = 0; phase < (plan->temp ? 1 : plan->phase_count); phase++) {
        if (!plan->temp) select_phase(planner, phase);
        for (int index = planner->sweeps.count - 1; index >= 0; index--) {
            if (plan->has_extra_sweeps) select_sweep(planner, index);
            run_kernel(planner, "visit_grid",
                       phase ? "$tiles > 1 ? $groups : 0" : sweep_name(planner, index, "groups"));
        }
        run_side_kernel(planner, "merge_results", merge_groups[phase]);
    }
}

/* A cheap body gains less from a queue than that takes. Beside another sink's state, a queue
 * defeats the checks for overlap that a vectorized loop starts with. */
static void choose_queue(const Planner *planner) {
    enum { WORTH_QUEUEING = 8 };
    const PassPlan *plan = planner->plan;
    if (plan->sinks.count != 1 || plan->phase_count > 1) return;
    Sink *sink = plan->sinks.items[0];
    sink->queues = (sink->kind == SINK_HISTOGRAM || sink->array->reducer == REDUCER_POSITION) &&
                   sink->feeds == 1 && !sink->is_nested && planner->pass->rank && plan->unrolls &&
                   !planner->measure.has_open_loops && planner->measure.cost >= WORTH_QUEUEING;
}

static void lay_out(Planner *planner) {
    PassPlan *plan = planner->plan;
    assign_sweeps(planner);
    choose_queue(planner);
    choose_blocks(planner);
    add_step(planner, KSPEC_SECTION, plan->section, "%s", "");
    name_extents(planner);
    name_steady_values(planner);
    stretch_windows(planner);
    define_variant(planner);
    bind_inputs(planner);
    if (plan->sinks.count) add_skeletons(planner, &plan->common, "common/cells");
    plan->independent = !plan->pass->measure.has_arrays && !plan->images.count;
    for (int i = 0; i < plan->sinks.count; i++) {
        Sink *sink = plan->sinks.items[i];
        planner_for(sink)->describe(planner, sink);
        if (sink->queues) add_skeletons(planner, &sink->instance.skeletons, "common/queue");
        else plan->serial |= sink->serial;
    }
    for (int i = 0; i < planner->sweeps.count; i++)
        lay_out_sweep(planner, &planner->sweeps.items[i]);
    define_staging(planner);
}

static void bind_and_run(Planner *planner) {
    Arena *arena = planner->arena;
    const PassPlan *plan = planner->plan;
    const char *prepare_groups = NULL,
               **merge_groups = NEW_ARRAY(arena, const char *, plan->phase_count);
    for (int i = 0; i < plan->sinks.count; i++) {
        Sink *sink = plan->sinks.items[i];
        const char *prepare = NULL, *merge = NULL;
        planner_for(sink)->bind(planner, sink, &prepare, &merge);
        add_field(planner, format(arena, "%sGiven", sink->instance.label),
                  format(arena, "%ssink", sink->instance.label), sink->given);
        prepare_groups = larger(planner, prepare_groups, prepare);
        merge_groups[sink->phase] = larger(planner, merge_groups[sink->phase], merge);
    }
    run_kernels(planner, prepare_groups, merge_groups);
}

/* Surveys `count` passes from number `first` as one. */
static Planner begin(Arena *arena, OpPlan *op, int first, int count, const Array *temp) {
    PassPlan *plan = NEW(arena, PassPlan);
    *plan = (PassPlan){.pass = op->op->passes.items[first],
                       .first = first,
                       .phase_count = count,
                       .phases = NEW_ARRAY(arena, Phase, count),
                       .temp = temp,
                       .section = format(arena, "PASS_%s_%d", op->op->name, first + 1)};
    plan->phases[0].pass = plan->pass;
    if (count > 1) {
        plan->section = format(arena, "PASSES_%s_%d", op->op->name, first + 1);
        join_passes(arena, op->op, plan);
    }
    Planner planner = {.arena = arena,
                       .op = op,
                       .steps = &op->steps,
                       .plan = plan,
                       .pass = plan->pass,
                       .bounds = op->bounds[first]};
    if (plan->pass->measure.uses_f64) op->needs |= KSPEC_NEEDS_F64;
    survey_pass(&planner);
    return planner;
}

static void plan_alone(Arena *arena, OpPlan *op, int index, const char *unless) {
    Planner planner = begin(arena, op, index, 1, NULL);
    if (!unless && ends_in_channels(&planner)) {
        trade_last_axes(&planner);
        planner = begin(arena, op, index, 1, NULL);
        planner.plan->trades_axes = true;
        planner.crosses = false;
    }
    planner.unless = unless;
    lay_out(&planner);
    bind_and_run(&planner);
    APPEND(arena, op->passes, planner.plan);
}

/* False, with no steps left behind, if the passes do better apart or might need too many arguments
 * for some driver. */
static bool plan_joined(Arena *arena, OpPlan *op, int first, int count, const Array *temp) {
    enum { SPARE_ARGUMENT_BYTES = 1024 - 5 * 32 };
    int steps = op->steps.count;
    Planner planner = begin(arena, op, first, count, temp);
    if (!planner.plan->unrolls || (temp && !hold_temp(&planner))) return false;
    lay_out(&planner);
    const char *held = temp ? when_temp_is_held(&planner) : NULL;
    planner.unless = held ? format(arena, "!%s", held) : NULL;
    bind_and_run(&planner);
    if (planner.transposes || planner.argument_bytes > SPARE_ARGUMENT_BYTES) {
        op->steps.count = steps;
        return false;
    }
    APPEND(arena, op->passes, planner.plan);
    for (int i = 0; held && i < count; i++) plan_alone(arena, op, first + i, held);
    return true;
}

int plan_passes(Arena *arena, OpPlan *op, int index) {
    Planner planner = {.arena = arena, .op = op, .steps = &op->checks};
    for (int count = chain_length(&planner, index); count > 1; count -= (count + 3) / 4)
        if (plan_joined(arena, op, index, count, NULL)) return count;
    const Array *temp = temp_to_hold(&planner, index);
    if (temp && plan_joined(arena, op, index, 2, temp)) return 2;
    plan_alone(arena, op, index, NULL);
    return 1;
}
