/* Decides how the cells of a histogram or a table are kept in local memory. */
#include "plan/cells.h"

enum {
    SURELY_LOCAL_BYTES = 8192,
    MAX_SLICES = 11, /* beyond this, reading again for each slice costs more than global atomics */
    GPU_TABLE_BYTES = 48 << 10,
    CPU_TABLE_BYTES = 1 << 20,
    GPU_COPIES = 32, /* one for each bank of local memory */
    GPU_COPIED_BYTES = (32 << 10) + GPU_COPIES * 64, /* with the spare cells */
    CPU_COPIED_BYTES = 34 << 10, /* copies should not cost occupancy, or leave the first cache */
};

bool counts_bytes(const Sink *sink) {
    return sink->kind == SINK_HISTOGRAM && scalar_size(sink->array->fed.scalar) == 1;
}

Scalar amount_scalar(const Sink *sink) {
    if (sink->kind == SINK_HISTOGRAM) return sink->feeds > 1 << 10 ? SCALAR_U64 : SCALAR_U32;
    return promoted_scalar(sink->array->element.scalar);
}

bool is_compensated(const Sink *sink) {
    return is_float(sink->array->element) && sink->array->combine == OP_ADD;
}

int cell_bytes(const Sink *sink) {
    return scalar_size(amount_scalar(sink)) * (is_compensated(sink) ? 2 : 1);
}

bool may_be_sliced(const Sink *sink) {
    const Array *array = sink->array;
    if (counts_bytes(sink)) return false;
    for (int axis = 0; axis < array->rank; axis++)
        if (!is_constant(array->extents[axis])) return true;
    return element_count(array) > SURELY_LOCAL_BYTES / cell_bytes(sink) / array->element.lanes;
}

static const char *result_cells(Planner *planner, const Array *array) {
    Strings factors = {0};
    for (int axis = 0; axis < array->rank; axis++)
        APPEND(planner->arena, factors, format(planner->arena, "%s.shape%d", array->name, axis));
    return format(planner->arena, "%s * %d", product(planner, factors), array->element.lanes);
}

static int count_tables(const PassPlan *plan) {
    int tables = 0;
    for (int i = 0; i < plan->sinks.count; i++) tables += is_table(plan->sinks.items[i]);
    return tables;
}

/* Adding floats takes several atomics. A group that is small enough to give each work-item its own
 * copy needs none. */
const char *group_for_tables(Planner *planner, const char *group) {
    for (int i = 0; i < planner->plan->sinks.count; i++) {
        const Sink *sink = planner->plan->sinks.items[i];
        if (sink->kind == SINK_TABLE && is_compensated(sink))
            return format(planner->arena, "min(%s, %s <= %d ? %d : $group_limit)", group,
                          result_cells(planner, sink->array),
                          (GPU_COPIED_BYTES / GPU_COPIES - 64) / cell_bytes(sink) /
                              count_tables(planner->plan),
                          GPU_COPIES);
    }
    return group;
}

static const char *count_cells(Planner *planner, const Sink *sink) {
    const Array *array = sink->array;
    const char *name = own_name(planner, array->label, "cells");
    int lanes = array->fed.lanes;
    if (counts_bytes(sink))
        return let(planner, name, "%s",
                   by_family(planner, number(planner, lanes == 3 ? 1024 : 256 * lanes),
                             number(planner, 256 * (int64_t)lanes)));
    let(planner, name, "%s", result_cells(planner, array));
    if (sink->kind == SINK_TABLE)
        add_step(planner, KSPEC_REQUIRE,
                 format(planner->arena, "the table '%s' has {} cells, past the limit of 2^31",
                        array->name),
                 "%s <= 1 << 31, %s", name, name);
    return name;
}

/* Tables share what the exchange leaves of local memory. */
void define_form(Planner *planner, const Sink *sink) {
    const char *label = sink->instance.label, *cells = count_cells(planner, sink);
    int tables = count_tables(planner->plan), size = cell_bytes(sink);
    const char *bytes = let(planner, own_name(planner, label, "bytes"),
                            "(min($local_memory, $cpu ? %d : %d) - $EXCHANGE - 64) / %d - 16",
                            CPU_TABLE_BYTES, GPU_TABLE_BYTES, tables);
    const char *fit = let(planner, own_name(planner, label, "fit"),
                          "max(%s / %d - ($cpu ? 16 : 4), 2)", bytes, size);
    const char *form = own_name(planner, label, "form"), *room = own_name(planner, label, "room");
    const char *most = format(planner->arena, "%s * %d", fit, MAX_SLICES),
               *sliced = sink->other_sweep ? format(planner->arena, "%s <= %s ? 1 : 2", cells, most)
                                           : "2",
               *wanted = format(planner->arena, "power(2 * max(%s, 16) - 1)", cells), *fed = cells;
    if (sink->band) {
        const char *banded = measure_bands(planner, sink, cells, most);
        sliced = format(planner->arena, "%s || %s", banded, sliced);
        wanted = format(planner->arena, "%s && %s ? max(%s, 16) : %s", form, banded,
                        room_for_bands(planner), wanted);
        fed = format(planner->arena, "%s ? min(%s, $layers * $layer) : %s", banded, cells, cells);
    }
    add_step(planner, KSPEC_DEFINE, form, "%s <= %s ? 0 : %s", cells, fit, sliced);
    add_step(planner, KSPEC_DEFINE, room, "%s == 2 ? %s / 2 : min(%s, %s)", form, fit, fit, wanted);
    add_step(planner, KSPEC_DEFINE, own_name(planner, label, "copies"),
             "%s == 2 ? 1 : max(min($cpu ? 8 : %d, power(min(%s, $cpu ? %d : %d) / (%d * (%s + "
             "($cpu ? 16 : 4))))), 1)",
             form, GPU_COPIES, bytes, CPU_COPIED_BYTES, GPU_COPIED_BYTES, size, room);
    if (sink->other_sweep)
        let(planner, own_name(planner, label, "slices"), "%s == 1 ? cover(%s, %s) : 0", form, fed,
            room);
}
