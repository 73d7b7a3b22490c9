/* The sinks that fold the whole grid, or some of its axes, in a fixed order. */
#include "launch/sinks.h"

#include "launch/arguments.h"
#include "launch/cuts.h"
#include "schedule/sinks.h"

/* The result's axes in the order in which the sweep counts its cells. */
typedef struct Cells {
    Formulas shape, strides, folded_rows;
    const Formula *offset;
} Cells;

static Cells find_cells(const Builder *builder, const Sink *sink) {
    Arena *arena = builder->arena;
    const Array *array = sink->array;
    int rank = builder->bounds.count;
    Cells cells = {.offset = formula(arena, "%s.offset", array->name)};
    for (int i = 0; i < rank && sink->kind != SINK_WHOLE; i++) {
        int grid_axis = i < rank - 1 ? builder->kernel->sweeps.items[sink->sweep].order[i] : i,
            axis = 0;
        while (axis < array->rank && sink->pattern.grid_axis[axis] != grid_axis) axis++;
        if (axis < array->rank) {
            APPEND(arena, cells.shape, builder->bounds.items[grid_axis]);
            APPEND(arena, cells.strides, formula(arena, "%s.pitch%d", array->name, axis));
        } else if (i < rank - 1) {
            APPEND(arena, cells.folded_rows, builder->extents.items[grid_axis]);
        }
    }
    for (int axis = 0; axis < array->rank; axis++)
        if (sink->pattern.constant[axis])
            cells.offset = formula(arena, "%f + %l * %s.pitch%d", cells.offset,
                                   sink->pattern.constant[axis], array->name, axis);
    return cells;
}

/* The partial values of each cell. */
static const Formula *name_depth(Builder *builder, const Sink *sink, const Cells *cells) {
    const char *name = own_name(builder, sink->label, "depth");
    if (sink->kind == SINK_WHOLE)
        return let(builder, name,
                   may_look_back(builder->kernel) ? "$LOOKS_BACK ? $groups1 : $groups" : "$groups");
    if (sink->kind == SINK_ROWS)
        return let(builder, name, "%f * %s", product_of(builder->arena, cells->folded_rows),
                   sweep_name(builder, sink->sweep, "tiles"));
    define(builder, own_name(builder, sink->label, "abreast"), "%s == $GROUP",
           sweep_name(builder, sink->sweep, "side"));
    return let(builder, name, "$points ? %s : 0", sweep_name(builder, sink->sweep, "levels"));
}

/* The first members of the sink's Given. */
static const char *pass_cells(Builder *builder, const Sink *sink, const Cells *cells) {
    const char *label = sink->label, *data = pass_named(builder, sink->array->label, "data",
                                                        "global u8 *", sink->array->name);
    const char *offset =
                   pass_numbers(builder, label, "offset", list_of(builder, "%f", cells->offset)),
               *shape = "1, 0";
    if (cells->shape.count) {
        shape = pass_numbers(builder, label, "extents", four(builder, cells->shape, 1));
        shape = format(builder->arena, "%s, %s", shape,
                       pass_numbers(builder, label, "strides", four(builder, cells->strides, 0)));
    }
    return format(builder->arena, "%s + %s, %s", data, offset, shape);
}

/* Each group leaves two pieces; see fold/ragged_rows.cl. */
static void bind_ragged_rows(Builder *builder, const Sink *sink, SinkPlan *plan, const Cells *cells,
                             const Formula *count) {
    Arena *arena = builder->arena;
    const char *result = pass_cells(builder, sink, cells),
               *pieces = pass_scratch(builder, sink->label, "pieces", "SELF_Value",
                                      list_of(builder, "$groups * %d", 2 * piece_bytes(sink))),
               *merging = pass_numbers(builder, sink->label, "merging",
                                       list_of(builder, "%f, $groups, %f, 0", count,
                                               product_of(arena, cells->folded_rows)));
    plan->initializer = format(arena, "{%s, %s, %s}", result, pieces, merging);
    plan->prepare_groups = formula(arena, "cover(%f, $cpu ? 65536 : $GROUP)", count);
    plan->merge_groups = formula(arena, "cover($groups, $cpu ? 65536 : $GROUP)");
}

void bind_fold(Builder *builder, const Sink *sink, SinkPlan *plan) {
    Arena *arena = builder->arena;
    const char *label = sink->label;
    Cells cells = find_cells(builder, sink);
    const Formula *count =
        let(builder, own_name(builder, label, "cells"), "%f", product_of(arena, cells.shape));
    if (sink->kind == SINK_RAGGED_ROWS) {
        bind_ragged_rows(builder, sink, plan, &cells, count);
        return;
    }
    const Formula *depth = name_depth(builder, sink, &cells);
    /* Deep cells are shared among work-items; shallow ones are merged many at a time. */
    const Formula *together =
        let(builder, own_name(builder, label, "together"),
            "power(max($GROUP / cover(%f + 1, 8), min($GROUP, cover(%f, $units * 4))) + !%f)",
            depth, count, count);
    const char *result = pass_cells(builder, sink, &cells),
               *partials = pass_scratch(builder, label, "partials", "SELF_Value",
                                        list_of(builder, "%f > 1 ? %f * %f * %d : 0", depth, count,
                                                depth, partial_bytes(sink)));
    const Formula *distance = sink->kind == SINK_COLUMNS
                                  ? builder->bounds.items[builder->bounds.count - 1]
                                  : number_formula(arena, 1);
    const char *merging = pass_numbers(
        builder, label, "merging",
        list_of(builder, "%f, %f, %f, min(%f, power($GROUP))", count, depth, distance, together));
    plan->initializer = format(arena, "{%s, %s, %s}", result, partials, merging);
    plan->merge_groups = formula(arena, "%f != 1 ? cover(%f, %f) : 0", depth, count, together);
}
