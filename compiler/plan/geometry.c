/* Writes the formulas that cut the grid for each traversal: how many groups, and who takes what. */
#include "plan/planner.h"

enum {
    GPU_ITEMS_PER_UNIT = 1024, /* that fit at once, with up to 64 registers each */
    GPU_GRAIN = 1 << 14, /* points: fewer do not pay for another group's start and finish */
    MOST_GROUPS = 1 << 22,
    CPU_GRAIN = 1 << 17, /* of cost: less is not worth another thread */
};

static int sweep_index(const Planner *planner, const Sweep *sweep) {
    return (int)(sweep - planner->sweeps.items);
}

static const char *name_in(Planner *planner, const Sweep *sweep, const char *word) {
    return sweep_name(planner, sweep_index(planner, sweep), word);
}

static bool holds_table(const Planner *planner) {
    for (int i = 0; i < planner->plan->sinks.count; i++)
        if (is_table(planner->plan->sinks.items[i])) return true;
    return false;
}

/* Enough groups to fill the device once: more would only add to what is merged at the end. */
static const char *resident_groups(Planner *planner, Family family, const Sweep *sweep) {
    Measure measure = planner->pass->measure;
    int64_t fixed = planner->pass->layouts[family].groups;
    if (fixed) return number(planner, fixed < 1 << 16 ? fixed : 1 << 16);
    if (family == FAMILY_CPU && measure.has_open_loops) return "$units * 16";
    if (family == FAMILY_CPU)
        return format(planner->arena, "min($units * %d, cover($points, %lld))",
                      holds_table(planner) ? 2 : 4, (long long)CPU_GRAIN / (measure.cost + 1) + 1);
    if (!planner->plan->sinks.count) return number(planner, MOST_GROUPS);
    /* Chunks and panels outnumber the places, so that the device evens them out. */
    if (!holds_table(planner) && sweep->traversal != TRAVERSAL_TILES)
        return format(planner->arena, "$units * min(%d / $GROUP, 32)",
                      GPU_ITEMS_PER_UNIT * (sweep->traversal == TRAVERSAL_PANELS ? 4 : 8));
    return format(planner->arena, "$units * min(min(%d / $GROUP, 16), cover($points, $units * %d))",
                  GPU_ITEMS_PER_UNIT, measure.has_open_loops ? 1 : GPU_GRAIN);
}

/* A group counts in 32 bits, so for 64-bit results no group may see 2^32 feeds. */
static const char *group_limit(Planner *planner, const Sweep *sweep) {
    const char *limit = by_family(planner, resident_groups(planner, FAMILY_GPU, sweep),
                                  resident_groups(planner, FAMILY_CPU, sweep));
    if (sweep->sliced)
        limit = format(planner->arena, "max(%s / max($%sslices, 1), 1)", limit,
                       sweep->sliced->instance.label);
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
        else if (step && planner->transposes) low = format(arena, "cover(%s, $ROWS) * $ROWS", low);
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
    const char *values[4], *groups;
} Cut;

static const char *last_extent(const Planner *planner) {
    return planner->extents.count ? planner->extents.items[planner->extents.count - 1] : "1";
}

static Cut cut_chunks(Planner *planner, const Sweep *sweep, const char *limit,
                      const char *runs_in_step) {
    const char *columns = last_extent(planner);
    const char *runs = let(planner, name_in(planner, sweep, "runs"),
                           "$points / %s * cover(%s, $RUN)", columns, columns);
    const char *share =
        let(planner, name_in(planner, sweep, "share"), "cover(%s, %s * $GROUP * %s) * $GROUP * %s",
            runs, limit, runs_in_step, runs_in_step);
    return (Cut){{share, runs, "0", "0"}, format(planner->arena, "cover(%s, %s)", runs, share)};
}

static Cut cut_tiles(Planner *planner, Sweep *sweep, Box box, const char *limit) {
    Arena *arena = planner->arena;
    int rank = planner->pass->rank;
    Strings outer = {0};
    for (int axis = 0; axis < rank - 1; axis++) APPEND(arena, outer, length_of(planner, box, axis));
    const char *bands =
        let(planner, name_in(planner, sweep, "bands"), "%s / $ROWS", product(planner, outer));
    const char *across =
        let(planner, name_in(planner, sweep, "across"), "cover(%s - $head, $RUN * %d)",
            rank ? box.high.items[rank - 1] : "1", planner->runs);
    /* Reads that wander, or share rows, hit the cache more often from a squarer group. */
    int64_t fixed = planner->pass->layouts[FAMILY_GPU].group_columns;
    const char *widest = planner->transposes  ? "32 / min($RUN, 4)"
                         : planner->reads_far ? "32"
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
    sweep->steps = format(arena, "%s, 0, 0", bands);
    return (Cut){{side, "$head", rim, tiles},
                 format(arena, "min(%s, max(%s * cover(%s, $GROUP / %s), cover(%s, $GROUP)))",
                        limit, tiles, bands, side, rim)};
}

static Cut cut_panels(Planner *planner, Sweep *sweep, const char *limit, const char *runs_in_step) {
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
    sweep->steps = join(arena, steps, ", ");
    const char *stack =
        let(planner, name_in(planner, sweep, "stack"), "%s", product(planner, rows));
    const char *side = let(planner, name_in(planner, sweep, "side"),
                           "min($GROUP, power(2 * cover(%s, $RUN) - 1))", last_extent(planner));
    const char *tiles = let(planner, name_in(planner, sweep, "tiles"), "cover(%s, %s * $RUN)",
                            last_extent(planner), side);
    const char *step =
        let(planner, name_in(planner, sweep, "step"), "$GROUP / %s * %s", side, runs_in_step);
    const char *height = let(planner, name_in(planner, sweep, "height"),
                             "cover(%s, max(%s / (%s * %s), 1) * %s) * %s", stack, limit, tiles,
                             product(planner, stacks), step, step);
    const char *levels =
        let(planner, name_in(planner, sweep, "levels"), "cover(%s, %s)", stack, height);
    const char *panels = let(planner, name_in(planner, sweep, "panels"), "%s * %s * %s", tiles,
                             levels, product(planner, stacks));
    return (Cut){{side, stack, height, panels}, format(arena, "min(%s, %s)", panels, limit)};
}

/* A scan's totals need only each chunk's last row, and nobody needs those of the last chunk. */
static void follow_main_sweep(Planner *planner, Sweep *sweep) {
    const Sweep *main_sweep = &planner->sweeps.items[0];
    bool skips = true;
    for (int i = 0; i < planner->plan->sinks.count; i++)
        skips = skips && planner->plan->sinks.items[i]->kind != SINK_LIST;
    sweep->low = main_sweep->low;
    sweep->high = main_sweep->high;
    sweep->steps = main_sweep->steps;
    sweep->cut = format(planner->arena, "$share, $runs, %d, 0", skips);
    let(planner, name_in(planner, sweep, "groups"), "$groups - 1");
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
    sweep->runs = by_family(planner, number(planner, runs_for(planner, sweep)), "1");
    if (sweep->totals) {
        follow_main_sweep(planner, sweep);
        return;
    }
    Box box = inner_box(planner, sweep);
    sweep->low = four(planner, box.low, "0");
    sweep->high = four(planner, box.high, "1");
    sweep->steps = "0, 0, 0";
    const char *limit =
        let(planner, name_in(planner, sweep, "limit"), "%s", group_limit(planner, sweep));
    Cut cpu = cpu_traversal(planner, sweep) == TRAVERSAL_PANELS
                  ? cut_panels(planner, sweep, limit, sweep->runs)
                  : cut_chunks(planner, sweep, limit, sweep->runs);
    Cut gpu = sweep->traversal == TRAVERSAL_TILES ? cut_tiles(planner, sweep, box, limit) : cpu;
    Strings values = {0};
    for (int i = 0; i < 4; i++)
        APPEND(arena, values, by_family(planner, gpu.values[i], cpu.values[i]));
    sweep->cut = join(arena, values, ", ");
    sweep->steps =
        format(arena, "%s, %s", sweep->steps,
               sweep->sliced ? own_name(planner, sweep->sliced->instance.label, "slices") : "1");
    let(planner, name_in(planner, sweep, "groups"), "%s",
        guarded_groups(
            planner, sweep,
            format(arena, "($points ? %s : 0)", by_family(planner, gpu.groups, cpu.groups))));
}
