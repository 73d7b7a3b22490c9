#include "launch/variant.h"

#include "launch/alignment.h"
#include "launch/cells.h"
#include "launch/interior.h"
#include "launch/look_back.h"
#include "launch/patches.h"
#include "launch/rows.h"
#include "launch/specialize.h"
#include "schedule/blocks.h"
#include "schedule/sinks.h"
#include "schedule/windows.h"

enum { LEAST_GROUP = 32, DEFAULT_GROUP = 256, LARGEST_GROUP = 1024, LARGE_GRID = 1 << 20 };

/* Smaller groups come and go faster, and hold up fewer work-items at a barrier. Larger ones share
 * a table or a neighbourhood more widely. */
static const Formula *default_group(const Builder *builder) {
    const Kernel *kernel = builder->kernel;
    /* Fused rows are quickest with one for a group, and eight runs of it for a work-item. */
    if (fuses_rows(kernel)) {
        const Formula *columns = last_extent(builder),
                      *usual = formula(builder->arena, "min(max(%f / ($RUN * %d), %d), %d)",
                                       columns, HELD_RUNS, LEAST_GROUP, DEFAULT_GROUP);
        if (!may_hold_rows(kernel)) return usual;
        return formula(builder->arena,
                       "%f > $RUN * %d ? %f : max(power(2 * cover(max(%f, 1), $RUN * %d) - 1), %d)",
                       columns, 2 * DEFAULT_GROUP * HELD_RUNS, usual, columns, HELD_RUNS,
                       LEAST_GROUP);
    }
    if (has_small_ragged_groups(kernel)) return number_formula(builder->arena, LEAST_GROUP);
    /* A group may have a long row to scan by itself. */
    if (restarts_each_row(kernel))
        return formula(builder->arena, "min(max(power(%f / 64 + 1), %d), %d)", last_extent(builder),
                       DEFAULT_GROUP / 2, DEFAULT_GROUP);
    bool small =
        kernel->sinks.count
            ? has_sink(kernel, 1U << SINK_LIST) ||
                  (!has_sink(kernel, TABLE_SINKS) && !walks_tiles(kernel) && kernel->pass->rank > 1)
            : kernel->block.rolls || (!kernel->locality.gathers && !has_transposes(kernel));
    return number_formula(builder->arena, small ? DEFAULT_GROUP / 2 : DEFAULT_GROUP);
}

/* A CPU driver keeps the private memory of a whole group on one thread's stack, and the body's
 * arrays once for each of the few places that call it. */
static int64_t largest_group(const Kernel *kernel) {
    enum { STACK_BYTES = 512 << 10 };
    int64_t bytes = kernel->measure.private_bytes + kernel->block.given_bytes,
            group = LARGEST_GROUP;
    while (group > 1 && group * bytes > STACK_BYTES) group /= 2;
    return group;
}

static void define_group(Builder *builder) {
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    int gpu_bytes = 0, cpu_bytes = 0;
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        int gpu = exchange_bytes(sink, kernel->block.run, kernel->sweeps.items[sink->sweep].runs),
            cpu = exchange_bytes(sink, kernel->loop.run, 1);
        if (gpu > gpu_bytes) gpu_bytes = gpu;
        if (cpu > cpu_bytes) cpu_bytes = cpu;
    }
    int64_t wish = kernel->pass->layouts[FAMILY_GPU].group, largest = largest_group(kernel);
    const Formula *group =
        formula(arena, "min(%f, $group_limit)",
                !kernel->pass->rank ? number_formula(arena, 1)
                : !wish             ? default_group(builder)
                                    : number_formula(arena, wish < largest ? wish : largest));
    if (!wish && largest < DEFAULT_GROUP) group = formula(arena, "min(%f, %l)", group, largest);
    if (!wish) group = group_for_tables(builder, group);
    /* The exchange takes at most half of local memory, and leaves the rest to tables. */
    if (gpu_bytes)
        group = formula(arena, "min(%f, power(max($local_memory / %d, 1)))", group, 2 * gpu_bytes);
    bool halves = has_traversal(kernel, TRAVERSAL_PANELS) || has_traversal(kernel, TRAVERSAL_ROWS);
    builder->plan->group =
        define(builder, "$GROUP", halves ? "$cpu ? 1 : power(%f)" : "$cpu ? 1 : %f", group);
    define(builder, "$EXCHANGE", gpu_bytes ? "$cpu ? %d : $GROUP * %d" : "0", cpu_bytes, gpu_bytes);
}

static bool is_gathered(const Kernel *kernel, const Array *array) {
    return kernel->facts->gathered & set_of(array) && is_in_memory(kernel, array);
}

static void define_narrow(Builder *builder) {
    Arena *arena = builder->arena;
    const Facts *facts = builder->kernel->facts;
    const Pass *pass = facts->pass;
    Variables sizes = builder->checks->op->sizes;
    Formulas lengths = {0}, conditions = {0};
    for (int i = 0; (facts->uses_sizes || facts->uses_grid || pass->is_ragged) && i < sizes.count;
         i++)
        add_formula_once(arena, &lengths, formula(arena, "%s", sizes.items[i]->name));
    for (int axis = 0; facts->uses_grid && axis < builder->bounds.count - pass->is_ragged; axis++)
        add_formula_once(arena, &lengths, builder->bounds.items[axis]);
    /* A helper works out the coordinates of the spec's own grid. */
    for (int i = 0; pass->purpose && i < pass->origins.count; i++) {
        int origin = pass->origins.items[i];
        for (int axis = 0; axis < builder->checks->op->passes.items[origin]->rank; axis++)
            add_formula_once(arena, &lengths, builder->checks->bounds[origin][axis]);
    }
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        for (int axis = 0; axis < array->rank && is_gathered(builder->kernel, array); axis++) {
            add_formula_once(arena, &lengths, formula(arena, "%s.shape%d", array->name, axis));
            if (axis + 1 < array->rank)
                APPEND(arena, conditions,
                       formula(arena, "%s.pitch%d < 1 << 31", array->name, axis));
        }
    }
    for (int i = 0; i < lengths.count; i++)
        APPEND(arena, conditions,
               formula(arena, "%f <= 1 << %d", lengths.items[i], SMALL_SIZE_BITS));
    builder->plan->narrow = define(builder, "$NARROW", "%f", all_of(builder, conditions));
}

static void define_filled(Builder *builder) {
    const Facts *facts = builder->kernel->facts;
    Formulas conditions = {0};
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        for (int axis = 0;
             axis < array->rank && array->border && is_gathered(builder->kernel, array); axis++)
            APPEND(builder->arena, conditions,
                   formula(builder->arena, "%s.shape%d > 0", array->name, axis));
    }
    if (conditions.count) define(builder, "$FILLED", "%f", all_of(builder, conditions));
}

/* A small grid takes short blocks, which fill more of a GPU and build sooner. So does a large one
 * with few rows, since those below the last block go one point at a time. */
static const Formula *block_rows(const Builder *builder, int most) {
    enum { LEAST_BANDS = 32 };
    const Kernel *kernel = builder->kernel;
    if (has_transposes(kernel)) return size_if_specialized(builder, kernel->block.rows, 1);
    const Formula *rows = affordable(builder, most, 4 * BLOCK_COST);
    if (kernel->block.rows == 1 || has_fixed_rows(kernel)) return rows;
    /* A rolled block's rows should not leave units idle, nor scatter a warp over short rows. */
    if (kernel->block.rolls)
        rows = formula(builder->arena,
                       "%f < 16 * $RUN ? 1 : min(%f, power($points / ($units * $RUN << 11) + 4))",
                       last_extent(builder), rows);
    return formula(builder->arena, "min(%f, $points < %d ? 2 : power(%f / %d + 1))", rows,
                   LARGE_GRID, builder->extents.items[kernel->pass->rank - 2],
                   LEAST_BANDS << kernel->block.rolls);
}

static const Formula *cpu_run(const Builder *builder) {
    int most = builder->kernel->loop.run;
    return size_if_specialized(builder, most, most < CPU_SHORT_RUN ? most : CPU_SHORT_RUN);
}

/* Rows that take several stores are best sent soon, unless they go through local memory. */
static void deepen_staged_blocks(Builder *builder) {
    const Kernel *kernel = builder->kernel;
    const GpuBlock *block = &kernel->block;
    if (block->staged_rows <= block->rows || block->rows == 1 || kernel->sinks.count) return;
    builder->plan->rows =
        define(builder, "$ROWS", "$ALIGNMENT == 1 && $local_memory >= 2 * $GROUP * %d ? %f : $ROWS",
               block->staged_rows * block->stored_bytes, block_rows(builder, block->staged_rows));
}

/* With inverses, counts stay below 2^31, with room for the groups that stride past the last one.
 * Tables, transposes and specialized kernels lose 3 to 25% by them on NVIDIA's GPUs. For a table,
 * the assembler then puts off some of its loads, to save registers. */
static void define_division(Builder *builder) {
    const Kernel *kernel = builder->kernel;
    if (kernel->tiling) return;
    bool divides =
        has_sink(kernel, TABLE_SINKS) || has_transposes(kernel) || is_specialized(kernel);
    define(builder, "$DIVIDES", divides ? "1" : "$cpu || $points > 1 << 30");
}

/* A short row is mostly boundary, unless its length is a multiple of the run's. */
static const Formula *gpu_run(const Builder *builder) {
    const Formula *run = size_if_specialized(builder, builder->kernel->block.run, 1),
                  *columns = last_extent(builder);
    if (!may_shorten_runs(builder->kernel)) return run;
    return formula(builder->arena, "%f < 16 * %f ? min(lowest(max(%f, 1)), %f) : %f", columns, run,
                   columns, run, run);
}

/* Padded blocks reach the grid's last row if they divide its height. */
static void define_padding(Builder *builder) {
    const Kernel *kernel = builder->kernel;
    const Formula *pays = padding_pays(builder);
    if (!pays) return;
    builder->plan->padded = define(builder, "$PADDED", "!$cpu && $ALIGNMENT > 1 && %f", pays);
    if (kernel->block.rows > 1 && !has_fixed_rows(kernel))
        builder->plan->rows = define(
            builder, "$ROWS", "$PADDED && $points >= %d ? max($ROWS, min(lowest(%f), %d)) : $ROWS",
            LARGE_GRID, builder->extents.items[kernel->pass->rank - 2], kernel->block.rows);
}

void define_variant(Builder *builder) {
    const Kernel *kernel = builder->kernel;
    KernelPlan *plan = builder->plan;
    join_rows(builder);
    define(builder, "$CPU", "$cpu");
    plan->run = define(builder, "$RUN", "$cpu ? %f : %f", cpu_run(builder), gpu_run(builder));
    plan->rows = define(builder, "$ROWS", "$cpu ? 1 : %f", block_rows(builder, kernel->block.rows));
    define_group(builder);
    define_narrow(builder);
    define_filled(builder);
    define_alignments(builder);
    deepen_staged_blocks(builder);
    define_padding(builder);
    choose_patches(builder, largest_group(kernel));
    choose_look_back(builder, largest_group(kernel));
    define_division(builder);
    if (stage_at(kernel, LEVEL_PAIR))
        plan->swar =
            define(builder, "$SWAR", "!$cpu && $RUN %% %d == 0", 2 * kernel->block.least_run);
}
