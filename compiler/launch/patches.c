#include "launch/patches.h"

#include "launch/arguments.h"
#include "schedule/sinks.h"
#include "transform/transform.h"

enum {
    PATCH_GROUP = 128,
    ITEM_BYTES = 256, /* of cells: more would leave a GPU few work-items */
    ITEM_POINTS = 32, /* that pay for a work-item's start and finish */
    CPU_PATCH_COLUMNS = 512,
    CPU_PATCH_BYTES = 32 << 10,
    CPU_COPIES = 8
};

static const char *axis_name(const Builder *builder, const char *word, int axis) {
    return format(builder->arena, "$%s%d_", word, axis);
}

/* Of the first table, and so of all. */
static Following blocks_along(const Builder *builder, int grid_axis) {
    return follower_of(builder->arena, builder->kernel, builder->kernel->sinks.items[0], grid_axis);
}

/* Blocks cover the grid, and also the tables, whose other cells must be cleared. */
static const Formula *count_blocks(const Builder *builder, int grid_axis, const Formula *span) {
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    const Formula *count = formula(arena, "cover(%f + %l, %f)", builder->bounds.items[grid_axis],
                                   blocks_along(builder, grid_axis).offset, span);
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        for (int axis = 0; axis < sink->array->rank; axis++)
            if (following_of(arena, kernel, sink, axis).grid_axis == grid_axis)
                count = formula(arena, "max(%f, %s.shape%d)", count, sink->array->name, axis);
    }
    return count;
}

/* Names each axis's span and blocks, and `$terms`: the points of a block. Returns whether the
 * skeletons' integers hold them. */
static const Formula *measure_blocks(Builder *builder) {
    Arena *arena = builder->arena;
    Formulas lengths = {0}, conditions = list_of(builder, "$points > 0");
    const Formula *all = number_formula(arena, 1);
    for (int axis = 0; axis < builder->bounds.count; axis++) {
        const Formula *bound = builder->bounds.items[axis],
                      *divisor = blocks_along(builder, axis).divisor,
                      *span = let(builder, axis_name(builder, "span", axis), "max(min(%f, %d), 1)",
                                  divisor ? divisor : bound, LONGEST_BLOCK),
                      *blocks = let(builder, axis_name(builder, "blocks", axis), "min(%f, 1 << 31)",
                                    divisor ? count_blocks(builder, axis, span)
                                            : number_formula(arena, 1));
        all = formula(arena, "min(%f * %f, 1 << 31)", all, blocks);
        APPEND(arena, lengths, formula(arena, "min(%f, %f)", span, bound));
        APPEND(arena, conditions, formula(arena, "%f == %f", span, divisor ? divisor : bound));
    }
    let(builder, "$terms", "max(min(%f, %d), 1)", product_of(arena, lengths), LONGEST_BLOCK);
    APPEND(arena, conditions, formula(arena, "$terms < %d && %f < 1 << 31", LONGEST_BLOCK, all));
    return let(builder, "$in_blocks", "%f", all_of(builder, conditions));
}

static int lane_bytes(const Sink *sink) { return type_size(sink->value); }

static int one_for_each(const Sink *sink) {
    (void)sink;
    return 1;
}

/* The cells of one block in all tables, each with its weight. An empty table counts as huge. */
static const Formula *weigh_cells(const Builder *builder, int (*weight)(const Sink *sink)) {
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    const Formula *all = number_formula(arena, 0);
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        Formulas extents = {0};
        for (int axis = 0; axis < sink->array->rank; axis++)
            if (following_of(arena, kernel, sink, axis).grid_axis == FIXED_AXIS)
                APPEND(arena, extents, array_fields(builder, sink->array, "shape").items[axis]);
        const Formula *count = product_of(arena, extents);
        if (extents.count) count = formula(arena, "%f ? min(%f, 1 << 24) : 1 << 24", count, count);
        all = formula(arena, "%f + %f * %d", all, count, sink->array->element.lanes * weight(sink));
    }
    return all;
}

static int64_t most_plain_terms(const Kernel *kernel) {
    int64_t most = PLAIN_ADDITIONS;
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        if (is_compensated(sink) && PLAIN_ADDITIONS / sink->reduction->feeds < most)
            most = PLAIN_ADDITIONS / sink->reduction->feeds;
    }
    return most;
}

/* Along each axis. */
static Formulas count_patches(const Builder *builder) {
    Arena *arena = builder->arena;
    int last = builder->bounds.count - 1;
    Formulas counts = {0};
    for (int axis = 0; axis <= last; axis++)
        APPEND(arena, counts,
               formula(arena, axis == last ? "cover(%s, $abreast)" : "%s",
                       axis_name(builder, "blocks", axis)));
    return counts;
}

/* A GPU puts narrow blocks side by side until they make whole runs. A CPU wants long rows. */
static void name_patches(Builder *builder) {
    Arena *arena = builder->arena;
    int last = builder->bounds.count - 1;
    const char *span = axis_name(builder, "span", last);
    let(builder, "$abreast", "%f",
        !blocks_along(builder, last).divisor
            ? number_formula(arena, 1)
            : formula(arena,
                      "$cpu ? power(max(min(%d / %s, $patch_room / $block_bytes / %d), 1)) : %s < "
                      "8 * $RUN && $RUN * $block_bytes <= $patch_room * min(lowest(%s), $RUN) ? "
                      "$RUN / min(lowest(%s), $RUN) : 1",
                      CPU_PATCH_COLUMNS, span, CPU_COPIES, span, span, span));
    let(builder, "$patches", "$in_blocks ? %f : 1", product_of(arena, count_patches(builder)));
}

/* A team grows with its patch's points and cells, and where there are too few patches. */
static void name_team(Builder *builder) {
    let(builder, "$busy", "max(cover($points, $terms * $abreast), 1)");
    let(builder, "$team",
        "$cpu ? 1 : min($patch_group, max(power(max(max(min($terms * $abreast / max(%d, 2 * "
        "$abreast * "
        "$block_cells), 32), min($units * 1024 / $busy, $terms * $abreast / 16)), 1)), "
        "power(2 * cover($abreast * $block_bytes, $patch_room) - 1)))",
        ITEM_POINTS);
}

static void define_kept(Builder *builder, const Sink *sink) {
    const Array *array = sink->array;
    for (int axis = 0; axis < array->rank; axis++) {
        int grid_axis = following_of(builder->arena, builder->kernel, sink, axis).grid_axis;
        const char *name = own_name(
            builder, sink->label, format(builder->arena, "kept%d", MAX_RANK - array->rank + axis));
        if (grid_axis == FIXED_AXIS)
            define(builder, name, "$BY_PATCHES ? %s.shape%d : 1", array->name, axis);
        else define(builder, name, grid_axis == builder->bounds.count - 1 ? "$ABREAST" : "1");
    }
}

static void pass_blocks(Builder *builder) {
    Arena *arena = builder->arena;
    Formulas spans = {0}, offsets = {0};
    for (int axis = 0; axis < builder->bounds.count; axis++) {
        APPEND(arena, spans, formula(arena, "%s", axis_name(builder, "span", axis)));
        APPEND(arena, offsets, number_formula(arena, blocks_along(builder, axis).offset));
    }
    Field fields[] = {
        {"long4", "spans", pass_numbers(builder, "spans", "", four(builder, spans, 1))},
        {"long4", "offsets", pass_numbers(builder, "offsets", "", four(builder, offsets, 0))}};
    for (int i = 0; i < COUNT_OF(fields); i++) APPEND(arena, builder->plan->fields, fields[i]);
}

void choose_patches(Builder *builder, int64_t largest) {
    const Kernel *kernel = builder->kernel;
    KernelPlan *plan = builder->plan;
    if (!may_take_patches(builder->arena, kernel)) return;
    const Formula *in_blocks = measure_blocks(builder);
    let(builder, "$patch_group", "$cpu ? 1 : power(min(%l, $group_limit))",
        largest < PATCH_GROUP ? largest : PATCH_GROUP);
    let(builder, "$patch_room",
        "max(min($cpu ? %d : %d, $local_memory * 3 / 4 / $patch_group - %d), 1)", CPU_PATCH_BYTES,
        ITEM_BYTES, 16 * kernel->sinks.count);
    let(builder, "$block_cells", "%f", weigh_cells(builder, one_for_each));
    const Formula *plain_bytes =
        let(builder, "$plain_bytes", "%f", weigh_cells(builder, lane_bytes));
    let(builder, "$plain", "$terms <= %l && %f <= $patch_room", most_plain_terms(kernel),
        plain_bytes);
    let(builder, "$block_bytes", "$plain ? %f : %f", plain_bytes, weigh_cells(builder, cell_bytes));
    name_patches(builder);
    name_team(builder);
    /* A few large blocks would leave most of the device idle. */
    define(builder, "$BY_PATCHES",
           "%f && $abreast * $block_bytes <= $patch_room * $team && ($cpu ? $busy >= 4 * $units || "
           "$points <= 1 << 16 : $busy >= 2 * $units || $terms <= 64 * $team)",
           in_blocks);
    plan->group = define(builder, "$GROUP", "$BY_PATCHES ? $patch_group : $GROUP");
    plan->rows = define(builder, "$ROWS", "$BY_PATCHES ? 1 : $ROWS");
    define(builder, "$TEAM", "$BY_PATCHES ? $team : 1");
    define(builder, "$ABREAST", "$BY_PATCHES ? $abreast : 1");
    define(builder, "$PLAIN", "$BY_PATCHES && $plain");
    define(builder, "$CELL_COPIES",
           "!$BY_PATCHES || $cpu && $terms < 32 * $block_cells ? 1 : min($cpu ? %d : $team, "
           "power($patch_room * $team / ($abreast * $block_bytes)))",
           CPU_COPIES);
    for (int i = 0; i < kernel->sinks.count; i++) define_kept(builder, kernel->sinks.items[i]);
    pass_blocks(builder);
}

static Formulas by_patches(Arena *arena, Formulas own, Formulas otherwise) {
    Formulas both = {0};
    for (int i = 0; i < own.count; i++)
        APPEND(arena, both,
               formula(arena, "$BY_PATCHES ? %f : %f", own.items[i], otherwise.items[i]));
    return both;
}

Cut cut_patches(const Cutter *cutter, Cut otherwise) {
    Builder *builder = cutter->builder;
    Arena *arena = builder->arena;
    int last = builder->bounds.count - 1;
    const Formula *turns = let(builder, "$patch_turns", "max(cover($patches, $GROUP / $TEAM), 1)"),
                  *share = let(builder, "$patch_share", "cover(%f, $cpu ? max(%f, 1) * 4 : %d)",
                               turns, cutter->limit, MOST_GROUPS);
    Formulas steps = list_of(
        builder,
        "$patches, %f, min($TEAM, power(2 * cover(max(min(%s * $abreast, %f), 1), $RUN) - 1))",
        share, axis_name(builder, "span", last), last_extent(builder));
    return (Cut){by_patches(arena, four(builder, count_patches(builder), 1), otherwise.values),
                 by_patches(arena, steps, otherwise.steps),
                 formula(arena, "$BY_PATCHES ? cover(%f, %f) : %f", turns, share, otherwise.groups),
                 otherwise.divisors};
}
