#include "launch/strips.h"

#include "ir/node.h"
#include "launch/arguments.h"
#include "launch/cells.h"
#include "launch/specialize.h"
#include "schedule/grouping.h"
#include "schedule/sinks.h"
#include "support/counts.h"

enum {
    LEAST_GPU_COLUMNS = 64, /* of a large grid; a narrower one leaves most of a strip idle */
    LARGE_GRID = 1 << 16,
    WIDEST_CPU_STRIP = 4096,
    CPU_RING_BYTES = 128 << 10, /* wide strips suit a prefetcher, and these stay in a cache */
    STRIPS_PER_GPU_UNIT = 64,
    TALLEST_STRIP = 256 /* in steps */
};

/* The rows and columns of a stage's grid or of a loaded array. */
typedef struct Plane {
    const Formula *rows, *columns;
    Pace pace;
    bool is_grid, reflects;
} Plane;
typedef LIST(Plane) Planes;

static void add_plane(Builder *builder, Planes *planes, Formulas extents, Plane plane) {
    Formulas axes = four(builder, extents, 1);
    plane.rows = builder->bounds.count > 1 ? axes.items[2] : number_formula(builder->arena, 1);
    plane.columns = axes.items[3];
    APPEND(builder->arena, *planes, plane);
}

/* A stage whose grid is not the last one's gets its own as a field. */
static Planes list_planes(Builder *builder) {
    Arena *arena = builder->arena;
    const Pipeline *pipeline = builder->kernel->pipeline;
    Planes planes = {0};
    for (int i = 0; i < pipeline->count; i++) {
        const Pass *pass = pipeline->passes[i]->pass;
        Formulas bounds = builder->bounds;
        if (has_own_grid(arena, pipeline, i)) {
            const char *label = format(arena, "stage%d_", i + 1);
            bounds = (Formulas){0};
            for (int axis = 0; axis < pass->rank; axis++)
                APPEND(arena, bounds, spec_formula(arena, pass->bounds[axis]));
            const char *grid = pass_numbers(builder, label, "grid", four(builder, bounds, 1));
            APPEND(arena, builder->plan->fields,
                   ((Field){"Point", grid, format(arena, "point_of(%s)", grid)}));
        }
        add_plane(builder, &planes, bounds, (Plane){.pace = pipeline->paces[i], true, true});
    }
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        if (ring->is_loaded)
            add_plane(builder, &planes, array_fields(builder, ring->array, "shape"),
                      (Plane){.pace = ring->pace, false, is_periodic(ring->border)});
    }
    return planes;
}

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

/* Strips index in 32 bits, and clamp to arrays that are not empty. Only in a grid of rank 1 do they
 * count a row's bytes in 64. */
static void require_plain_sizes(Builder *builder, Planes planes, Formulas *conditions) {
    Arena *arena = builder->arena;
    const Facts *facts = builder->kernel->facts;
    Variables sizes = builder->checks->op->sizes;
    Formulas lengths = list_of(builder, "$steps_down, $width");
    for (int i = 0; i < sizes.count; i++)
        APPEND(arena, *conditions,
               formula(arena, "%s <= 1 << %d", sizes.items[i]->name, SMALL_SIZE_BITS));
    for (int axis = 0; axis + 2 < builder->bounds.count; axis++)
        add_formula_once(arena, &lengths, builder->bounds.items[axis]);
    for (int i = 0; i < planes.count; i++)
        if (planes.items[i].is_grid)
            add_formula_once(arena, conditions, formula(arena, "%f > 0", planes.items[i].rows));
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
                       SMALL_SIZE_BITS - (builder->bounds.count > 1 ? 4 : 0)));
}

/* One reflection must reach as far as any index that matters. */
static void require_room_to_reflect(Builder *builder, Planes planes, const Formula *warm_up,
                                    const Formula *halo, Formulas *conditions) {
    Arena *arena = builder->arena;
    Pace extreme = builder->kernel->pipeline->extreme;
    for (int i = 0; i < planes.count; i++) {
        Plane plane = planes.items[i];
        if (!plane.reflects) continue;
        add_formula_once(arena, conditions,
                         extreme.rows ? formula(arena, "%f > (%f + 1) * %d", plane.rows, warm_up,
                                                1 << plane.pace.rows)
                                      : formula(arena, "%f > %f", plane.rows, warm_up));
        add_formula_once(arena, conditions,
                         extreme.columns
                             ? formula(arena, "%f > (%f + %d) / %d", plane.columns, halo,
                                       1 << extreme.columns, 1 << plane.pace.columns)
                             : formula(arena, "%f > %f", plane.columns, halo));
    }
}

/* The least that any run is aligned to, of those that are less aligned than they could be. */
static void define_alignment(Builder *builder) {
    Arena *arena = builder->arena;
    const Pipeline *pipeline = builder->kernel->pipeline;
    const Formula *least = number_formula(arena, 16);
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        const Array *array = ring->array;
        if (!(pipeline->in_memory & set_of(array))) continue;
        int bytes = (pipeline->gpu_run >> ring->pace.columns) * type_size(array->element);
        const Formula *own = formula(arena, "lowest(%s.address + 16)", array->name);
        for (int axis = 0; axis + 1 < array->rank; axis++)
            own = formula(arena, "min(%f, lowest(%s.pitch%d + 16))", own, array->name, axis);
        own = let(builder, "$aligned", "%f", own);
        least = let(builder, "$least", "%f < %d ? min(%f, %f) : %f", own, lowest_bit(bytes), own,
                    least, least);
    }
    builder->plan->alignment = define(builder, "$ALIGNMENT", "$cpu ? 16 : %f", least);
}

static const Formula *join_all(Builder *builder, const char *name, const char *pattern,
                               Formulas parts) {
    const Formula *all = let(builder, name, "%f", parts.items[0]);
    for (int i = 1; i < parts.count; i++) all = let(builder, name, pattern, all, parts.items[i]);
    return all;
}

/* Names the steps and columns that cover every grid, and those that every grid and array has. */
static void measure_planes(Builder *builder, Planes planes) {
    Arena *arena = builder->arena;
    int widest = 1 << builder->kernel->pipeline->extreme.columns;
    Formulas steps = {0}, widths = {0}, inner_steps = {0}, inner_widths = {0};
    for (int i = 0; i < planes.count; i++) {
        Plane plane = planes.items[i];
        const Formula *width =
            rescaled(arena, (Amount){0, plane.columns}, plane.pace.columns).formula;
        add_formula_once(arena, &inner_widths, width);
        add_formula_once(arena, &inner_steps,
                         plane.pace.rows ? formula(arena, "%f >> %d", plane.rows, plane.pace.rows)
                                         : plane.rows);
        if (!plane.is_grid) continue;
        add_formula_once(arena, &steps,
                         rescaled(arena, (Amount){0, plane.rows}, -plane.pace.rows).formula);
        add_formula_once(arena, &widths, width);
    }
    join_all(builder, "$inner_steps", "min(%f, %f)", inner_steps);
    join_all(builder, "$inner_width", "min(%f, %f)", inner_widths);
    join_all(builder, "$steps_down", "max(%f, %f)", steps);
    join_all(builder, "$width", "max(%f, %f)", widths);
    if (widest > 1) let(builder, "$width", "cover($width, %d) * %d", widest, widest);
}

/* Tall strips repeat less of their neighbours' work, and short ones are enough to go round. Each
 * group of a kernel with sinks leaves results to join, so there are fewer. In a grid of rank 1, a
 * group's steps go along the row. */
static const Formula *cut_strips(Builder *builder, const Formula *warm_up) {
    const Kernel *kernel = builder->kernel;
    int unrolled = kernel->pipeline->unrolled_steps;
    const Formula *most = kernel->sinks.count ? number_formula(builder->arena, TALLEST_STRIP)
                                              : formula(builder->arena, "$cpu ? %d : 8 + 4 * %f",
                                                        TALLEST_STRIP, warm_up),
                  *wanted = formula(builder->arena, "$units * ($cpu ? 4 : %d)",
                                    STRIPS_PER_GPU_UNIT / (kernel->sinks.count ? 2 : 1));
    let(builder, "$across", "max(cover($width, max($GROUP * $RUN - $halo, 1)), 1)");
    builder->plan->pieces =
        let(builder, "$wide", "$cpu ? cover($width, $across * %d) * %d : $GROUP * $RUN - $halo",
            1 << kernel->pipeline->extreme.columns, 1 << kernel->pipeline->extreme.columns);
    if (builder->bounds.count == 1) {
        builder->plan->rows = let(builder, "$tall", "min(cover($across, %f), %f)", wanted, most);
        step(builder, KSPEC_ARGUMENT, "$cut", "$across, 1, $wide, $tall");
        return formula(builder->arena, "cover($across, $tall)");
    }
    let(builder, "$bands", "cover(%f, $across * $planes)", wanted);
    let(builder, "$tall", "max(min(cover($steps_down, $bands), %f), max($cpu ? 16 : 4, %f))", most,
        warm_up);
    builder->plan->rows = let(builder, "$tall", "$cpu ? $tall : cover($tall + %f, %d) * %d - %f",
                              warm_up, unrolled, unrolled, warm_up);
    step(builder, KSPEC_ARGUMENT, "$cut", "$across, cover($steps_down, $tall), $wide, $tall");
    return formula(builder->arena, "$across * cover($steps_down, $tall) * $planes");
}

/* Rings that the launch sizes may turn out too large for the run that the schedule chose. */
static const Formula *gpu_run(Builder *builder) {
    Arena *arena = builder->arena;
    const Pipeline *pipeline = builder->kernel->pipeline;
    Amount registers = ring_registers(arena, pipeline, pipeline->gpu_run);
    int shorter = shorter_run(pipeline, pipeline->gpu_run);
    if (shorter == pipeline->gpu_run || !registers.formula)
        return number_formula(arena, pipeline->gpu_run);
    return formula(arena, "%f <= %d ? %d : %d", registers.formula, FEW_STRIP_REGISTERS,
                   pipeline->gpu_run, shorter);
}

/* Returns the local memory that the sinks take on a GPU. */
static const Formula *define_sinks(Builder *builder, Formulas *conditions) {
    const Kernel *kernel = builder->kernel;
    int exchange = 0, tables = 0;
    for (int i = 0; i < kernel->sinks.count; i++) {
        int bytes = exchange_bytes(kernel->sinks.items[i], 1, 1);
        if (bytes > exchange) exchange = bytes;
    }
    define(builder, "$EXCHANGE", "$GROUP * %d", exchange);
    for (int i = 0; i < kernel->sinks.count; i++) {
        if (!is_table(kernel->sinks.items[i])) continue;
        define_form(builder, kernel->sinks.items[i], &builder->plan->sinks[i]);
        APPEND(builder->arena, *conditions,
               formula(builder->arena, "!%f", builder->plan->sinks[i].form));
        tables += STRIP_TABLE_BYTES;
    }
    return formula(builder->arena, "$EXCHANGE + %d", tables);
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
static const Formula *has_room(Builder *builder, const Formula *sink_bytes) {
    Arena *arena = builder->arena;
    const Pipeline *pipeline = builder->kernel->pipeline;
    Amount registers = ring_registers(arena, pipeline, shorter_run(pipeline, pipeline->gpu_run));
    const Formula *gpu = formula(arena, "%d * $RUN * $GROUP * 4 + %f <= $local_memory",
                                 exchanged_words(pipeline), sink_bytes);
    if (registers.formula)
        gpu = formula(arena, "%f && %f <= %l", gpu, registers.formula,
                      registers.value > FEW_STRIP_REGISTERS ? registers.value
                                                            : FEW_STRIP_REGISTERS + 8);
    return formula(
        arena, "2 * $halo <= $GROUP * $RUN && ($cpu ? %d && $ring_bytes * $RUN <= %d : %d && %f)",
        pipeline->families >> FAMILY_CPU & 1, MOST_RING_BYTES, pipeline->families >> FAMILY_GPU & 1,
        gpu);
}

void plan_strips(Builder *builder) {
    /* The families may cut the same passes into different pipelines. */
    static const char *const names[] = {NULL, "$fused_on_gpu", "$fused_on_cpu", "$fused"};
    Arena *arena = builder->arena;
    const Pipeline *pipeline = builder->kernel->pipeline;
    KernelPlan *plan = builder->plan;
    Formulas grid = four(builder, builder->bounds, 1), conditions = {0};
    Planes planes = list_planes(builder);
    measure_planes(builder, planes);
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
    const Formula *room = has_room(builder, define_sinks(builder, &conditions));
    APPEND(arena, conditions, room);
    APPEND(arena, conditions,
           formula(arena, "$width >= ($cpu || $points < %d ? %d : %d)", LARGE_GRID,
                   LEAST_STRIP_COLUMNS, LEAST_GPU_COLUMNS));
    require_room_to_reflect(builder, planes, warm_up,
                            formula(arena, "%f + %f + %f", left, right, reach), &conditions);
    require_plain_sizes(builder, planes, &conditions);
    APPEND_ALL(arena, conditions, pipeline->conditions);
    plan->applies = let(builder, names[pipeline->families], "%f", all_of(builder, conditions));

    let(builder, "$planes", "%f ? %f * %f : 1", plan->applies, grid.items[0], grid.items[1]);
    add_step(builder, KSPEC_ARGUMENT, "$extent", grid);
    step(builder, KSPEC_ARGUMENT, "$low", "0, 0, 0, 0");
    step(builder, KSPEC_ARGUMENT, "$high", "0, 0, $inner_steps, $inner_width");
    step(builder, KSPEC_ARGUMENT, "$inverses", "0, 0, 0, 0");
    const Formula *groups = cut_strips(builder, warm_up);
    step(builder, KSPEC_ARGUMENT, "$steps", "$steps_down, $width, 0, 0");
    plan->groups = let(builder, "$groups", "%f ? %f : 0", plan->applies, groups);
}
