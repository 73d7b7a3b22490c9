/* Plans one pass, from its survey to the kernels that it runs. */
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
    if (planner->plan->has_extra_sweeps) add_step(planner, KSPEC_DEFINE, "$SWEEP", "%d", index);
    if (has_sink(planner->plan, ORDERED_SINKS | 1U << SINK_COLUMN_SCAN))
        add_step(planner, KSPEC_DEFINE, "$TOTALS", "%d", sweep->totals);
    add_step(planner, KSPEC_ARGUMENT, "$low", "%s", sweep->low);
    add_step(planner, KSPEC_ARGUMENT, "$high", "%s", sweep->high);
    add_step(planner, KSPEC_ARGUMENT, "$cut", "%s", sweep->cut);
    add_step(planner, KSPEC_ARGUMENT, "$steps", "%s", sweep->steps);
}

static void run_side_kernel(Planner *planner, const char *kernel, const char *groups) {
    if (groups) add_step(planner, KSPEC_RUN, kernel, "min(%s, $units * 8), $GROUP", groups);
}

/* Extra sweeps run first, so that they all see the arrays as they were before the stores. */
static void run_kernels(Planner *planner, const char *prepare_groups, const char *merge_groups) {
    add_step(planner, KSPEC_ARGUMENT, "$extent", "%s", four(planner, planner->extents, "1"));
    select_sweep(planner, 0);
    for (int i = 0; i < planner->arguments.count; i++)
        APPEND(planner->arena, *planner->steps, planner->arguments.items[i]);
    run_side_kernel(planner, "prepare_results", prepare_groups);
    for (int index = planner->sweeps.count - 1; index >= 0; index--) {
        if (planner->plan->has_extra_sweeps) select_sweep(planner, index);
        add_step(planner, KSPEC_RUN, "visit_grid", "%s, $GROUP",
                 sweep_name(planner, index, "groups"));
    }
    run_side_kernel(planner, "merge_results", merge_groups);
}

void plan_pass(Planner *planner, int index) {
    Arena *arena = planner->arena;
    const Op *op = planner->op->op;
    PassPlan *plan = planner->plan = NEW(arena, PassPlan);
    plan->pass = planner->pass = op->passes.items[index];
    plan->section = format(arena, "PASS_%s_%d", op->name, index + 1);
    planner->bounds = planner->op->bounds[index];
    APPEND(arena, planner->op->passes, plan);
    if (plan->pass->measure.uses_f64) planner->op->needs |= KSPEC_NEEDS_F64;

    survey_pass(planner);
    assign_sweeps(planner);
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
        planner_for(plan->sinks.items[i])->describe(planner, plan->sinks.items[i]);
        plan->serial |= plan->sinks.items[i]->serial;
    }
    for (int i = 0; i < planner->sweeps.count; i++)
        lay_out_sweep(planner, &planner->sweeps.items[i]);

    const char *prepare_groups = NULL, *merge_groups = NULL;
    for (int i = 0; i < plan->sinks.count; i++) {
        Sink *sink = plan->sinks.items[i];
        const char *prepare = NULL, *merge = NULL;
        planner_for(sink)->bind(planner, sink, &prepare, &merge);
        add_field(planner, format(arena, "%sGiven", sink->instance.label), sink->instance.label,
                  sink->given);
        prepare_groups = larger(planner, prepare_groups, prepare);
        merge_groups = larger(planner, merge_groups, merge);
    }
    run_kernels(planner, prepare_groups, merge_groups);
}
