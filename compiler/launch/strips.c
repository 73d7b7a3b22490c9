#include "launch/strips.h"

#include "launch/specialize.h"
#include "schedule/grouping.h"

enum {
    LEAST_GPU_COLUMNS = 64, /* of a large grid; a narrower one leaves most of a strip idle */
    LARGE_GRID = 1 << 16,
    WIDEST_CPU_STRIP = 4096,
    CPU_RING_BYTES = 128 << 10, /* wide strips suit a prefetcher, and these stay in a cache */
    STRIPS_PER_GPU_UNIT = 64
};

/* The emitter prints an exact amount, and the launch defines any other. */
static const Formula *setting(Builder *builder, const char *label, const char *word,
                              Amount amount) {
    Arena *arena = builder->arena;
    if (amount.formula)
        return define(builder, own_name(builder, label, word), "%f", amount.formula);
    APPEND(arena, builder->plan->macros,
           ((Macro){format(arena, "%s%s", label, word), amount.value}));
    return number_formula(arena, amount.value);
}

static void define_rings(Builder *builder) {
    const Pipeline *pipeline = builder->kernel->pipeline;
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        setting(builder, ring->label, "DEPTH", ring->depth);
        setting(builder, ring->label, "LEAD", ring->needed.below);
        setting(builder, ring->label, "ABOVE", ring->needed.above);
        setting(builder, ring->label, "BEFORE", ring->before);
        setting(builder, ring->label, "AFTER", ring->after);
    }
}

/* Strips index in 32 bits, and clamp to arrays that are not empty. */
static void require_plain_sizes(Builder *builder, Formulas *conditions) {
    Arena *arena = builder->arena;
    const Facts *facts = builder->kernel->facts;
    Variables sizes = builder->checks->op->sizes;
    Formulas lengths = {0};
    for (int i = 0; i < sizes.count; i++)
        APPEND(arena, *conditions,
               formula(arena, "%s <= 1 << %d", sizes.items[i]->name, SMALL_SIZE_BITS));
    for (int axis = 0; axis < builder->bounds.count; axis++)
        add_formula_once(arena, &lengths, builder->bounds.items[axis]);
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        for (int axis = 0; axis < array->rank && is_in_memory(builder->kernel, array); axis++) {
            add_formula_once(arena, &lengths, spec_formula(arena, array->extents[axis]));
            if (axis + 1 < array->rank)
                APPEND(arena, *conditions,
                       formula(arena, "%s.pitch%d < 1 << 30", array->name, axis));
        }
    }
    for (int i = 0; i < lengths.count; i++)
        APPEND(arena, *conditions,
               formula(arena, "%f > 0 && %f <= 1 << %d", lengths.items[i], lengths.items[i],
                       SMALL_SIZE_BITS - 4));
}

/* The least that any run is aligned to, of those that are less aligned than they could be. */
static void define_alignment(Builder *builder) {
    Arena *arena = builder->arena;
    const Pipeline *pipeline = builder->kernel->pipeline;
    const Formula *least = number_formula(arena, 16);
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Array *array = pipeline->rings.items[i]->array;
        if (!(pipeline->in_memory & set_of(array))) continue;
        int bytes = pipeline->gpu_run * type_size(array->element);
        const Formula *own = formula(arena, "lowest(%s.address + 16)", array->name);
        for (int axis = 0; axis + 1 < array->rank; axis++)
            own = formula(arena, "min(%f, lowest(%s.pitch%d + 16))", own, array->name, axis);
        own = let(builder, "$aligned", "%f", own);
        least = let(builder, "$least", "%f < %d ? min(%f, %f) : %f", own, bytes & -bytes, own,
                    least, least);
    }
    builder->plan->alignment = define(builder, "$ALIGNMENT", "$cpu ? 16 : %f", least);
}

/* The rows or the columns that the grid and every loaded array have. */
static const Formula *inner_extent(Builder *builder, int from_end) {
    const Pipeline *pipeline = builder->kernel->pipeline;
    const Formula *least = builder->bounds.items[builder->bounds.count - from_end];
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        if (ring->is_loaded)
            least =
                let(builder, from_end > 1 ? "$inner_rows" : "$inner_columns", "min(%f, %s.shape%d)",
                    least, ring->array->name, ring->array->rank - from_end);
    }
    return least;
}

/* Tall strips repeat less of their neighbours' work, and short ones are enough to go round. */
static void choose_rows(Builder *builder, const Formula *height, const Formula *warm_up) {
    const Pipeline *pipeline = builder->kernel->pipeline;
    let(builder, "$bands", "cover($units * ($cpu ? 4 : %d), $across * $planes)",
        STRIPS_PER_GPU_UNIT);
    let(builder, "$tall",
        "max(min(cover(%f, $bands), $cpu ? 256 : 8 + 4 * %f), max($cpu ? 16 : 4, %f))", height,
        warm_up, warm_up);
    builder->plan->rows = let(builder, "$tall", "$cpu ? $tall : cover($tall + %f, %d) * %d - %f",
                              warm_up, pipeline->unrolled_steps, pipeline->unrolled_steps, warm_up);
}

/* Rings that the launch sizes may turn out too large for the run that the schedule chose. */
static const Formula *gpu_run(Builder *builder) {
    Arena *arena = builder->arena;
    const Pipeline *pipeline = builder->kernel->pipeline;
    Amount registers = ring_registers(arena, pipeline, pipeline->gpu_run);
    if (pipeline->gpu_run < LONGEST_STRIP_RUN || !registers.formula)
        return number_formula(arena, pipeline->gpu_run);
    return formula(arena, "%f <= %d ? %d : %d", registers.formula, FEW_STRIP_REGISTERS,
                   pipeline->gpu_run, pipeline->gpu_run / 2);
}

static void define_strip_variant(Builder *builder) {
    Arena *arena = builder->arena;
    KernelPlan *plan = builder->plan;
    define(builder, "$CPU", "$cpu");
    let(builder, "$ring_bytes", "%f",
        amount_formula(arena, ring_bytes(arena, builder->kernel->pipeline)));
    plan->run = define(builder, "$RUN", "$cpu ? min(max(power(%d / $ring_bytes + 1), %d), %d) : %f",
                       CPU_RING_BYTES, LEAST_CPU_STRIP, WIDEST_CPU_STRIP, gpu_run(builder));
    define(builder, "$ROWS", "1");
    define(builder, "$RUNS", "1");
    define(builder, "$NARROW", "1");
    define(builder, "$FILLED", "1");
    plan->group = define(builder, "$GROUP", "$cpu ? 1 : power(min($group_limit, %d))", STRIP_GROUP);
    define_alignment(builder);
}

/* The cost model has seen only a guess at what the launch sizes, so that must be small. */
static const Formula *has_room(Builder *builder) {
    Arena *arena = builder->arena;
    const Pipeline *pipeline = builder->kernel->pipeline;
    int run = pipeline->gpu_run < LONGEST_STRIP_RUN ? pipeline->gpu_run : LONGEST_STRIP_RUN / 2;
    Amount registers = ring_registers(arena, pipeline, run);
    const Formula *gpu =
        formula(arena, "%d * $RUN * $GROUP * 4 <= $local_memory", exchanged_words(pipeline));
    if (registers.formula)
        gpu = formula(arena, "%f && %f <= %l", gpu, registers.formula,
                      registers.value > FEW_STRIP_REGISTERS ? registers.value
                                                            : FEW_STRIP_REGISTERS + 8);
    return formula(
        arena, "2 * $halo <= $GROUP * $RUN && ($cpu ? %d && $ring_bytes * $RUN <= %d : %d && %f)",
        pipeline->families >> FAMILY_CPU & 1, MOST_RING_BYTES, pipeline->families >> FAMILY_GPU & 1,
        gpu);
}

const Formula *plan_strips(Builder *builder) {
    /* The families may cut the same passes into different pipelines. */
    static const char *const names[] = {NULL, "$fused_on_gpu", "$fused_on_cpu", "$fused"};
    Arena *arena = builder->arena;
    const Pipeline *pipeline = builder->kernel->pipeline;
    KernelPlan *plan = builder->plan;
    Formulas grid = four(builder, builder->bounds, 1), conditions = {0};
    const Formula *height = grid.items[2], *width = grid.items[3];
    specialize(builder);
    define_rings(builder);
    const Formula *warm_up = setting(builder, "", "WARM_UP", pipeline->warm_up),
                  *left = setting(builder, "", "HALO_LEFT", pipeline->left),
                  *right = setting(builder, "", "HALO_RIGHT", pipeline->right),
                  *reach = setting(builder, "", "REACH", pipeline->reach);
    define_strip_variant(builder);
    let(builder, "$halo", "$cpu ? %f + %f : (cover(%f, $RUN) + cover(%f, $RUN)) * $RUN", left,
        right, left, right);
    APPEND(arena, conditions, size_if_specialized(builder, 1, 0));
    APPEND(arena, conditions, has_room(builder));
    APPEND(arena, conditions,
           formula(arena, "%f > %f && %f > max(%f + %f + %f, $cpu || $points < %d ? %d : %d)",
                   height, warm_up, width, left, right, reach, LARGE_GRID, LEAST_STRIP_COLUMNS - 1,
                   LEAST_GPU_COLUMNS - 1));
    require_plain_sizes(builder, &conditions);
    plan->applies = let(builder, names[pipeline->families], "%f", all_of(builder, conditions));

    let(builder, "$planes", "%f ? %f * %f : 1", plan->applies, grid.items[0], grid.items[1]);
    let(builder, "$across", "max(cover(%f, max($GROUP * $RUN - $halo, 1)), 1)", width);
    plan->pieces =
        let(builder, "$wide", "$cpu ? cover(%f, $across) : $GROUP * $RUN - $halo", width);
    choose_rows(builder, height, warm_up);
    add_step(builder, KSPEC_ARGUMENT, "$extent", grid);
    step(builder, KSPEC_ARGUMENT, "$cut", "$across, cover(%f, $tall), $wide, $tall", height);
    const Formula *rows = inner_extent(builder, 2);
    step(builder, KSPEC_ARGUMENT, "$inner", "%f, %f, 0, 0", rows, inner_extent(builder, 1));
    return formula(arena, "$across * cover(%f, $tall) * $planes", height);
}
