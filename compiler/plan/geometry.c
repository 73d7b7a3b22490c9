/* Lays out a sweep: how many groups it may have, and the part of the grid that needs no border. */
#include "plan/cuts.h"

enum {
    GPU_ITEMS_PER_UNIT = 1024, /* that fit at once, with up to 64 registers each */
    GPU_GRAIN =
        64, /* points for a work-item: fewer do not pay for another group's start and finish */
    CPU_GRAIN = 1 << 17, /* of cost: less is not worth another thread */
};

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
    /* Chunks and panels outnumber the places, so that the device evens them out. But a panel that
     * leaves a value for each column costs memory traffic, and takes twice the registers. */
    if (!has_sink(planner->plan, TABLE_SINKS) && sweep->traversal != TRAVERSAL_TILES) {
        int items = sweep->traversal == TRAVERSAL_CHUNKS          ? GPU_ITEMS_PER_UNIT * 8
                    : sweep->scans                                ? GPU_ITEMS_PER_UNIT
                    : has_sink(planner->plan, 1U << SINK_COLUMNS) ? GPU_ITEMS_PER_UNIT / 2
                                                                  : GPU_ITEMS_PER_UNIT * 4;
        return format(planner->arena, "$units * min(cover(%d, $GROUP), 32)", items);
    }
    /* Each group ends by spilling into shared cells, so beyond eight to a unit they need more work.
     */
    const char *wanted =
        format(planner->arena, "cover($points, $units * %s)",
               by_length(planner, format(planner->arena, "$GROUP * %d", GPU_GRAIN), "1"));
    return format(planner->arena, "$units * min(min(%d / $GROUP, 32), max(min(%s, 8), %s / 4))",
                  GPU_ITEMS_PER_UNIT, wanted, wanted);
}

/* The data may keep one slice's groups busier than the others. Many short ones even that out. */
static const char *groups_for_slice(Planner *planner, const Sweep *sweep, const char *all) {
    const char *slices = own_name(planner, sweep->sliced->instance.label, "slices");
    const char *each = format(planner->arena, "max(max(%s / max(%s, 1), 1), %s)", all, slices,
                              planner->pass->layouts[FAMILY_GPU].groups
                                  ? "1"
                                  : "!$cpu * min($points >> 18, $units * 16)");
    return is_banded(sweep) ? format(planner->arena, "$banded ? (%s) : %s",
                                     groups_for_bands(planner, slices, all), each)
                            : each;
}

/* A group counts in 32 bits, so no group may see 2^32 feeds. */
static const char *group_limit(Planner *planner, const Sweep *sweep) {
    const char *limit = by_family(planner, resident_groups(planner, FAMILY_GPU, sweep),
                                  resident_groups(planner, FAMILY_CPU, sweep));
    if (sweep->sliced) limit = groups_for_slice(planner, sweep, limit);
    for (int i = 0; i < planner->plan->sinks.count; i++) {
        const Sink *sink = planner->plan->sinks.items[i];
        if (sink->kind == SINK_HISTOGRAM && sink->value.scalar == SCALAR_U32 &&
            (!sweep->sliced || sweep->sliced == sink))
            limit = format(planner->arena, "max(%s, cover($points, %lld))", limit,
                           (long long)((1 << 30) / sink->feeds));
    }
    return limit;
}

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
                  ? cut_panels(planner, sweep, limit)
                  : cut_chunks(planner, sweep, limit);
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
