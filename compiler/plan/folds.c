/* Plans the sinks that fold the whole grid, or some of its axes, in a fixed order. */
#include "plan/planner.h"

enum {
    BLOCK_FEEDS = 16
}; /* a float sum may add so many values of one point without compensation */

static int value_bytes(const Sink *sink) {
    Type fed = sink->array->fed;
    if (sink->array->reducer == REDUCER_POSITION)
        return (fed.lanes + 1) / 2 * 2 * scalar_size(promoted_scalar(fed.scalar)) + 8 * fed.lanes;
    return sink->kind == SINK_LIST ? 8 : type_size(fed);
}

int exchange_bytes(const Sink *sink, int run, int runs) {
    if (is_table(sink) || sink->kind == SINK_COLUMN_SCAN) return 0;
    int values = sink->kind == SINK_ROWS ? runs + 1 : is_ordered(sink) ? runs + 3 : 1;
    int bytes = values * value_bytes(sink),
        items = sink->kind == SINK_LIST ? (runs * run + 1) * type_size(sink->array->fed) : 0;
    return bytes > items ? bytes : items;
}

void describe_total(Planner *planner, Sink *sink, Type value) {
    const Array *array = sink->array;
    Instance *instance = &sink->instance;
    bool rounds = array->combine == OP_ADD && is_float(value),
         position = array->reducer == REDUCER_POSITION;
    sink->value = value;
    sink->value_name = position ? NULL : "Value";
    sink->identity = array->function
                         ? array->identity
                         : identity_node(planner->arena, array->combine, value, array->span);
    sink->serial = position || (rounds && sink->feeds > BLOCK_FEEDS);
    add_setting(planner, instance, "typedef %s SELF_Lane;", scalar_name(value.scalar));
    add_setting(planner, instance, "enum { SELF_LANES = %d, SELF_ROUNDS = %d, SELF_SERIAL = %d };",
                value.lanes, rounds, sink->serial);
    if (position) {
        add_setting(planner, instance, "#define SELF_RIVALS %s",
                    array->combine == OP_MIN ? "<=" : ">=");
        add_setting(planner, instance, "typedef %s SELF_Best;",
                    scalar_name(promoted_scalar(value.scalar)));
        add_skeletons(planner, &instance->skeletons, "fold/position");
    }
    add_skeletons(planner, &instance->skeletons,
                  !rounds                          ? "fold/exact_total"
                  : array->reducer == REDUCER_SCAN ? "order/running_sum"
                                                   : "fold/compensated_total");
}

void describe_tally(Planner *planner, Sink *sink, Type value) {
    describe_total(planner, sink, value);
    add_skeletons(planner, &sink->instance.skeletons,
                  sink->kind == SINK_COLUMNS ? "fold/across" : "fold/across fold/tally");
}

static void describe_fold(Planner *planner, Sink *sink) {
    Instance *instance = &sink->instance;
    describe_tally(planner, sink, sink->array->fed);
    if (sink->value_name) {
        add_setting(planner, instance, "enum { SELF_ACCUMULATES = %d };",
                    sink->array->role == ROLE_INOUT);
        add_skeletons(planner, &instance->skeletons, "fold/plain_value");
    }
    add_skeletons(planner, &instance->skeletons, "fold/partials");
    bool in_panels =
        sink->kind == SINK_ROWS && planner->sweeps.items[sink->sweep].traversal == TRAVERSAL_PANELS;
    add_skeletons(planner, &instance->skeletons,
                  sink->kind == SINK_WHOLE     ? "fold/whole"
                  : sink->kind == SINK_COLUMNS ? "fold/columns"
                  : in_panels                  ? "fold/panel_rows"
                                               : "fold/row");
    if (joins_feeds(sink)) add_skeletons(planner, &instance->skeletons, "fold/nested");
    sink->hooks = HOOK_START | HOOK_STEP | HOOK_MERGE |
                  (sink->kind == SINK_WHOLE ? HOOK_FINISH
                   : in_panels              ? 0
                                            : HOOK_TURN);
}

/* The result's axes in the order in which the sweep counts its cells. */
typedef struct Cells {
    Strings shape, strides, folded_rows;
    const char *offset;
} Cells;

static Cells find_cells(Planner *planner, const Sink *sink) {
    Arena *arena = planner->arena;
    const Array *array = sink->array;
    int rank = planner->pass->rank;
    Cells cells = {.offset = format(arena, "%s.offset", array->name)};
    for (int i = 0; i < rank && sink->kind != SINK_WHOLE; i++) {
        int grid_axis = i < rank - 1 ? planner->sweeps.items[sink->sweep].order[i] : i, axis = 0;
        while (axis < array->rank && sink->pattern.grid_axis[axis] != grid_axis) axis++;
        if (axis < array->rank) {
            APPEND(arena, cells.shape, planner->bounds[grid_axis]);
            APPEND(arena, cells.strides, format(arena, "%s.pitch%d", array->name, axis));
        } else if (i < rank - 1) {
            APPEND(arena, cells.folded_rows, planner->bounds[grid_axis]);
        }
    }
    for (int axis = 0; axis < array->rank; axis++)
        if (sink->pattern.constant[axis])
            cells.offset = format(arena, "%s + %lld * %s.pitch%d", cells.offset,
                                  (long long)sink->pattern.constant[axis], array->name, axis);
    return cells;
}

static void bind_fold(Planner *planner, Sink *sink, const char **prepare_groups,
                      const char **merge_groups) {
    Arena *arena = planner->arena;
    const char *label = sink->instance.label;
    Cells cells = find_cells(planner, sink);
    const char *count =
        let(planner, own_name(planner, label, "cells"), "%s", product(planner, cells.shape));
    const char *depth = own_name(planner, label, "depth");
    if (sink->kind == SINK_WHOLE) let(planner, depth, "$groups");
    else if (sink->kind == SINK_COLUMNS)
        let(planner, depth, "$points ? %s : 0", sweep_name(planner, sink->sweep, "levels"));
    else
        let(planner, depth, "%s * %s", product(planner, cells.folded_rows),
            sweep_name(planner, sink->sweep, "tiles"));
    if (sink->kind == SINK_COLUMNS)
        add_step(planner, KSPEC_DEFINE, own_name(planner, label, "abreast"), "%s == $GROUP",
                 sweep_name(planner, sink->sweep, "side"));
    /* Deep cells are shared among work-items; shallow ones are merged many at a time. */
    const char *together =
        let(planner, own_name(planner, label, "together"),
            "power(max($GROUP / cover(%s + 1, 8), min($GROUP, cover(%s, $units * 4))) + !%s)",
            depth, count, count);

    const char *data = sink->array->label;
    pass_buffer(planner, data, "data", "global u8 *", sink->array->name);
    const char *offset = pass_numbers(planner, label, "offset", false, cells.offset),
               *shape = "1, 0";
    if (cells.shape.count) {
        shape = pass_numbers(planner, label, "extents", true, four(planner, cells.shape, "1"));
        shape = format(
            arena, "%s, %s", shape,
            pass_numbers(planner, label, "strides", true, four(planner, cells.strides, "0")));
    }
    const char *partials = pass_scratch(
        planner, label, "partials", "SELF_Value",
        format(arena, "%s > 1 ? %s * %s * %d : 0", depth, count, depth, value_bytes(sink)));
    const char *distance =
        sink->kind == SINK_COLUMNS ? planner->bounds[planner->pass->rank - 1] : "1";
    const char *merging = pass_numbers(
        planner, label, "merging", true,
        format(arena, "%s, %s, %s, min(%s, power($GROUP))", count, depth, distance, together));
    sink->given =
        format(arena, "{%sdata + %s, %s, %s, %s}", data, offset, shape, partials, merging);
    *prepare_groups = NULL;
    *merge_groups = format(arena, "%s != 1 ? cover(%s, %s) : 0", depth, count, together);
}

const SinkPlanner *fold_planner(void) {
    static const SinkPlanner planner = {describe_fold, bind_fold};
    return &planner;
}
