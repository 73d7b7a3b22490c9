/* Plans the launches of each kernel in a schedule: its variant, its arguments and its runs. */
#include "launch/plan.h"

#include "launch/alignment.h"
#include "launch/arguments.h"
#include "launch/binning.h"
#include "launch/cells.h"
#include "launch/controls.h"
#include "launch/cuts.h"
#include "launch/geometry.h"
#include "launch/sinks.h"
#include "launch/sorting.h"
#include "launch/specialize.h"
#include "launch/strips.h"
#include "launch/tiling.h"
#include "launch/variant.h"
#include "schedule/pipeline.h"
#include "schedule/sinks.h"
#include "schedule/windows.h"

enum { RAGGED_BITS = 40 }; /* formulas take a ragged grid to have 2 to this many points */

/* The checks have named the spec's own bounds, which most rewrites keep. */
static const Formula *bound_of(const Builder *builder, const Expression *bound) {
    const Checks *checks = builder->checks;
    Numbers origins = builder->kernel->pass->origins;
    for (int i = 0; i < origins.count; i++)
        for (int axis = 0; axis < MAX_RANK; axis++)
            if (checks->op->passes.items[origins.items[i]]->bounds[axis] == bound)
                return checks->bounds[origins.items[i]][axis];
    return formula(builder->arena, "max(%f, 0)", spec_formula(builder->arena, bound));
}

static void name_extents(Builder *builder) {
    Arena *arena = builder->arena;
    const Pass *pass = builder->kernel->pass;
    for (int axis = 0; axis < pass->rank; axis++)
        APPEND(arena, builder->bounds, bound_of(builder, pass->bounds[axis]));
    const Formula *points = product_of(arena, builder->bounds);
    if (pass->is_ragged) {
        builder->plan->ragged_rows =
            let(builder, "$ragged_rows", "%f",
                product_of(arena, (Formulas){builder->bounds.items, pass->rank - 1}));
        points = builder->bounds.items[pass->rank - 1] =
            formula(arena, "($ragged_rows > 0) << %d", RAGGED_BITS);
    }
    builder->plan->points = let(builder, "$points", "%f", points);
    if (builder->kernel->axes != AXES_FLATTENED) {
        builder->extents = builder->bounds;
        return;
    }
    Formulas dense = {0};
    for (int i = 0; i < pass->streams.count; i++)
        add_formula_once(arena, &dense,
                         formula(arena, "%s.dense", pass->streams.items[i]->array->name));
    builder->plan->flat = let(builder, "$flat", "%f", all_of(builder, dense));
    for (int axis = 0; axis < pass->rank; axis++) {
        const Formula *extent =
            let(builder, format(arena, "$extent%d", axis), "$flat ? %s : %f",
                axis == pass->rank - 1 ? "$points" : "1", builder->bounds.items[axis]);
        APPEND(arena, builder->extents, extent);
    }
}

static void bind_inputs(Builder *builder) {
    Arena *arena = builder->arena;
    const Facts *facts = builder->kernel->facts;
    if (facts->pass->guard)
        pass_named(builder, "tests", "", "global const i64 *", facts->pass->guard->name);
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        if (!is_in_memory(builder->kernel, array)) continue;
        if (array->is_image) {
            const char *type =
                facts->written & set_of(array) ? "write_only image2d_t " : "read_only image2d_t ";
            const char *name = pass_named(builder, array->label, "image", type, array->name);
            APPEND(arena, builder->plan->images, ((Field){type, name, NULL}));
        }
        add_field(builder, "View", array->label,
                  pass_view(builder, array,
                            builder->kernel->pipeline ? !(facts->written & set_of(array))
                                                      : facts->gathered & set_of(array)));
    }
    if (facts->pass->row_ends)
        add_field(
            builder, "global const i64 *", "row_ends",
            format(arena, "(global const i64 *)(%s)", pass_start(builder, facts->pass->row_ends)));
    for (int i = 0; i < facts->scalars.count; i++) {
        const Variable *variable = facts->scalars.items[i];
        const char *type = type_name(arena, variable->type), *label = variable->label;
        if (variable->kind == VARIABLE_SCALAR)
            add_field(builder, type, label,
                      pass_named(builder, label, "", format(arena, "%s ", type), variable->name));
        else
            add_field(builder, variable->kind == VARIABLE_SIZE ? "index_t" : type, label,
                      pass_numbers(builder, label, "",
                                   list_of(builder, "%f", variable_formula(arena, variable))));
    }
    for (int i = 0; i < facts->binnings.count; i++) {
        BinningPlan binning = bind_binning(builder, facts->binnings.items[i]);
        const char *label = binning.binning->label;
        add_field(builder, format(arena, "%sBins", label), label, binning.initializer);
        APPEND(arena, builder->plan->binnings, binning);
    }
}

static void bind_sinks(Builder *builder) {
    for (int i = 0; i < builder->kernel->sinks.count; i++) {
        const Sink *sink = builder->kernel->sinks.items[i];
        SinkPlan *plan = &builder->plan->sinks[i];
        (is_table(sink)                   ? bind_table
         : is_sorted(sink)                ? bind_sorted
         : is_ordered(sink)               ? bind_ordered
         : sink->kind == SINK_COLUMN_SCAN ? bind_column_scan
                                          : bind_fold)(builder, sink, plan);
        add_field(builder, format(builder->arena, "%sGiven", sink->label),
                  format(builder->arena, "%ssink", sink->label), plan->initializer);
    }
}

/* Returns the name of its runs. */
static const Formula *select_sweep(Builder *builder, int index, const Geometry *geometry) {
    const Kernel *kernel = builder->kernel;
    const Sweep *sweep = &kernel->sweeps.items[index];
    define(builder, "$TRAVERSAL", "%f", geometry->traversal);
    const Formula *runs = define(builder, "$RUNS", "%f", geometry->runs);
    if (geometry->downward)
        builder->plan->downward = define(builder, "$DOWNWARD", "%f", geometry->downward);
    if (has_traversal(kernel, TRAVERSAL_ROWS))
        define(builder, "$SIDE", "%s",
               sweep->traversals[FAMILY_GPU] == TRAVERSAL_ROWS ? sweep_name(builder, index, "side")
                                                               : "1");
    if (kernel->sweeps.count > 1) define(builder, "$SWEEP", "%d", index);
    if (sink_with_slabs(kernel))
        define(builder, "$BY_SLABS", sweep->sliced && sweep->sliced->slab ? "$by_slabs" : "0");
    if (has_sink(kernel, ORDERED_SINKS | 1U << SINK_COLUMN_SCAN))
        define(builder, "$TOTALS", "%d", sweep->totals);
    add_step(builder, KSPEC_ARGUMENT, "$low", geometry->low);
    add_step(builder, KSPEC_ARGUMENT, "$high", geometry->high);
    add_step(builder, KSPEC_ARGUMENT, "$inverses", geometry->inverses);
    add_step(builder, KSPEC_ARGUMENT, "$cut", geometry->cut);
    add_step(builder, KSPEC_ARGUMENT, "$steps", geometry->steps);
    return runs;
}

static const Formula *side_groups(const Builder *builder, Task task, int stage) {
    const Formula *groups = NULL;
    for (int i = 0; i < builder->kernel->sinks.count; i++) {
        const SinkPlan *plan = &builder->plan->sinks[i];
        if (task == TASK_PREPARE || builder->kernel->sinks.items[i]->stage == stage)
            groups = larger(builder->arena, groups,
                            task == TASK_PREPARE ? plan->prepare_groups : plan->merge_groups);
    }
    return groups;
}

/* Extra sweeps run first, so that they all see the arrays as they were before the stores. Fused
 * rows go through all stages in one run, unless they are cut into pieces. */
static void add_runs(Builder *builder, const Geometry *geometries) {
    const Kernel *kernel = builder->kernel;
    int last = fuses_rows(kernel) ? kernel->count - 1 : 0;
    add_step(builder, KSPEC_ARGUMENT, "$extent", four(builder, builder->extents, 1));
    const Formula *runs = select_sweep(builder, 0, geometries);
    add_arguments(builder);
    add_run(builder, (Run){.task = TASK_PREPARE}, side_groups(builder, TASK_PREPARE, 0));
    for (int stage = 0; stage <= last; stage++) {
        if (last) {
            define(builder, "$FIRST_STAGE", "%d", stage);
            define(builder, "$LAST_STAGE", "$tiles > 1 ? %d : %d", stage, last);
        }
        for (int index = kernel->sweeps.count - 1; index >= 0; index--) {
            if (kernel->sweeps.count > 1) runs = select_sweep(builder, index, &geometries[index]);
            add_run(builder, (Run){TASK_VISIT, 0, index, runs},
                    stage ? formula(builder->arena, "$tiles > 1 ? $groups : 0")
                          : geometries[index].groups);
        }
        add_run(builder, (Run){.task = TASK_MERGE}, side_groups(builder, TASK_MERGE, stage));
    }
}

static void plan_pipeline(Builder *builder) {
    name_extents(builder);
    plan_strips(builder);
    bind_inputs(builder);
    bind_sinks(builder);
    add_arguments(builder);
    add_run(builder, (Run){.task = TASK_PREPARE}, side_groups(builder, TASK_PREPARE, 0));
    add_run(builder, (Run){.task = TASK_VISIT}, builder->plan->groups);
    add_run(builder, (Run){.task = TASK_MERGE},
            side_groups(builder, TASK_MERGE, builder->kernel->count - 1));
}

static bool stands_in(const Kernel *other, const Kernel *kernel) {
    for (int i = 0; i < kernel->rivals.count; i++)
        if (other == kernel->rivals.items[i]) return true;
    return other == kernel->fused[FAMILY_GPU] || other == kernel->fused[FAMILY_CPU];
}

/* Whether no other kernel does this one's work; NULL if none ever does. */
static const Formula *runs_apart(Builder *builder, const Plan *plan) {
    const Kernel *kernel = builder->plan->kernel;
    const Formula *apart = NULL;
    for (int i = 0; i < plan->kernels.count; i++) {
        const KernelPlan *other = plan->kernels.items[i];
        if (!stands_in(other->kernel, kernel)) continue;
        apart = apart ? let(builder, "$apart", "%f && !%f", apart, other->applies)
                      : let(builder, "$apart", "!%f", other->applies);
    }
    return apart;
}

static void plan_sweeps(Builder *builder) {
    const Kernel *kernel = builder->kernel;
    KernelPlan *plan = builder->plan;
    Geometry *geometries = NEW_ARRAY(builder->arena, Geometry, kernel->sweeps.count);
    name_extents(builder);
    specialize(builder);
    define_variant(builder);
    bind_inputs(builder);
    if (kernel->tiling) {
        plan_tiling(builder, kernel->tiling);
        return;
    }
    for (int i = 0; i < kernel->sinks.count; i++)
        if (is_table(kernel->sinks.items[i]))
            define_form(builder, kernel->sinks.items[i], &plan->sinks[i]);
    for (int i = 0; i < kernel->sweeps.count; i++)
        geometries[i] = lay_out_sweep(builder, i, geometries);
    plan->groups = geometries[0].groups;
    define_staging(builder, geometries[0].runs, geometries[0].downward);
    if (kernel->lanes == LANES_FROM_CHANNELS) plan->applies = dense_channels(builder);
    if (kernel->premise)
        plan->applies =
            let(builder, format(builder->arena, "$suits%d", plan->first), "%f && %f",
                kernel->premise, plan->applies ? plan->applies : number_formula(builder->arena, 1));
    bind_sinks(builder);
    add_runs(builder, geometries);
    for (int i = 0; i < kernel->sinks.count; i++)
        if (is_sorted(kernel->sinks.items[i])) plan_sort(builder, i);
}

static unsigned needs_of(const Op *op, Kernels schedule) {
    bool uses_f64 = false, swaps_64_bits = false;
    for (int i = 0; i < op->arrays.count; i++)
        uses_f64 |= op->arrays.items[i]->element.scalar == SCALAR_F64;
    for (int i = 0; i < schedule.count; i++) {
        const Kernel *kernel = schedule.items[i];
        uses_f64 |= kernel->measure.uses_f64;
        for (int k = 0; k < kernel->sinks.count; k++)
            swaps_64_bits |= needs_wide_atomics(kernel->sinks.items[k]);
    }
    return (uses_f64 ? KSPEC_NEEDS_F64 : 0) | (swaps_64_bits ? KSPEC_NEEDS_64_BIT_ATOMICS : 0);
}

static void plan_kernel(Arena *arena, Plan *plan, const Kernel *kernel) {
    KernelPlan *own = NEW(arena, KernelPlan);
    *own = (KernelPlan){kernel, plan->steps.count,
                        .sinks = NEW_ARRAY(arena, SinkPlan, kernel->sinks.count)};
    own->stretches = arena_allocate(arena, (size_t)kernel->buffers.count * sizeof *own->stretches);
    Builder builder = {arena, plan->checks, .steps = &plan->steps,
                       .kernel = kernel->same ? kernel->same : kernel, .plan = own};
    add_step(&builder, KSPEC_SECTION, builder.kernel->name, (Formulas){0});
    own->applies = runs_apart(&builder, plan);
    (kernel->pipeline ? plan_pipeline : plan_sweeps)(&builder);
    own->end = plan->steps.count;
    if (kernel->same) substitute_arrays(&builder, kernel);
    APPEND(arena, plan->kernels, own);
}

Plan *plan_launches(Arena *arena, const Checks *checks, Schedule schedule) {
    Plan *plan = NEW(arena, Plan);
    *plan = (Plan){checks->op, checks, .needs = needs_of(checks->op, schedule.kernels)};
    for (int i = 0; i <= schedule.controls.count; i++) {
        const Control *control = i < schedule.controls.count ? &schedule.controls.items[i] : NULL;
        while (plan->kernels.count < (control ? control->place : schedule.kernels.count))
            plan_kernel(arena, plan, schedule.kernels.items[plan->kernels.count]);
        if (!control) break;
        ControlPlan own = {control,
                           plan_control(&(Builder){arena, checks, .steps = &plan->steps}, control)};
        APPEND(arena, plan->controls, own);
    }
    return plan;
}
