/* Writes the formulas that cut the grid for each traversal: how many groups, and who takes what. */
#include "plan/planner.h"

enum {
    GPU_ITEMS_PER_UNIT = 1024, /* that fit at once, with up to 64 registers each */
    GPU_GRAIN = 1 << 14, /* points: fewer do not pay for another group's start and finish */
    MOST_GROUPS = 1 << 22,
    MOST_SCAN_LEVELS = 128,
    CPU_GRAIN = 1 << 17, /* of cost: less is not worth another thread */
};

static int sweep_index(const Planner *planner, const Sweep *sweep) {
    return (int)(sweep - planner->sweeps.items);
}

static const char *name_in(Planner *planner, const Sweep *sweep, const char *word) {
    return sweep_name(planner, sweep_index(planner, sweep), word);
}

/* A point may take any time if its loops are not unrolled. */
static const char *by_length(Planner *planner, const char *known, const char *unknown) {
    return planner->measure.has_open_loops ? unknown : when_fixed(planner, known, unknown);
}

/* Enough groups to fill the device once: more would only add to what is merged at the end. */
static const char *resident_groups(Planner *planner, Family family, const Sweep *sweep) {
    int64_t fixed = planner->pass->layouts[family].groups;
    if (fixed) return number(planner, fixed < 1 << 16 ? fixed : 1 << 16);
    if (family == FAMILY_CPU)
        return by_length(planner,
                         format(planner->arena, "min($units * %d, cover($points, %lld))",
                                has_sink(planner->plan, TABLE_SINKS) ? 2 : 4,
                                (long long)CPU_GRAIN / (planner->measure.cost + 1) + 1),
                         "$units * 16");
    if (!planner->plan->sinks.count) return number(planner, MOST_GROUPS);
    /* Chunks and panels outnumber the places, so that the device evens them out. */
    if (!has_sink(planner->plan, TABLE_SINKS) && sweep->traversal != TRAVERSAL_TILES)
        return format(planner->arena, "$units * min(%d / $GROUP, 32)",
                      GPU_ITEMS_PER_UNIT * (sweep->traversal == TRAVERSAL_CHUNKS          ? 8
                                            : has_sink(planner->plan, 1U << SINK_COLUMNS) ? 1
                                                                                          : 4));
    return format(planner->arena, "$units * min(min(%d / $GROUP, 32), cover($points, $units * %s))",
                  GPU_ITEMS_PER_UNIT, by_length(planner, number(planner, GPU_GRAIN), "1"));
}

/* A group counts in 32 bits, so for 64-bit results no group may see 2^32 feeds. */
static const char *group_limit(Planner *planner, const Sweep *sweep) {
    const char *limit = by_family(planner, resident_groups(planner, FAMILY_GPU, sweep),
                                  resident_groups(planner, FAMILY_CPU, sweep));
    /* The data may keep one slice's groups busier than the others. Many short ones even that out.
     */
    if (sweep->sliced)
        limit = format(planner->arena, "max(max(%s / max($%sslices, 1), 1), %s)", limit,
                       sweep->sliced->instance.label,
                       planner->pass->layouts[FAMILY_GPU].groups
                           ? "1"
                           : "!$cpu * min($points >> 18, $units * 16)");
    for (int i = 0; i < planner->plan->sinks.count; i++) {
        const Sink *sink = planner->plan->sinks.items[i];
        if (sink->kind == SINK_HISTOGRAM && sink->array->element.scalar == SCALAR_U64 &&
            sink->value.scalar == SCALAR_U32)
            limit = format(planner->arena, "max(%s, cover($points, %lld))", limit,
                           (long long)((1 << 30) / sink->feeds));
    }
    return limit;
}

typedef struct Box {
    Strings low, high;
} Box;

/* Where no window needs a border; for a GPU's tiles, cut down to whole blocks. */
static Box inner_box(Planner *planner, const Sweep *sweep) {
    Arena *arena = planner->arena;
    Box box = {0};
    int rank = planner->pass->rank;
    for (int axis = 0; axis < rank; axis++) {
        const char *extent = planner->extents.items[axis], *low = NULL, *high = extent;
        inner_bounds(planner, axis, &low, &high);
        bool tiles = sweep->traversal == TRAVERSAL_TILES;
        const char *step = tiles && axis == rank - 1                        ? "$RUN"
                           : tiles && axis == rank - 2 && planner->rows > 1 ? "$ROWS"
                                                                            : NULL;
        if (step && axis == rank - 1)
            low =
                equal(low, "0")
                    ? "$cpu ? 0 : $head"
                    : format(arena, "$cpu ? %s : $head + cover(%s - $head, $RUN) * $RUN", low, low);
        else if (step && (planner->transposes || planner->plan->even))
            low = format(arena, "cover(%s, $ROWS) * $ROWS", low);
        if (!equal(low, "0"))
            low = let(planner, name_in(planner, sweep, format(arena, "low%d_", axis)),
                      "min(%s, %s)", low, extent);
        if (high != extent) high = format(arena, "max(%s, %s)", high, low);
        if (step || high != extent) {
            const char *name = name_in(planner, sweep, format(arena, "high%d_", axis));
            high = step
                       ? let(planner, name, "%s - !$cpu * ((%s - %s) %% %s)", high, high, low, step)
                       : let(planner, name, "%s", high);
        }
        APPEND(arena, box.low, low);
        APPEND(arena, box.high, high);
    }
    return box;
}

static const char *length_of(Planner *planner, Box box, int axis) {
    if (axis < 0) return "1";
    return equal(box.low.items[axis], "0")
               ? box.high.items[axis]
               : format(planner->arena, "(%s - %s)", box.high.items[axis], box.low.items[axis]);
}

typedef struct Cut {
    const char *values[4], *steps[3], *groups;
} Cut;

static const char *last_extent(const Planner *planner) {
    return planner->extents.count ? planner->extents.items[planner->extents.count - 1] : "1";
}

/* Then chunks of whole rows need no totals. */
static bool restarts_each_row(const Planner *planner) {
    return planner->pass->rank > 1 && has_sink(planner->plan, 1U << SINK_SCAN) &&
           !has_sink(planner->plan, 1U << SINK_LIST);
}

static Cut cut_chunks(Planner *planner, const Sweep *sweep, const char *limit,
                      const char *runs_in_step) {
    const char *columns = last_extent(planner);
    const char *runs = let(planner, name_in(planner, sweep, "runs"),
                           "$points / %s * cover(%s, $RUN)", columns, columns);
    const char *share =
        let(planner, name_in(planner, sweep, "share"), "cover(%s, %s * $GROUP * %s) * $GROUP * %s",
            runs, limit, runs_in_step, runs_in_step);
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

static Cut cut_tiles(Planner *planner, const Sweep *sweep, Box box, const char *limit) {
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
                         : planner->reads_far ? (planner->held_bytes ? "32" : "16")
                                              : "$GROUP";
    const char *side = name_in(planner, sweep, "side");
    if (fixed) let(planner, side, "%s > 1 ? min(%lld, $GROUP) : $GROUP", bands, (long long)fixed);
    else
        let(planner, side,
            "min($GROUP, max(min(power(2 * %s - 1), %s), cover($GROUP, max(%s, 1))))", across,
            widest, bands);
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

static Cut cut_panels(Planner *planner, const Sweep *sweep, const char *limit,
                      const char *runs_in_step) {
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
        let(planner, name_in(planner, sweep, "step"), "$GROUP / %s * %s", side, runs_in_step);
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
static Cut cut_rows(Planner *planner, const Sweep *sweep, const char *limit) {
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

/* Chunks: a scan's totals need only each chunk's last row, and nobody needs those of the last
 * chunk. */
static void follow_leader(Planner *planner, Sweep *sweep) {
    const Sweep *leader = &planner->sweeps.items[sweep->leader];
    const char *groups = name_in(planner, sweep, "groups");
    sweep->low = leader->low;
    sweep->high = leader->high;
    sweep->steps = leader->steps;
    sweep->cut = leader->cut;
    if (sweep->traversal == TRAVERSAL_PANELS) {
        let(planner, groups, "%s > 1 ? %s : 0", name_in(planner, leader, "levels"),
            name_in(planner, leader, "groups"));
        return;
    }
    sweep->cut =
        format(planner->arena, "$share, $runs, %d, 0", !has_sink(planner->plan, 1U << SINK_LIST));
    let(planner, groups, "%s",
        restarts_each_row(planner) ? "$share % $row ? $groups - 1 : 0" : "$groups - 1");
}

/* The main sweep has nothing to do if its only sink went to a sweep of slices. */
static const char *guarded_groups(Planner *planner, const Sweep *sweep, const char *groups) {
    const PassPlan *plan = planner->plan;
    if (sweep->sliced)
        return format(planner->arena, "%s * $%sslices", groups, sweep->sliced->instance.label);
    bool stores = false;
    for (int i = 0; i < planner->pass->streams.count; i++)
        stores |= planner->pass->streams.items[i]->stored;
    if (stores || plan->sinks.count != 1 || !plan->slices) return groups;
    return format(planner->arena, "$%sslices ? 0 : %s", plan->sinks.items[0]->instance.label,
                  groups);
}

void lay_out_sweep(Planner *planner, Sweep *sweep) {
    Arena *arena = planner->arena;
    const char *runs = affordable(planner, runs_for(planner, sweep), BLOCK_COST / 2);
    /* Work-items side by side should move whole cache lines, even in short rows. Only long ones
     * repay the registers of more than four runs. */
    if (sweep->traversal == TRAVERSAL_ROWS)
        runs = let(planner, name_in(planner, sweep, "along"),
                   "min(min(%s, %s < $RUN << 12 ? 4 : 8), power(max(%s / ($RUN * 4), 1)))", runs,
                   last_extent(planner), last_extent(planner));
    sweep->runs = by_family(planner, runs, "1");
    if (sweep->totals) {
        follow_leader(planner, sweep);
        return;
    }
    Box box = inner_box(planner, sweep);
    sweep->low = four(planner, box.low, "0");
    sweep->high = four(planner, box.high, "1");

    const char *limit =
        let(planner, name_in(planner, sweep, "limit"), "%s", group_limit(planner, sweep));
    bool by_rows = sweep->traversal == TRAVERSAL_ROWS;
    Cut cpu = by_rows ? cut_rows(planner, sweep, limit)
              : cpu_traversal(planner, sweep) == TRAVERSAL_PANELS
                  ? cut_panels(planner, sweep, limit, sweep->runs)
                  : cut_chunks(planner, sweep, limit, sweep->runs);
    Cut gpu = sweep->traversal == TRAVERSAL_TILES ? cut_tiles(planner, sweep, box, limit) : cpu;
    Strings values = {0}, steps = {0};
    for (int i = 0; i < 3; i++)
        APPEND(arena, steps, by_family(planner, gpu.steps[i], cpu.steps[i]));
    for (int i = 0; i < 4; i++)
        APPEND(arena, values, by_family(planner, gpu.values[i], cpu.values[i]));
    sweep->cut = join(arena, values, ", ");
    sweep->steps =
        format(arena, "%s, %s", join(arena, steps, ", "),
               sweep->sliced ? own_name(planner, sweep->sliced->instance.label, "slices") : "1");
    let(planner, name_in(planner, sweep, "groups"), "%s",
        guarded_groups(planner, sweep,
                       by_rows ? cpu.groups
                               : format(arena, "($points ? %s : 0)",
                                        by_family(planner, gpu.groups, cpu.groups))));
}
