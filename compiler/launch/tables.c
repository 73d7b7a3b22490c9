/* Histograms and tables: the sinks whose cell is known only when a value is fed. */
#include "launch/sinks.h"

#include "launch/arguments.h"
#include "launch/patches.h"
#include "schedule/sinks.h"

enum { PARTIALS_BYTES = 8 << 20 };

/* How many groups leave partial tables; 0 if they add into the result. */
static const Formula *partial_depth(Builder *builder, const Sink *sink, const SinkPlan *plan) {
    Arena *arena = builder->arena;
    const Layout *layouts = builder->kernel->pass->layouts;
    if (!leaves_partials(builder->kernel)) return NULL;
    const Formula *leaves = formula(arena, "($cpu ? %d : %d) && !%f && $groups * %f <= %d",
                                    layouts[FAMILY_CPU].merge == MERGE_PARTIALS,
                                    layouts[FAMILY_GPU].merge == MERGE_PARTIALS, plan->form,
                                    plan->cells, PARTIALS_BYTES / type_size(sink->value));
    if (sink->kind == SINK_HISTOGRAM && sink->value.scalar == SCALAR_U32)
        leaves = formula(arena, "%f && $points < (1 << 32) / %l", leaves, sink->reduction->feeds);
    return let(builder, own_name(builder, sink->label, "depth"), "%f ? $groups : 0", leaves);
}

/* Whether one kernel can do without clearing the result first; see table/histogram_result.cl. It
 * needs one cell for each bin, at most 255 groups, and counts below 2^24. */
static const Formula *counts_arrivals(Builder *builder, const Sink *sink, const SinkPlan *plan) {
    Arena *arena = builder->arena;
    const char *label = sink->label;
    const Binning *binning = sink->array->binning;
    if (sink->kind != SINK_HISTOGRAM || sink->array->role == ROLE_INOUT ||
        (counts_bytes(sink) && (binning->by_edges || binning->closed)))
        return NULL;
    const Formula *once =
        formula(arena, "!%f && $groups && $groups < 256 && $points < (1 << 24) / %l", plan->form,
                sink->reduction->feeds);
    if (plan->depth) once = formula(arena, "%f && !%f", once, plan->depth);
    if (counts_bytes(sink))
        once = formula(arena, "%f && $%scomplete && $%sbins == 256 && $%swidth == 256", once, label,
                       label, label);
    return let(builder, own_name(builder, label, "once"), "%f", once);
}

/* Patches store their cells straight into the result. */
static const Formula *dense_cells(const Builder *builder, const SinkPlan *plan) {
    return may_take_patches(builder->arena, builder->kernel)
               ? formula(builder->arena, "$BY_PATCHES ? 0 : %f", plan->cells)
               : plan->cells;
}

static const char *bind_table_result(Builder *builder, const Sink *sink, const SinkPlan *plan) {
    const Array *array = sink->array;
    const char *start = pass_start(builder, array),
               *shape = pass_numbers(builder, sink->label, "shape",
                                     four(builder, array_fields(builder, array, "shape"), 1)),
               *strides = pass_numbers(builder, sink->label, "strides",
                                       four(builder, array_fields(builder, array, "pitch"), 0));
    return format(
        builder->arena, "%s, %s, %s, %s", start, shape, strides,
        pass_scratch(builder, sink->label, "dense", "SELF_Cell",
                     list_of(builder, "%f * %d", dense_cells(builder, plan), cell_bytes(sink))));
}

static void count_side_groups(const Builder *builder, const Sink *sink, SinkPlan *plan) {
    Arena *arena = builder->arena;
    const Formula *groups =
        formula(arena, "cover(%f, $cpu ? 65536 : $GROUP)", dense_cells(builder, plan));
    if (sink->kind == SINK_TABLE) {
        plan->prepare_groups = plan->merge_groups = groups;
        return;
    }
    if (is_prepared(sink))
        plan->prepare_groups =
            formula(arena, "%f ? 0 : cover($%sbins, $cpu ? 65536 : $GROUP)",
                    plan->once ? plan->once : number_formula(arena, 0), sink->label);
    if (plan->depth) plan->merge_groups = formula(arena, "%f ? %f : 0", plan->depth, groups);
}

void bind_table(Builder *builder, const Sink *sink, SinkPlan *plan) {
    Arena *arena = builder->arena;
    const char *label = sink->label;
    bool histogram = sink->kind == SINK_HISTOGRAM;
    const Formula *zero = number_formula(arena, 0),
                  *depth = plan->depth = partial_depth(builder, sink, plan);
    const char *result =
        histogram ? format(arena, "%s, %s, %ssizes.z", pass_view(builder, sink->array, false),
                           plan->binning.initializer, label)
                  : bind_table_result(builder, sink, plan);
    const char *sizes =
        pass_numbers(builder, label, "sizes",
                     list_of(builder, histogram ? "%f, %f, $%sbins, 0" : "%f, %f, 0, 0",
                             plan->cells, depth ? depth : zero, label));
    const char *partials = depth
                               ? format(arena, "%s.y, %s", sizes,
                                        pass_scratch(builder, label, "partials", "SELF_Amount",
                                                     list_of(builder, "%f * %f * %d", depth,
                                                             plan->cells, type_size(sink->value))))
                               : "0, 0";
    if (histogram && sink->array->element.scalar == SCALAR_U32)
        define(builder, own_name(builder, label, "may_fill"),
               sink->array->role == ROLE_INOUT || sink->value.scalar == SCALAR_U64
                   ? "1"
                   : "$points >= (1 << 32) / %l",
               sink->reduction->feeds);
    plan->once = counts_arrivals(builder, sink, plan);
    if (plan->once)
        partials =
            format(arena, "%s, %s", partials,
                   pass_scratch(builder, label, "arrivals", "u32",
                                list_of(builder, "%f * %f * 4, 1", plan->once, plan->cells)));
    if (sink->slab)
        pass_numbers(builder, "slabs", "", list_of(builder, "%f, $layer, $slab, 0", plan->room));
    plan->initializer = format(arena, "{%s, %s.x, %s}", result, sizes, partials);
    count_side_groups(builder, sink, plan);
}
