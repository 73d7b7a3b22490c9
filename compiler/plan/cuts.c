/* Writes the formulas that cut the grid for each traversal: who takes what. */
#include "plan/cuts.h"

enum { MOST_SCAN_LEVELS = 128 };

static const char *length_of(Planner *planner, Box box, int axis) {
    if (axis < 0) return "1";
    return equal(box.low.items[axis], "0")
               ? box.high.items[axis]
               : format(planner->arena, "(%s - %s)", box.high.items[axis], box.low.items[axis]);
}

const char *last_extent(const Planner *planner) {
    return planner->extents.count ? planner->extents.items[planner->extents.count - 1] : "1";
}

bool restarts_each_row(const Planner *planner) {
    return planner->pass->rank > 1 && has_sink(planner->plan, 1U << SINK_SCAN) &&
           !has_sink(planner->plan, 1U << SINK_LIST);
}

Cut cut_chunks(Planner *planner, const Sweep *sweep, const char *limit) {
    const char *columns = last_extent(planner);
    const char *runs = let(planner, name_in(planner, sweep, "runs"),
                           "$points / %s * cover(%s, $RUN)", columns, columns);
    const char *share =
        let(planner, name_in(planner, sweep, "share"), "cover(%s, %s * $GROUP * %s) * $GROUP * %s",
            runs, limit, sweep->runs, sweep->runs);
    if (restarts_each_row(planner)) {
        const char *row =
            let(planner, name_in(planner, sweep, "row"), "max(cover(%s, $RUN), 1)", columns);
        let(planner, share, "%s < %s ? %s : cover(%s, %s) * %s", share, row, share, share, row,
            row);
    }
    return (Cut){{share, runs, "0", "0"},
                 {"0", "0", "0"},
                 format(planner->arena, "cover(%s, %s)", runs, share)};
}

Cut cut_tiles(Planner *planner, const Sweep *sweep, Box box, const char *limit) {
    Arena *arena = planner->arena;
    int rank = planner->pass->rank;
    Strings outer = {0};
    for (int axis = 0; axis < rank - 1; axis++) APPEND(arena, outer, length_of(planner, box, axis));
    const char *bands =
        let(planner, name_in(planner, sweep, "bands"), "%s / $ROWS", product(planner, outer));
    const char *across =
        let(planner, name_in(planner, sweep, "across"), "cover(%s - $head, $RUN * %s)",
            rank ? box.high.items[rank - 1] : "1", sweep->runs);
    /* Reads that wander, or share rows, hit the cache more often from a squarer group. */
    int64_t fixed = planner->pass->layouts[FAMILY_GPU].group_columns;
    const char *widest = planner->transposes  ? "($RUN == 1 ? 64 : 32 / min($RUN, 4))"
                         : planner->reads_far ? (planner->held_bytes ? "32"
                                                 : planner->crosses  ? "4"
                                                                     : "16")
                                              : "$GROUP";
    const char *side = name_in(planner, sweep, "side"),
               *shared = is_banded(sweep) ? format(arena, "%s / max($banded * $%sslices, 1)", bands,
                                                   sweep->sliced->instance.label)
                                          : bands;
    if (fixed) let(planner, side, "%s > 1 ? min(%lld, $GROUP) : $GROUP", bands, (long long)fixed);
    else
        let(planner, side,
            "min($GROUP, max(min(power(2 * %s - 1), %s), cover($GROUP, max(%s, 1))))", across,
            widest, shared);
    const char *tiles =
        let(planner, name_in(planner, sweep, "tiles"), "cover(%s, %s)", across, side);
    const char *rim = let(planner, name_in(planner, sweep, "rim"), "$points - %s * $ROWS * %s",
                          bands, length_of(planner, box, rank - 1));

    if (sweep == planner->sweeps.items && rank) define_skews(planner, box.low.items[0]);
    return (Cut){
        {side, "$head", rim, tiles},
        {bands, format(arena, "cover(1 << 20, %s)", side), format(arena, "$GROUP / %s", side)},
        format(arena, "min(%s, max(%s * cover(%s, $GROUP / %s), cover(%s, $GROUP)))", limit, tiles,
               bands, side, rim)};
}

Cut cut_panels(Planner *planner, const Sweep *sweep, const char *limit) {
    Arena *arena = planner->arena;
    int outer = planner->pass->rank - 1;
    Strings stacks = {0}, rows = {0}, steps = {0};
    for (int i = 0; i < outer; i++) {
        if (i < sweep->stack_axes) APPEND(arena, stacks, planner->bounds[sweep->order[i]]);
        else APPEND(arena, rows, planner->bounds[sweep->order[i]]);
    }
    for (int axis = outer - 3; axis < outer; axis++) {
        Strings faster = {0};
        for (int i = outer - 1; axis >= 0 && sweep->order[i] != axis; i--)
            APPEND(arena, faster, planner->bounds[sweep->order[i]]);
        APPEND(arena, steps, product(planner, faster));
    }

    const char *stack =
        let(planner, name_in(planner, sweep, "stack"), "%s", product(planner, rows));
    const char *side =
        let(planner, name_in(planner, sweep, "side"), "%s",
            sweep->scans ? "$GROUP"
                         : format(arena, "min($GROUP, power(2 * cover(%s, $RUN) - 1))",
                                  last_extent(planner)));
    const char *tiles = let(planner, name_in(planner, sweep, "tiles"), "cover(%s, %s * $RUN)",
                            last_extent(planner), side);
    const char *step =
        let(planner, name_in(planner, sweep, "step"), "$GROUP / %s * %s", side, sweep->runs);
    const char *wanted = format(arena, "%s / (%s * %s)", limit, tiles, product(planner, stacks));
    /* Each panel of a scan adds up the totals of those above it, and a single one needs none. */
    if (sweep->scans)
        wanted = format(arena, "min(%s, $cpu ? $units / (%s * %s) : %d)", wanted, tiles,
                        product(planner, stacks), MOST_SCAN_LEVELS);
    const char *height = let(planner, name_in(planner, sweep, "height"),
                             "cover(%s, max(%s, 1) * %s) * %s", stack, wanted, step, step);
    const char *levels =
        let(planner, name_in(planner, sweep, "levels"), "cover(%s, %s)", stack, height);
    const char *panels = let(planner, name_in(planner, sweep, "panels"), "%s * %s * %s", tiles,
                             levels, product(planner, stacks));
    return (Cut){{side, stack, height, panels},
                 {steps.items[0], steps.items[1], steps.items[2]},
                 format(arena, "min(%s, %s)", panels, limit)};
}

static bool only_folds_rows(const PassPlan *plan) { return !has_sink(plan, ~(1U << SINK_ROWS)); }

/* Rows are cut into pieces only if there are too few to fill the device. A chain makes do with
 * fewer, since pieces would part its phases. */
Cut cut_rows(Planner *planner, const Sweep *sweep, const char *limit) {
    Arena *arena = planner->arena;
    const char *columns = format(arena, "max(%s, 1)", last_extent(planner));
    const char *rows = product(planner, (Strings){planner->extents.items, planner->pass->rank - 1});
    const char *side =
        let(planner, name_in(planner, sweep, "side"),
            "min($GROUP, power(2 * cover(%s, $RUN * %s) - 1))", columns, sweep->runs);
    const char *bands =
        let(planner, name_in(planner, sweep, "bands"), "cover(%s, $GROUP / %s)", rows, side);
    const char *wanted = is_chain(planner->plan) ? format(arena, "%s >= $units ? 1 : cover(%s, %s)",
                                                          bands, limit, bands)
                                                 : format(arena, "cover(%s, %s)", limit, bands);
    const char *step = format(arena, "%s * $RUN * %s", side, sweep->runs);
    const char *length = let(planner, name_in(planner, sweep, "length"),
                             "cover(%s, max(%s, 1) * %s) * %s", columns, wanted, step, step);
    const char *tiles =
        let(planner, name_in(planner, sweep, "tiles"), "cover(%s, %s)", columns, length);
    const char *turns = let(planner, name_in(planner, sweep, "turns"), "%s * %s", bands, tiles);
    if (only_folds_rows(planner->plan) && !planner->pass->layouts[FAMILY_GPU].groups)
        limit = by_family(planner, number(planner, MOST_GROUPS), limit);
    const char *share =
        let(planner, name_in(planner, sweep, "share"), "cover(%s, max(%s, 1))", turns, limit);
    return (Cut){{tiles, length, share, "0"},
                 {rows, turns, "0"},
                 format(arena, "cover(%s, %s)", turns, share)};
}
