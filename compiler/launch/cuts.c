#include "launch/cuts.h"

enum { MOST_SCAN_LEVELS = 128 };

const char *sweep_name(const Builder *builder, int sweep, const char *word) {
    return format(builder->arena, sweep ? "$%s%d" : "$%s", word, sweep);
}

const char *name_in(const Cutter *cutter, const char *word) {
    return sweep_name(cutter->builder, (int)(cutter->sweep - cutter->builder->kernel->sweeps.items),
                      word);
}

static const Formula *length_of(Arena *arena, Box box, int axis) {
    return axis < 0 ? number_formula(arena, 1)
                    : formula(arena, "%f - %f", box.high.items[axis], box.low.items[axis]);
}

/* The first axis is never divided by. */
static Formulas divisors_of(const Builder *builder, Formulas outer, const Formula *across) {
    Formulas divisors = {0};
    for (int axis = 1; axis < builder->extents.count - 1; axis++)
        APPEND(builder->arena, divisors, outer.items[axis]);
    APPEND(builder->arena, divisors, across);
    return divisors;
}

bool restarts_each_row(const Kernel *kernel) {
    return kernel->pass->rank > 1 && has_sink(kernel, 1U << SINK_SCAN) &&
           !has_sink(kernel, 1U << SINK_LIST);
}

Cut cut_chunks(const Cutter *cutter) {
    Builder *builder = cutter->builder;
    const Formula *columns = last_extent(builder);
    const Formula *runs =
        let(builder, name_in(cutter, "runs"), "$points / %f * cover(%f, $RUN)", columns, columns);
    const Formula *share =
        let(builder, name_in(cutter, "share"), "cover(%f, %f * $GROUP * %f) * $GROUP * %f", runs,
            cutter->limit, cutter->runs, cutter->runs);
    if (restarts_each_row(builder->kernel)) {
        const Formula *row =
            let(builder, name_in(cutter, "row"), "max(cover(%f, $RUN), 1)", columns);
        /* Rows that fill a GPU by themselves are not worth a second sweep. */
        share = let(builder, share->text,
                    "%f < %f && ($cpu || %f < 2 * $units * %f) ? %f : cover(%f, %f) * %f", share,
                    row, runs, row, share, share, row, row);
    }
    return (Cut){list_of(builder, "%f, %f, 0, 0", share, runs), list_of(builder, "0, 0, 0"),
                 formula(builder->arena, "cover(%f, %f)", runs, share),
                 divisors_of(builder, builder->extents,
                             formula(builder->arena, "cover(%f, $RUN)", columns))};
}

/* Only the device knows how many points there are. */
Cut cut_ragged(const Cutter *cutter) {
    return (Cut){list_of(cutter->builder, "%f, $ragged_rows, 0, 0", cutter->limit),
                 list_of(cutter->builder, "0, 0, 0"), .groups = cutter->limit};
}

/* Reads that wander, or share rows, hit the cache more often from a squarer group. */
static const char *widest_side(const Kernel *kernel) {
    if (has_transposes(kernel)) return "$RUN == 1 ? 64 : 32 / min($RUN, 4)";
    if (!kernel->locality.gathers || kernel->lanes == LANES_FROM_COLUMNS) return "$GROUP";
    return column_bytes(kernel) ? "32" : kernel->locality.crosses ? "4" : "16";
}

Cut cut_tiles(const Cutter *cutter, Box box) {
    Builder *builder = cutter->builder;
    Arena *arena = builder->arena;
    const Sink *sliced = cutter->sweep->sliced;
    int rank = builder->kernel->pass->rank;
    Formulas outer = {0};
    for (int axis = 0; axis < rank - 1; axis++) APPEND(arena, outer, length_of(arena, box, axis));
    const Formula *bands =
        let(builder, name_in(cutter, "bands"), "%f / $ROWS", product_of(arena, outer));
    const Formula *runs = cutter->runs,
                  *down = formula(arena, "$GROUP / %s", name_in(cutter, "side"));
    if (cutter->downward) {
        runs = formula(arena, "%f ? 1 : %f", cutter->downward, cutter->runs);
        down = formula(arena, "%f * (%f ? %f : 1)", down, cutter->downward, cutter->runs);
    }
    const Formula *across = let(builder, name_in(cutter, "across"), "cover(%f - $head, $RUN * %f)",
                                rank ? box.high.items[rank - 1] : number_formula(arena, 1), runs);
    int64_t given = builder->kernel->pass->layouts[FAMILY_GPU].group_columns;
    const Formula *shared =
        sliced && sliced->slab
            ? formula(arena, "%f / max($by_slabs * $%sslices, 1)", bands, sliced->label)
            : bands;
    const Formula *side = given ? let(builder, name_in(cutter, "side"),
                                      "%f > 1 ? min(%l, $GROUP) : $GROUP", bands, given)
                                : let(builder, name_in(cutter, "side"),
                                      "min($GROUP, max(min(%f, %s), cover($GROUP, max(%f, 1))))",
                                      across, widest_side(builder->kernel), shared);
    const Formula *tiles = let(builder, name_in(cutter, "tiles"), "cover(%f, %f)", across, side);
    const Formula *boundary = let(builder, name_in(cutter, "boundary"), "$points - %f * $ROWS * %f",
                                  bands, length_of(arena, box, rank - 1));
    if (rank > 1) outer.items[rank - 2] = formula(arena, "%f / $ROWS", outer.items[rank - 2]);
    return (Cut){list_of(builder, "%f, $head, %f, %f", side, boundary, tiles),
                 list_of(builder, "%f, cover(1 << 20, %f), $GROUP / %f", bands, side, side),
                 formula(arena, "min(%f, max(%f * cover(%f, %f), cover(%f, $GROUP)))",
                         cutter->limit, tiles, bands, down, boundary),
                 divisors_of(builder, outer, tiles)};
}

/* For each of the three outer axes, the rows that one step along it passes. */
static Formulas panel_steps(const Builder *builder, const Sweep *sweep) {
    int outer = builder->bounds.count - 1;
    Formulas steps = {0};
    for (int axis = outer - 3; axis < outer; axis++) {
        Formulas faster = {0};
        for (int i = outer - 1; axis >= 0 && sweep->order[i] != axis; i--)
            APPEND(builder->arena, faster, builder->bounds.items[sweep->order[i]]);
        APPEND(builder->arena, steps, product_of(builder->arena, faster));
    }
    return steps;
}

Cut cut_panels(const Cutter *cutter) {
    Builder *builder = cutter->builder;
    Arena *arena = builder->arena;
    const Sweep *sweep = cutter->sweep;
    Formulas parts[2] = {0};
    for (int i = 0; i < builder->bounds.count - 1; i++)
        APPEND(arena, parts[i >= sweep->stack_axes], builder->bounds.items[sweep->order[i]]);
    const Formula *stacks = product_of(arena, parts[0]), *columns = last_extent(builder);
    const Formula *stack =
        let(builder, name_in(cutter, "stack"), "%f", product_of(arena, parts[1]));
    const Formula *side =
        let(builder, name_in(cutter, "side"),
            sweep->scans ? "$GROUP" : "min($GROUP, power(2 * cover(%f, $RUN) - 1))", columns);
    const Formula *tiles =
        let(builder, name_in(cutter, "tiles"), "cover(%f, %f * $RUN)", columns, side);
    const Formula *rows =
        let(builder, name_in(cutter, "step"), "$GROUP / %f * %f", side, cutter->runs);
    const Formula *wanted = formula(arena, "%f / (%f * %f)", cutter->limit, tiles, stacks);
    /* Each panel of a scan adds up the totals of those above it, and a single one needs none. */
    if (sweep->scans)
        wanted = formula(arena, "min(%f, $cpu ? $units / (%f * %f) : %d)", wanted, tiles, stacks,
                         MOST_SCAN_LEVELS);
    const Formula *height = let(builder, name_in(cutter, "height"),
                                "cover(%f, max(%f, 1) * %f) * %f", stack, wanted, rows, rows);
    const Formula *levels = let(builder, name_in(cutter, "levels"), "cover(%f, %f)", stack, height);
    const Formula *panels =
        let(builder, name_in(cutter, "panels"), "%f * %f * %f", tiles, levels, stacks);
    return (Cut){list_of(builder, "%f, %f, %f, %f", side, stack, height, panels),
                 panel_steps(builder, sweep),
                 .groups = formula(arena, "min(%f, %f)", panels, cutter->limit)};
}

/* Rows are cut into pieces only if there are too few to fill the device. Fused rows make do with
 * fewer, since pieces would part their stages. */
Cut cut_rows(const Cutter *cutter) {
    Builder *builder = cutter->builder;
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    const Formula *limit = cutter->limit,
                  *columns = formula(arena, "max(%f, 1)", last_extent(builder)),
                  *rows =
                      product_of(arena, (Formulas){builder->extents.items, kernel->pass->rank - 1});
    const Formula *side =
        let(builder, name_in(cutter, "side"), "min($GROUP, power(2 * cover(%f, $RUN * %f) - 1))",
            columns, cutter->runs);
    const Formula *bands =
        let(builder, name_in(cutter, "bands"), "cover(%f, $GROUP / %f)", rows, side);
    const Formula *wanted = formula(arena, "cover(%f, %f)", limit, bands),
                  *stride = formula(arena, "%f * $RUN * %f", side, cutter->runs);
    if (fuses_rows(kernel)) wanted = formula(arena, "%f >= $units ? 1 : %f", bands, wanted);
    const Formula *length = let(builder, name_in(cutter, "length"),
                                "cover(%f, max(%f, 1) * %f) * %f", columns, wanted, stride, stride);
    const Formula *pieces =
        let(builder, name_in(cutter, "tiles"), "cover(%f, %f)", columns, length);
    const Formula *turns = let(builder, name_in(cutter, "turns"), "%f * %f", bands, pieces);
    if (fuses_rows(kernel)) builder->plan->pieces = pieces;
    if (!has_sink(kernel, ~(1U << SINK_ROWS)) && !kernel->pass->layouts[FAMILY_GPU].groups)
        limit = formula(arena, "$cpu ? %f : %d", limit, MOST_GROUPS);
    const Formula *share =
        let(builder, name_in(cutter, "share"), "cover(%f, max(%f, 1))", turns, limit);
    return (Cut){list_of(builder, "%f, %f, %f, 0", pieces, length, share),
                 list_of(builder, "%f, %f, 0", rows, turns),
                 formula(arena, "cover(%f, %f)", turns, share),
                 divisors_of(builder, builder->extents, pieces)};
}
