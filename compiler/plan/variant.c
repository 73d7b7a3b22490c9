/* The -D values of a pass that do not depend on the sweep: block and group size, index width. */
#include "plan/planner.h"

enum { LEAST_GROUP = 32, DEFAULT_GROUP = 256, LARGEST_GROUP = 1024 };

/* Smaller groups come and go faster, and hold up fewer work-items at a barrier. Larger ones share
 * a table or a neighbourhood more widely. */
static const char *default_group(Planner *planner) {
    const PassPlan *plan = planner->plan;
    /* A chain is quickest with one row for a group, and eight runs of it for a work-item. */
    if (is_chain(plan))
        return format(planner->arena, "min(max(%s / ($RUN * 8), %d), %d)",
                      planner->bounds[planner->pass->rank - 1], LEAST_GROUP, DEFAULT_GROUP);
    bool small = plan->sinks.count ? has_sink(plan, 1U << SINK_LIST) ||
                                         (!has_sink(plan, TABLE_SINKS) && !plan->only_tiles &&
                                          planner->pass->rank > 1)
                                   : plan->rolls || (!planner->reads_far && !planner->transposes);
    return number(planner, small ? DEFAULT_GROUP / 2 : DEFAULT_GROUP);
}

/* A CPU driver keeps the private memory of a whole group on one thread's stack, and the body's
 * arrays once for each of the few places that call it. */
static int64_t largest_group(const Planner *planner) {
    enum { STACK_BYTES = 512 << 10 };
    int64_t bytes = planner->pass->measure.private_bytes + planner->block_bytes,
            group = LARGEST_GROUP;
    while (group > 1 && group * bytes > STACK_BYTES) group /= 2;
    return group;
}

static void define_group(Planner *planner) {
    int exchange[FAMILY_COUNT] = {0};
    for (int i = 0; i < planner->plan->sinks.count; i++) {
        const Sink *sink = planner->plan->sinks.items[i];
        for (int family = 0; family < FAMILY_COUNT; family++) {
            int bytes = exchange_bytes(
                sink, planner->run[family],
                family == FAMILY_CPU ? 1 : runs_for(planner, &planner->sweeps.items[sink->sweep]));
            if (bytes > exchange[family]) exchange[family] = bytes;
        }
    }
    int64_t wish = planner->pass->layouts[FAMILY_GPU].group, largest = largest_group(planner);
    const char *group = format(planner->arena, "min(%s, $group_limit)",
                               !planner->pass->rank ? "1"
                               : !wish              ? default_group(planner)
                                       : number(planner, wish < largest ? wish : largest));
    if (!wish && largest < DEFAULT_GROUP)
        group = format(planner->arena, "min(%s, %s)", group, number(planner, largest));
    if (!wish) group = group_for_tables(planner, group);
    /* The exchange takes at most half of local memory, and leaves the rest to tables. */
    if (exchange[FAMILY_GPU])
        group = format(planner->arena, "min(%s, power(max($local_memory / %d, 1)))", group,
                       2 * exchange[FAMILY_GPU]);
    add_step(planner, KSPEC_DEFINE, "$GROUP",
             planner->plan->has_panels || planner->plan->has_rows ? "$cpu ? 1 : power(%s)"
                                                                  : "$cpu ? 1 : %s",
             group);
    add_step(planner, KSPEC_DEFINE, "$EXCHANGE", "%s",
             exchange[FAMILY_GPU] ? format(planner->arena, "$cpu ? %d : $GROUP * %d",
                                           exchange[FAMILY_CPU], exchange[FAMILY_GPU])
                                  : "0");
}

static void define_narrow(Planner *planner) {
    Arena *arena = planner->arena;
    Variables sizes = planner->op->op->sizes;
    Strings lengths = {0}, conditions = {0};
    for (int i = 0; planner->uses_sizes && i < sizes.count; i++)
        add_once(planner->arena, &lengths, sizes.items[i]->name);
    for (int axis = 0; planner->plan->uses_grid && axis < planner->pass->rank; axis++)
        add_once(planner->arena, &lengths, planner->bounds[axis]);
    for (int i = 0; i < planner->gathered.count; i++) {
        const Array *array = planner->gathered.items[i];
        for (int axis = 0; axis < array->rank; axis++) {
            add_once(planner->arena, &lengths, format(arena, "%s.shape%d", array->name, axis));
            if (axis + 1 < array->rank)
                APPEND(arena, conditions, format(arena, "%s.pitch%d < 1 << 31", array->name, axis));
        }
    }
    for (int i = 0; i < lengths.count; i++)
        APPEND(arena, conditions,
               format(arena, "%s <= 1 << %d", lengths.items[i], SMALL_SIZE_BITS));
    add_step(planner, KSPEC_DEFINE, "$NARROW", "%s", all_of(planner, conditions));
}

static void define_filled(Planner *planner) {
    Strings conditions = {0};
    for (int i = 0; i < planner->gathered.count; i++) {
        const Array *array = planner->gathered.items[i];
        for (int axis = 0; array->border && axis < array->rank; axis++)
            APPEND(planner->arena, conditions,
                   format(planner->arena, "%s.shape%d > 0", array->name, axis));
    }
    if (conditions.count)
        add_step(planner, KSPEC_DEFINE, "$FILLED", "%s", all_of(planner, conditions));
}

/* A small grid takes short blocks, which fill more of a GPU and build sooner. So does a large one
 * with few rows, since those below the last block go one point at a time. */
static const char *block_rows(Planner *planner, int most) {
    enum { LARGE_GRID = 1 << 20, LEAST_BANDS = 32 };
    if (planner->transposes) return when_fixed(planner, number(planner, planner->rows), "1");
    const char *rows = affordable(planner, most, 4 * BLOCK_COST);
    if (planner->rows == 1 || planner->pass->layouts[FAMILY_GPU].item_rows) return rows;
    return format(planner->arena, "min(%s, $points < %d ? 2 : power(%s / %d + 1))", rows,
                  LARGE_GRID, planner->extents.items[planner->pass->rank - 2],
                  LEAST_BANDS << planner->plan->rolls);
}

static const char *cpu_run(Planner *planner) {
    int run = planner->run[FAMILY_CPU];
    return when_fixed(planner,
                      planner->plan->temp ? run_for_temp(planner, run) : number(planner, run),
                      number(planner, run < CPU_SHORT_RUN ? run : CPU_SHORT_RUN));
}

void define_variant(Planner *planner) {
    add_step(planner, KSPEC_DEFINE, "$CPU", "$cpu");
    add_step(planner, KSPEC_DEFINE, "$RUN", "%s",
             by_family(planner, when_fixed(planner, number(planner, planner->run[FAMILY_GPU]), "1"),
                       cpu_run(planner)));
    add_step(planner, KSPEC_DEFINE, "$ROWS", "%s",
             by_family(planner, block_rows(planner, planner->rows), "1"));
    define_group(planner);
    define_narrow(planner);
    define_filled(planner);
    define_alignments(planner);
    if (planner->staged_rows > planner->rows && planner->rows > 1 && !planner->plan->sinks.count &&
        !planner->pass->layouts[FAMILY_GPU].item_columns)
        add_step(planner, KSPEC_DEFINE, "$ROWS",
                 "$ALIGNMENT == 1 && $local_memory >= 2 * $GROUP * %d ? %s : $ROWS",
                 planner->staged_rows * planner->stored_bytes,
                 block_rows(planner, planner->staged_rows));
    if (planner->plan->twin_body.count)
        add_step(planner, KSPEC_DEFINE, "$TWINS", "!$cpu && $RUN %% %d == 0", planner->twin_run);
}
