#include "launch/cells.h"

#include "launch/arguments.h"
#include "launch/binning.h"
#include "launch/patches.h"
#include "schedule/grouping.h"
#include "schedule/sinks.h"

enum {
    MAX_SLICES = 11, /* beyond this, reading again for each slice costs more than global atomics */
    MAX_FLOAT_SLICES = 2, /* the same, where the hardware adds floats */
    FLOAT_CACHE_CELLS = 1024, /* there, a cache need only catch the most crowded cells */
    GPU_TABLE_BYTES = 48 << 10,
    CPU_TABLE_BYTES = 1 << 20,
    GPU_COPIES = 32, /* one for each bank of local memory */
    GPU_COPIED_BYTES = (32 << 10) + GPU_COPIES * 64, /* with the spare cells */
    CPU_COPIED_BYTES = 34 << 10, /* copies should not cost occupancy, or leave the first cache */
};

static const Formula *result_cells(const Builder *builder, const Array *array) {
    return formula(builder->arena, "%f * %d",
                   product_of(builder->arena, array_fields(builder, array, "shape")),
                   array->element.lanes);
}

const Formula *adds_floats(const Builder *builder) {
    return formula(builder->arena, "!$cpu && $nvidia >= 6");
}

static int count_tables(const Kernel *kernel) {
    int tables = 0;
    for (int i = 0; i < kernel->sinks.count; i++) tables += is_table(kernel->sinks.items[i]);
    return tables;
}

/* Adding floats takes several atomics. A group that is small enough to give each work-item its own
 * copy needs none. */
const Formula *group_for_tables(const Builder *builder, const Formula *group) {
    const Kernel *kernel = builder->kernel;
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        if (sink->kind == SINK_TABLE && is_compensated(sink))
            return formula(builder->arena, "min(%f, %f <= %d ? %d : $group_limit)", group,
                           result_cells(builder, sink->array),
                           (GPU_COPIED_BYTES / GPU_COPIES - 64) / cell_bytes(sink) /
                               count_tables(kernel),
                           GPU_COPIES);
    }
    return group;
}

static const Formula *count_cells(Builder *builder, const Sink *sink) {
    const Array *array = sink->array;
    const char *name = own_name(builder, array->label, "cells");
    int lanes = array->fed.lanes;
    if (counts_bytes(sink))
        return let(builder, name, "$cpu ? %d : %d", 256 * lanes, lanes == 3 ? 1024 : 256 * lanes);
    const Formula *cells = let(builder, name, "%f", result_cells(builder, array));
    if (sink->kind == SINK_TABLE)
        step(builder, KSPEC_REQUIRE,
             format(builder->arena, "the table '%s' has {} cells, past the limit of 2^31",
                    array->name),
             "%f <= 1 << 31, %f", cells, cells);
    return cells;
}

/* Names `$slab`, `$layer` and `$layers`. Returns whether the launch goes by slabs, which needs a
 * layer of at most `most` cells. */
static const Formula *measure_slabs(Builder *builder, const Sink *sink, const Formula *cells,
                                    const Formula *most) {
    const Formula *length = builder->bounds.items[0];
    let(builder, "$slab", "max(min(%f, %f), 1)", sink->slab, length);
    let(builder, "$layers", "cover(%f, $slab)", length);
    let(builder, "$layer", "max(%f / max(%s.shape0, 1), 1)", cells, sink->array->name);
    /* A CPU gives each slice to one thread, so few of them would leave it idle. */
    return let(builder, "$by_slabs",
               "%f > 0 && $layer <= %f && (!$cpu || $layers >= 8 * $units || %f > %f)", sink->slab,
               most, cells, most);
}

/* Two slices both visit a layer that they share, and a block that lies in the slabs of both. */
static const Formula *room_for_slabs(const Builder *builder) {
    return formula(builder->arena,
                   "power(2 * $layer * max(max(cover(%d, max($points / max($layers, 1), 1)), "
                   "power($layer) == $layer ? 1 : 4), cover(4 * $ROWS - 3, $slab)) - 1)",
                   SLICE_POINTS);
}

/* Tables share what the exchange leaves of local memory. */
void define_form(Builder *builder, const Sink *sink, SinkPlan *plan) {
    Arena *arena = builder->arena;
    const char *label = sink->label, *form = own_name(builder, label, "form");
    int size = cell_bytes(sink);
    const Formula *cells = plan->cells = count_cells(builder, sink);
    int tables = count_tables(builder->kernel);
    const Formula *bytes =
        let(builder, own_name(builder, label, "bytes"),
            "(min($local_memory, $cpu ? %d : %d) - $EXCHANGE - 64) / %d - 16", CPU_TABLE_BYTES,
            builder->kernel->pipeline ? tables * STRIP_TABLE_BYTES : GPU_TABLE_BYTES, tables);
    const Formula *fit = plan->fit = let(builder, own_name(builder, label, "fit"),
                                         "max(%f / %d - ($cpu ? 16 : 4), 2)", bytes, size);
    const Formula *most = formula(arena, "%f * %d", fit, MAX_SLICES),
                  *reread = is_compensated(sink)
                                ? formula(arena, "%f ? %f * %d : %f", adds_floats(builder), fit,
                                          MAX_FLOAT_SLICES, most)
                                : most,
                  *sliced =
                      formula(arena, sink->other_sweep ? "%f <= %f ? 1 : 2" : "2", cells, reread),
                  *wanted = formula(arena, "power(2 * max(%f, 16) - 1)", cells), *fed = cells;
    if (sink->slab) {
        plan->by_slabs = measure_slabs(builder, sink, cells, most);
        sliced = formula(arena, "$by_slabs ? 1 : %f", sliced);
        wanted = formula(arena, "%s && $by_slabs ? max(%f, 16) : %f", form, room_for_slabs(builder),
                         wanted);
        fed = formula(arena, "$by_slabs ? min(%f, $layers * $layer) : %f", cells, cells);
    }
    const Formula *chosen = formula(arena, "%f <= %f ? 0 : %f", cells, fit, sliced);
    if (may_take_patches(arena, builder->kernel)) {
        chosen = formula(arena, "$BY_PATCHES ? %d : %f", PATCHES_FORM, chosen);
        wanted = formula(arena, "$BY_PATCHES ? 1 : %f", wanted);
    }
    plan->form = define(builder, form, "%f", chosen);
    const Formula *cached = formula(arena, "%f / 2", fit);
    if (is_compensated(sink))
        cached = formula(arena, "%f ? min(%f, %d) : %f", adds_floats(builder), cached,
                         FLOAT_CACHE_CELLS, cached);
    plan->room = define(builder, own_name(builder, label, "room"), "%s == 2 ? %f : min(%f, %f)",
                        form, cached, fit, wanted);
    plan->copies =
        define(builder, own_name(builder, label, "copies"),
               "%s == 2 ? 1 : max(min($cpu ? 8 : %d, power(min(%f, $cpu ? %d : %d) / (%d * "
               "(%f + ($cpu ? 16 : 4))))), 1)",
               form, GPU_COPIES, bytes, CPU_COPIED_BYTES, GPU_COPIED_BYTES, size, plan->room);
    if (sink->other_sweep)
        plan->slices = let(builder, own_name(builder, label, "slices"),
                           "%s == 1 ? cover(%f, %f) : 0", form, fed, plan->room);
    if (sink->kind == SINK_HISTOGRAM) plan->binning = bind_binning(builder, sink->array->binning);
}
