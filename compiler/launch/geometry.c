#include "launch/geometry.h"

#include "launch/alignment.h"
#include "launch/cells.h"
#include "launch/interior.h"
#include "launch/look_back.h"
#include "launch/patches.h"
#include "launch/specialize.h"
#include "schedule/blocks.h"
#include "schedule/sinks.h"

enum {
    GPU_ITEMS_PER_UNIT = 1024, /* that fit at once, with up to 64 registers each */
    GPU_GRAIN = 64, /* points for a work-item: fewer do not pay for a group's start and finish */
    CPU_GRAIN = 1 << 17, /* of cost: less is not worth another thread */
};

/* A point may take any time if its loops are not unrolled. */
static const Formula *by_length(const Builder *builder, const Formula *known, const char *unknown) {
    const Formula *open = formula(builder->arena, "%s", unknown);
    return builder->kernel->measure.has_open_loops ? open : if_specialized(builder, known, open);
}

static const Formula *cpu_groups(const Builder *builder) {
    const Kernel *kernel = builder->kernel;
    return by_length(builder,
                     formula(builder->arena, "min($units * %d, cover($points, %l))",
                             has_sink(kernel, TABLE_SINKS) ? 2 : 4,
                             CPU_GRAIN / (kernel->measure.cost + 1) + 1),
                     "$units * 16");
}

/* A guess at the points of a ragged grid. Its chunks differ much in how long they take, which many
 * of them even out. */
static const Formula *longest_row(const Builder *builder) {
    const Facts *facts = builder->kernel->facts;
    const Formula *longest = number_formula(builder->arena, 0);
    for (int i = 0; i < facts->arrays.count; i++)
        if (facts->arrays.items[i]->rank)
            longest = larger(builder->arena, longest,
                             formula(builder->arena, "%s.shape%d", facts->arrays.items[i]->name,
                                     facts->arrays.items[i]->rank - 1));
    return longest;
}

/* Enough groups to fill the device once: more would only add to what is merged at the end. */
static const Formula *gpu_groups(const Builder *builder, const Sweep *sweep) {
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    Traversal traversal = sweep->traversals[FAMILY_GPU];
    if (!kernel->sinks.count && traversal != TRAVERSAL_RAGGED)
        return number_formula(arena, MOST_GROUPS);
    if (has_small_ragged_groups(kernel))
        return formula(arena, "min(max(%f >> 13, $units * 32), $units * 256)",
                       longest_row(builder));
    /* Chunks and panels outnumber the places, so that the device evens them out. But a panel that
     * leaves a value for each column costs memory traffic, and takes twice the registers. */
    if (!has_sink(kernel, TABLE_SINKS) && traversal != TRAVERSAL_TILES) {
        int items = traversal == TRAVERSAL_CHUNKS          ? GPU_ITEMS_PER_UNIT * 8
                    : sweep->scans                         ? GPU_ITEMS_PER_UNIT
                    : has_sink(kernel, 1U << SINK_COLUMNS) ? GPU_ITEMS_PER_UNIT / 2
                                                           : GPU_ITEMS_PER_UNIT * 4;
        return formula(arena, "$units * min(cover(%d, $GROUP), 32)", items);
    }
    /* Each group ends by spilling into shared cells, so beyond eight to a unit they need more work.
     */
    const Formula *wanted =
        formula(arena, "cover($points, $units * %f)",
                by_length(builder, formula(arena, "$GROUP * %d", GPU_GRAIN), "1"));
    return formula(arena, "$units * min(min(%d / $GROUP, 32), max(min(%f, 8), %f / 4))",
                   GPU_ITEMS_PER_UNIT, wanted, wanted);
}

static const Formula *resident_groups(const Builder *builder, Family family, const Sweep *sweep) {
    int64_t given = builder->kernel->pass->layouts[family].groups;
    if (given) return number_formula(builder->arena, given < 1 << 16 ? given : 1 << 16);
    return family == FAMILY_CPU ? cpu_groups(builder) : gpu_groups(builder, sweep);
}

/* The data may keep one slice's groups busier than the others. Many short ones even that out. A
 * CPU's traversals rely on one group for each slice that goes by slabs. */
static const Formula *groups_for_slice(const Builder *builder, const Sink *sink,
                                       const Formula *all) {
    Arena *arena = builder->arena;
    const Formula *slices = formula(arena, "max($%sslices, 1)", sink->label);
    const Formula *each = formula(arena, "max(max(%f / %f, 1), %s)", all, slices,
                                  builder->kernel->pass->layouts[FAMILY_GPU].groups
                                      ? "1"
                                      : "!$cpu * min($points >> 18, $units * 16)");
    if (!sink->slab) return each;
    return formula(arena, "$by_slabs ? ($cpu ? 1 : max(%f / %f, $points / (%f * %d) + 1)) : %f",
                   all, slices, slices, 2 * SLICE_POINTS, each);
}

/* A group counts in 32 bits, so no group may see 2^32 feeds. */
static const Formula *group_limit(const Builder *builder, const Sweep *sweep) {
    const Formula *limit = by_family(builder->arena, resident_groups(builder, FAMILY_GPU, sweep),
                                     resident_groups(builder, FAMILY_CPU, sweep));
    if (sweep->sliced) limit = groups_for_slice(builder, sweep->sliced, limit);
    for (int i = 0; i < builder->kernel->sinks.count; i++) {
        const Sink *sink = builder->kernel->sinks.items[i];
        /* Units differ in how fast their atomics go, which more groups even out. */
        if (sink->kind == SINK_TABLE && is_compensated(sink) && builder->kernel->sinks.count == 1 &&
            !sweep->sliced && !has_layout(builder->kernel->pass))
            limit = formula(builder->arena,
                            "%f && $%sform == 2 ? max(%f, min($units * 16, $points >> 14)) : %f",
                            adds_floats(builder), sink->label, limit, limit);
        if (sink->kind == SINK_HISTOGRAM && sink->value.scalar == SCALAR_U32 &&
            (!sweep->sliced || sweep->sliced == sink))
            limit = formula(builder->arena, "max(%f, cover($points, %l))", limit,
                            (1 << 30) / sink->reduction->feeds);
    }
    return limit;
}

/* Chunks: a scan's totals need only each chunk's last row, and nobody needs those of the last
 * chunk. */
static Geometry follow_leader(const Cutter *cutter, Geometry geometry) {
    Builder *builder = cutter->builder;
    const char *name = name_in(cutter, "groups");
    geometry.runs = cutter->runs;
    if (cutter->sweep->traversals[FAMILY_GPU] == TRAVERSAL_PANELS) {
        geometry.groups =
            let(builder, name, "%s > 1 ? %f : 0",
                sweep_name(builder, cutter->sweep->leader, "levels"), geometry.groups);
        return geometry;
    }
    if (cutter->sweep->traversals[FAMILY_GPU] == TRAVERSAL_CHUNKS)
        geometry.cut =
            list_of(builder, "$share, $runs, %d, 0", !has_sink(builder->kernel, 1U << SINK_LIST));
    geometry.groups = let(builder, name,
                          restarts_each_row(builder->kernel) ? "$share %% $row ? $groups - 1 : 0"
                          : may_look_back(builder->kernel)   ? "$LOOKS_BACK ? $takers : $groups - 1"
                                                             : "$groups - 1");
    return geometry;
}

/* The main sweep has nothing to do if its only sink went to a sweep of slices. */
static const Formula *guarded_groups(const Builder *builder, const Sweep *sweep,
                                     const Formula *groups) {
    const Kernel *kernel = builder->kernel;
    if (sweep->sliced)
        return formula(builder->arena, "%f * $%sslices", groups, sweep->sliced->label);
    const Sink *only = kernel->sinks.count == 1 ? kernel->sinks.items[0] : NULL;
    if (!only || !is_table(only) || !only->other_sweep ||
        kernel->facts->written != set_of(only->array))
        return groups;
    return formula(builder->arena, "$%sslices ? 0 : %f", only->label, groups);
}

static const Formula *runs_in_step(const Cutter *cutter) {
    Builder *builder = cutter->builder;
    const Formula *runs = affordable(builder, cutter->sweep->runs, BLOCK_COST / 2);
    /* Work-items side by side should move whole cache lines, even in short rows. Only long ones
     * repay the registers of more than four runs. */
    if (cutter->sweep->traversals[FAMILY_GPU] == TRAVERSAL_ROWS)
        runs = let(builder, name_in(cutter, "along"),
                   "min(min(%f, %f < $RUN << 12 ? 4 : 8), power(max(%f / ($RUN * 4), 1)))", runs,
                   last_extent(builder), last_extent(builder));
    if (builder->kernel->block.rolls && !has_given_block(builder->kernel))
        runs = formula(builder->arena, "$ROWS > 1 ? 1 : 4");
    if (cutter->sweep->traversals[FAMILY_GPU] == TRAVERSAL_TILES &&
        may_shorten_runs(builder->kernel) && builder->kernel->block.rows == 1)
        runs = formula(builder->arena, "min(%f * max(%d / $RUN, 1), 8)", runs,
                       builder->kernel->block.run);
    if (may_look_back(builder->kernel))
        runs = formula(builder->arena, "$LOOKS_BACK ? $batch_runs : %f", runs);
    if (cutter->sweep == builder->kernel->sweeps.items &&
        may_take_patches(builder->arena, builder->kernel))
        runs = formula(builder->arena, "$BY_PATCHES ? min(%f, 4) : %f", runs, runs);
    return formula(builder->arena, "$cpu ? 1 : %f", runs);
}

/* Runs side by side would leave less than a warp to read each stretch of a short row. */
static const Formula *runs_downward(const Cutter *cutter) {
    Builder *builder = cutter->builder;
    const Kernel *kernel = builder->kernel;
    if (cutter->sweep->traversals[FAMILY_GPU] != TRAVERSAL_TILES || kernel->pass->rank < 2 ||
        (kernel->block.rows > 1 && !kernel->block.rolls) || has_given_block(kernel))
        return NULL;
    return let(builder, name_in(cutter, "downward"),
               "%f > 1 && %f < 32 * $RUN * %f && %f < $points", cutter->runs, last_extent(builder),
               cutter->runs, last_extent(builder));
}

/* Defines whether each group takes its rows in one step of whole runs, which then stay in
 * registers. Returns the runs of a step. */
static const Formula *hold_rows(const Cutter *cutter, Box box) {
    Builder *builder = cutter->builder;
    const Kernel *kernel = builder->kernel;
    if (!may_hold_rows(kernel)) return cutter->runs;
    const Formula *runs =
        let(builder, "$row_runs", "cover(%f, $side * $RUN)", last_extent(builder));
    Formulas conditions = list_of(
        builder, "!$cpu, $tiles == 1, $share == 1, %f %% $RUN == 0, %f > 0, %f <= %d",
        last_extent(builder), runs, runs,
        kernel->sweeps.items[0].runs < HELD_RUNS / 2 ? kernel->sweeps.items[0].runs : HELD_RUNS);
    for (int axis = 0; axis < box.low.count; axis++)
        APPEND(builder->arena, conditions,
               formula(builder->arena, "%f - %f == %f", box.high.items[axis], box.low.items[axis],
                       builder->extents.items[axis]));
    builder->plan->held = define(builder, "$HELD", "%f", all_of(builder, conditions));
    return formula(builder->arena, "$HELD ? %f : %f", runs, cutter->runs);
}

/* See `quotient` in common/prelude.cl. */
static Formulas inverses_of(const Builder *builder, Formulas divisors) {
    Formulas inverses = {0};
    for (int i = 0; i < divisors.count; i++)
        APPEND(builder->arena, inverses,
               formula(builder->arena, "$cpu ? 0 : (1 << 62) / max(%f, 1) + 1", divisors.items[i]));
    return four(builder, inverses, 0);
}

static Formulas for_families(Arena *arena, Formulas gpu, Formulas cpu) {
    Formulas both = {0};
    for (int i = 0; i < gpu.count; i++)
        APPEND(arena, both, by_family(arena, gpu.items[i], cpu.items[i]));
    return both;
}

Geometry lay_out_sweep(Builder *builder, int index, const Geometry *earlier) {
    Arena *arena = builder->arena;
    const Sweep *sweep = &builder->kernel->sweeps.items[index];
    Cutter cutter = {.builder = builder, sweep};
    cutter.runs = runs_in_step(&cutter);
    if (sweep->totals) return follow_leader(&cutter, earlier[sweep->leader]);
    cutter.downward = runs_downward(&cutter);
    Box box = interior_box(&cutter);
    cutter.limit = let(builder, name_in(&cutter, "limit"), "%f", group_limit(builder, sweep));
    Traversal traversal = sweep->traversals[FAMILY_CPU];
    bool tiles = sweep->traversals[FAMILY_GPU] == TRAVERSAL_TILES;
    Cut cpu = traversal == TRAVERSAL_ROWS     ? cut_rows(&cutter)
              : traversal == TRAVERSAL_RAGGED ? cut_ragged(&cutter)
              : traversal == TRAVERSAL_PANELS ? cut_panels(&cutter)
                                              : cut_chunks(&cutter);
    if (traversal == TRAVERSAL_ROWS) cutter.runs = hold_rows(&cutter, box);
    Cut gpu = tiles ? cut_tiles(&cutter, box) : cpu;
    if (tiles && !index && box.low.count) define_skews(builder, box.low.items[0]);
    Cut cut = {for_families(arena, gpu.values, cpu.values),
               for_families(arena, gpu.steps, cpu.steps),
               traversal == TRAVERSAL_ROWS
                   ? cpu.groups
                   : formula(arena, "$points ? %f : 0", by_family(arena, gpu.groups, cpu.groups)),
               gpu.divisors};
    const Formula *walk =
        formula(arena, "$cpu ? %d : %d", traversal, sweep->traversals[FAMILY_GPU]);
    if (!index && may_take_patches(arena, builder->kernel)) {
        cut = cut_patches(&cutter, cut);
        walk = formula(arena, "$BY_PATCHES ? %d : %f", PATCHES_TRAVERSAL, walk);
    }
    if (may_look_back(builder->kernel)) cut.groups = look_back_groups(&cutter, cut.groups);
    Geometry geometry = {
        cutter.runs,
        let(builder, name_in(&cutter, "groups"), "%f", guarded_groups(builder, sweep, cut.groups)),
        four(builder, box.low, 0),
        four(builder, box.high, 1),
        cut.values,
        cut.steps,
        walk,
        inverses_of(builder, cut.divisors),
        cutter.downward};
    APPEND(arena, geometry.steps,
           sweep->sliced ? formula(arena, "$%sslices", sweep->sliced->label)
                         : number_formula(arena, 1));
    return geometry;
}
