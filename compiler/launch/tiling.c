/* Every length of a tile is a power of two, so that few launches need a variant of their own. */
#include "launch/tiling.h"

#include "ir/node.h"
#include "launch/arguments.h"
#include "transform/transform.h"

enum {
    LONG_LOOP = 1 << 12, /* longer ones are all alike */
    LEAST_PART = 256, /* steps of a folded axis */
    MOST_PARTS = 1024,
    CPU_TILE_BYTES = 160 << 10, /* of its points' variables */
    CPU_SLAB_BYTES = 24 << 10 /* within the first cache */
};

static const Formula *rounded_up(const Builder *builder, const Formula *length) {
    return formula(builder->arena, "power(2 * min(max(%f, 1), %d) - 1)", length, LONG_LOOP);
}

/* Only speed depends on it, so a range that the launch does not know counts as long. */
static const Formula *trips_of(const Builder *builder, const SharedLoop *shared) {
    const Variable *counter = shared->loop->variable;
    const Loops *loops = &builder->kernel->facts->loops;
    if (counter->kind == VARIABLE_GRID) return builder->bounds.items[counter->axis];
    for (int i = 0; i < loops->bounded.count; i++) {
        Interval values = loops->bounded.items[i].values;
        if (equal(loops->bounded.items[i].counter, counter->label))
            return formula(builder->arena, "max(%f - %f + 1, 0)", values.high, values.low);
    }
    return number_formula(builder->arena, counter->trips ? counter->trips : LONG_LOOP);
}

/* Names the extents that tiles divide, and the longest folded axis, which parts may. */
static Formulas measure_grid(Builder *builder, const Tiling *tiling) {
    Arena *arena = builder->arena;
    Formulas kept = {0};
    const Formula *folded = number_formula(arena, 1);
    for (int i = 0; i < tiling->axes.count; i++)
        APPEND(arena, kept, builder->bounds.items[tiling->axes.items[i]]);
    for (int i = 0; i < tiling->folded.count; i++)
        folded = larger(arena, folded, builder->bounds.items[tiling->folded.items[i]]);
    let(builder, "$cells", "$points ? %f : 0", product_of(arena, kept));
    let(builder, "$columns", "%f", kept.items[kept.count - 1]);
    let(builder, "$rows", "%f",
        tiling->has_grid_rows ? kept.items[kept.count - 2] : number_formula(arena, 1));
    let(builder, "$wide", "%f", rounded_up(builder, formula(arena, "$columns")));
    let(builder, "$tall", "%f", rounded_up(builder, formula(arena, "$rows")));
    let(builder, "$trips", "%f", trips_of(builder, tiling->longest));
    let(builder, "$jammed", "%f",
        tiling->jammed ? rounded_up(builder, trips_of(builder, tiling->jammed))
                       : number_formula(arena, 1));
    let(builder, "$folded", "%f", folded);
    let(builder, "$most_parts", "min(max($folded / %d, 1), %d)", LEAST_PART, MOST_PARTS);
    return kept;
}

/* Enough that a row of each slab fills a line of the cache. */
static int least_owned_columns(const Tiling *tiling) {
    int columns = 8;
    for (int i = 0; i < tiling->slabs.count; i++) {
        const SteppedRead *read = tiling->slabs.items[i].read;
        if (read->along_steps) continue;
        while (columns < 32 && columns * type_size(read->alone->type) < 64) columns *= 2;
    }
    return columns;
}

/* A work-item takes as many points as its registers hold, while that leaves most units a group.
 * Tiles and a work-item's share of them are as square as the grid allows. In a small grid some
 * work-items have no points, and only help to fetch. */
static void shape_gpu_tile(Builder *builder, const Tiling *tiling) {
    int most = tiling->most_points, in_grid = tiling->jammed && most > 2 ? 2 : most;
    let(builder, "$spread", "power(max($work / ($units * 7 / 8 + 1), 32))");
    /* NVIDIA's units hold two groups of 256 only if each work-item keeps within 128 registers,
     * which 64 points barely do. Half as many work-items with twice the points always fit. */
    let(builder, "$doubled", "%d && $nvidia && min($spread, $wide * $tall) >= 256 * %d",
        tiling->may_double, most);
    let(builder, "$items", "power(min(%d >> $doubled, $group_limit))",
        tiling->has_grid_rows || tiling->stages_terms ? 256 : 128);
    if (tiling->is_uneven) {
        let(builder, "$tile", "$items");
        let(builder, "$tile_columns", "$tile");
    } else if (tiling->stages_terms) {
        let(builder, "$tile", "min(min($items, $wide), power(max($work / $units, 1)))");
        let(builder, "$tile_columns", "$tile");
    } else if (tiling->pass->owned) {
        /* Each point waits for its own last step, so narrow tiles cost it nothing. They are more,
         * and have deeper chunks on their way from memory. */
        let(builder, "$tile", "min(min($items, $wide), power(max($work / ($units * 3), %d)))",
            least_owned_columns(tiling));
        let(builder, "$tile_columns", "$tile");
    } else {
        let(builder, "$tile", "min(min($items * %d << $doubled, $spread), $wide * $tall)", in_grid);
        let(builder, "$tile_columns",
            "min($wide, max(power(int(sqrt(2 * $tile))), $tile / $tall))");
        /* Narrower tiles have less to spare past the last column. */
        for (int round = 0; round < 2 && tiling->has_grid_rows; round++) {
            let(builder, "$spares",
                "$tile_columns > 32 && $tile > 16 * $items && cover($columns, $tile_columns) * "
                "$tile_columns > $columns * 5 / 4");
            let(builder, "$tile_columns", "$tile_columns >> $spares");
            let(builder, "$tile", "$tile >> $spares");
        }
    }
    let(builder, "$tile_rows", "$tile / $tile_columns");
    let(builder, "$each", "max($tile / $items, 1)");
    let(builder, "$run", "min($tile_columns, max(power(int(sqrt($each))), $each / $tile_rows))");
    if (tiling->jammed) let(builder, "$own_rows", "min(min(%d / $run, 32), $jammed)", most);
    else let(builder, "$own_rows", "$each / $run");
}

static bool owns_columns(const Tiling *tiling) {
    for (int i = 0; i < tiling->slabs.count; i++)
        if (tiling->slabs.items[i].read->along_steps) return false;
    return tiling->pass->owned;
}

/* Long rows suit a CPU's vectors, and many of them share the work of staging. */
static void shape_cpu_tile(Builder *builder, const Tiling *tiling) {
    let(builder, "$room", "power(max(min(%d, $work * $jammed / $units), 16))",
        CPU_TILE_BYTES / (tiling->point_bytes + 1));
    let(builder, "$cpu_run", "min(max($wide, 16), min($room / min($jammed, 16), %d))",
        row_variable(tiling) || !tiling->bytes[SIDE_COLUMN] || owns_columns(tiling) ||
                tiling->is_short
            ? 256
            : 64);
    let(builder, "$cpu_rows", "min(min($room / $cpu_run, $tall * $jammed), 64)");
}

/* A GPU keeps two chunks in local memory, and a third in registers on its way there. A work-item
 * with many points has fewer registers left for that. */
static void define_depth(Builder *builder, const Tiling *tiling) {
    Arena *arena = builder->arena;
    const int *bytes = tiling->bytes;
    int unplaced = bytes[SIDE_NONE] + tiling->sliding_bytes;
    let(builder, "$step_bytes", "%d + %d * $ROWS * $DOWN + %d * $RUN * $ACROSS", unplaced + 1,
        bytes[SIDE_ROW], bytes[SIDE_COLUMN]);
    /* Slabs are padded by up to four places for each step, and four elements at their ends. */
    let(builder, "$half", "$local_memory * 15 / 32 - %d * $RUN * $ACROSS - %d",
        tiling->sliding_bytes, 4 * unplaced + 16 * tiling->slabs.count);
    const Formula *in_local = formula(arena, "$half / ($step_bytes + %d)",
                                      4 * (bytes[SIDE_ROW] + bytes[SIDE_COLUMN])),
                  *in_cache = formula(arena, "max(%d / $step_bytes, min(%d / $step_bytes, 8))",
                                      CPU_SLAB_BYTES, CPU_TILE_BYTES);
    let(builder, "$fits", "%f", by_family(arena, in_local, in_cache));
    let(builder, "$held", "$cpu ? $fits : $GROUP * ($RUN * $ROWS > 16 ? 68 : 136) / $step_bytes");
    const Formula *wanted =
        tiling->is_uneven
            ? formula(arena, "8 * $GROUP")
            : formula(arena, "min(%f, %d)", rounded_up(builder, formula(arena, "$trips")),
                      tiling->is_compensated ? PLAIN_ADDITIONS
                      : tiling->stages_terms ? 1024
                                             : 256);
    define(builder, "$DEPTH", "power(max(min(min($fits, $held), %f), 1))", wanted);
    let(builder, "$unrolled", "power(max(%l / ($cpu ? 32 : $RUN * $ROWS >> $doubled), 1))",
        UNROLLED_COST / (tiling->step_cost + 2));
    define(builder, "$STEPS", "min(min($DEPTH, $unrolled), !$cpu ? 32 : $ROWS > 1 ? 4 : 8)");
}

/* A folded axis is cut until there are groups enough to fill the device. */
static void count_groups(Builder *builder) {
    let(builder, "$in_plane",
        "$cells ? cover($rows, $ROWS * $DOWN) * cover($columns, $RUN * $ACROSS) : 0");
    let(builder, "$tiles", "$cells ? $cells / ($rows * $columns) * $in_plane : 0");
    let(builder, "$places", "$units * ($cpu || $RUN * $ROWS > 16 ? 2 : 8)");
    let(builder, "$wanted_parts", "min(max($places / max($tiles, 1), 1), $most_parts)");
    let(builder, "$part", "cover(cover($folded, $wanted_parts), 64) * 64");
    let(builder, "$parts", "cover($folded, $part)");
    builder->plan->pieces = let(builder, "$pieces", "$parts > 1 ? $parts : 0");
}

static void define_tile(Builder *builder, const Tiling *tiling) {
    KernelPlan *plan = builder->plan;
    let(builder, "$work", "min($cells, 1 << 40) * $most_parts");
    shape_gpu_tile(builder, tiling);
    shape_cpu_tile(builder, tiling);
    plan->group = define(builder, "$GROUP", "$cpu ? 1 : $items");
    plan->run = define(builder, "$RUN", "$cpu ? $cpu_run : $run");
    plan->rows = define(builder, "$ROWS", "$cpu ? $cpu_rows : $own_rows");
    define(builder, "$RUNS", "1");
    define(builder, "$ACROSS", "$cpu ? 1 : $tile_columns / $run");
    define(builder, "$DOWN", tiling->has_grid_rows ? "$cpu ? 1 : $tile_rows / $own_rows" : "1");
    define_depth(builder, tiling);
    count_groups(builder);
}

/* Whether a GPU gains: it has no need of tiles to run the points of a large grid side by side. */
static bool saves_reads(const Tiling *tiling) {
    for (int i = 0; i < tiling->slabs.count; i++) {
        const Slab *slab = &tiling->slabs.items[i];
        if (slab->side != SIDE_COLUMN || slab->slides || slab->read->along_steps) return true;
    }
    return false;
}

static bool has_windows(const Facts *facts) {
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        for (int axis = 0; axis < access->array->rank && is_near(access); axis++)
            if (access->indices[axis].offsets.stretch.low) return true;
    }
    return false;
}

static const Formula *pays(Builder *builder, const Tiling *tiling) {
    Arena *arena = builder->arena;
    const Facts *facts = builder->kernel->facts;
    if (tiling->is_uneven) return formula(arena, "!$cpu && $GROUP > 1");
    if (tiling->stages_terms)
        return formula(arena, "!$cpu && $GROUP > 1 && $cells < $units * 64 && $trips >= 256");
    if (tiling->is_short) return formula(arena, "$cpu && $columns >= 16");
    const Formula *gains =
        formula(arena,
                "$trips * $jammed >= %d && ($cpu || %d || %d && $cells < $units * 1024) && "
                "(min($wide * $tall, 64) == 64 || $cells < $units * 64 && $trips * $jammed >= 64)",
                tiling->has_grid_rows ? 8 : 16, saves_reads(tiling), tiling->slabs.count);
    /* A few results of a fold along one axis leave most of a tile idle. */
    if (tiling->folded.count && !tiling->has_grid_rows)
        gains = formula(arena, "%f && $columns >= 32", gains);
    /* A variant that is specialized for a short window keeps it in registers. */
    if (has_windows(facts) && !tiling->has_grid_rows && !facts->loops.has_others)
        gains = formula(arena, "%f && ($trips > 65 || %l * %f > %d)", gains,
                        facts->pass->measure.cost, facts->loops.repeats, UNROLLED_COST);
    return gains;
}

/* Slabs read ahead of the conditions in the body, so no array may be empty. */
static const Formula *is_possible(Builder *builder) {
    Arena *arena = builder->arena;
    const Facts *facts = builder->kernel->facts;
    Formulas conditions =
        list_of(builder, "$points > 0, $NARROW, $fits > 0, $tiles < (1 << 31) / ($parts * $GROUP)");
    for (int axis = 0; axis < builder->bounds.count; axis++)
        add_formula_once(
            arena, &conditions,
            formula(arena, "%f <= 1 << %d", builder->bounds.items[axis], SMALL_SIZE_BITS));
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        for (int axis = 0; axis < array->rank && facts->gathered & set_of(array); axis++)
            APPEND(arena, conditions, formula(arena, "%s.shape%d > 0", array->name, axis));
    }
    return all_of(builder, conditions);
}

static void bind_results(Builder *builder) {
    Arena *arena = builder->arena;
    const Facts *facts = builder->kernel->facts;
    for (int i = 0; i < facts->reductions.count; i++) {
        const Array *array = facts->reductions.items[i].array;
        add_field(builder, "View", array->label, pass_view(builder, array, false));
        pass_scratch(builder, array->label, "partials", type_name(arena, array->fed),
                     list_of(builder, "$tiled && $parts > 1 ? $parts * $cells * %d : 0",
                             type_size(array->fed)));
    }
}

/* Only the first of the longest folded axes is cut. */
static Formulas part_lengths(Builder *builder, const Tiling *tiling) {
    Arena *arena = builder->arena;
    Formulas lengths = {0};
    const Formula *earlier = number_formula(arena, 0);
    for (int i = 0; i < tiling->folded.count; i++) {
        const Formula *bound = builder->bounds.items[tiling->folded.items[i]];
        APPEND(arena, lengths,
               formula(arena, "%f == $folded && %f < $folded ? $part : %f", bound, earlier, bound));
        earlier = larger(arena, earlier, bound);
    }
    return lengths;
}

static void add_tiled_run(Builder *builder, Task task, const char *groups) {
    Run run = {.task = task};
    run.step =
        step(builder, KSPEC_RUN, task_name(task), "%f, $GROUP", formula(builder->arena, groups))
            ->step -
        1;
    APPEND(builder->arena, builder->plan->runs, run);
}

void plan_tiling(Builder *builder, const Tiling *tiling) {
    Arena *arena = builder->arena;
    Formulas kept = measure_grid(builder, tiling), folded = {0};
    define_tile(builder, tiling);
    const Formula *gains = pays(builder, tiling);
    if (builder->plan->applies)
        gains = formula(builder->arena, "%f && %f", builder->plan->applies, gains);
    builder->plan->applies = let(builder, "$tiled", "%f && %f", is_possible(builder), gains);
    if (tiling->stages_terms) builder->plan->applies = let(builder, "$by_terms", "$tiled");
    bind_results(builder);
    add_step(builder, KSPEC_ARGUMENT, "$extent", four(builder, kept, 1));
    if (tiling->folded.count) {
        for (int i = 0; i < tiling->folded.count; i++)
            APPEND(arena, folded, builder->bounds.items[tiling->folded.items[i]]);
        define(builder, "$SPLIT", "$parts > 1");
        define(builder, "$SHARERS", "$parts > 32 ? min($GROUP, 16) : 1");
        add_step(builder, KSPEC_ARGUMENT, "$folds", four(builder, folded, 1));
        add_step(builder, KSPEC_ARGUMENT, "$lengths",
                 four(builder, part_lengths(builder, tiling), 1));
    }
    add_arguments(builder);
    add_tiled_run(builder, TASK_VISIT, "$tiled ? $tiles * $parts : 0");
    if (tiling->folded.count)
        add_tiled_run(builder, TASK_MERGE,
                      "$tiled && $SPLIT ? cover($cells, $GROUP / $SHARERS) : 0");
}
