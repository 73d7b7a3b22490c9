#include "launch/sorting.h"

#include "launch/arguments.h"
#include "launch/look_back.h"
#include "launch/sinks.h"
#include "schedule/sinks.h"
#include "support/counts.h"

enum {
    SORT_GROUP = 256,
    LOCAL_BYTES = 40 << 10, /* that a group takes at most */
    DIGIT_BYTES = 3 * 1024 + 128, /* of those, for the digits' totals and places */
    COUNT_BYTES = 16, /* and for each work-item's share of its team's counts, and of its masks */
    MASK_BYTES = 32,
    CHUNK_BYTES = 256 * 4, /* of a chunk's counts */
    HELD_BYTES = 128, /* of the records that a work-item holds, while two groups fit a unit */
    MOST_ITEMS = 24,
    GPU_SHORT_ROW = 2048,
    CPU_SHORT_ROW = 128,
    GPU_CHUNKS = 6, /* for each unit, which holds two or three groups; add_run allows eight */
    GPU_CHUNK = 8192, /* records, at least */
    CPU_CHUNK = 1 << 15
};

static const Formula *local_bytes(Arena *arena) {
    return formula(arena, "min($local_memory, %d)", LOCAL_BYTES);
}

/* Names the number of rows, and their length before any point is left out. */
static const Formula *measure_rows(Builder *builder, const Sink *sink, SinkPlan *plan) {
    Arena *arena = builder->arena;
    const char *label = sink->label;
    int kept = sink->array->rank - 1, order_bytes = scalar_size(order_scalar(sink));
    Formulas bounds = builder->bounds;
    const Formula *rows = let(builder, own_name(builder, label, "rows"), "%f",
                              product_of(arena, (Formulas){bounds.items, kept}));
    plan->length = let(builder, own_name(builder, label, "length"), "%f",
                       product_of(arena, (Formulas){bounds.items + kept, bounds.count - kept}));
    step(builder, KSPEC_REQUIRE,
         format(arena, "'%s' has {} points to sort together, past the limit of 2^32 - 1",
                sink->array->name),
         "%f < 1 << 32 || !%f, %f", plan->length, rows, plan->length);
    plan->short_row =
        let(builder, own_name(builder, label, "short"), "$cpu ? %d : power(min(%d, %f / %d))",
            CPU_SHORT_ROW, GPU_SHORT_ROW, local_bytes(arena), 2 * (order_bytes + 2));
    plan->chunks = let(builder, own_name(builder, label, "chunks"),
                       "max(min($units * ($cpu ? 2 : %d) / max(%f, 1), %f / ($cpu ? %d : %d)), 1)",
                       GPU_CHUNKS, rows, plan->length, CPU_CHUNK, GPU_CHUNK);
    return rows;
}

/* Whether the body counts the first digit; see sort/first_digit.cl. Tables take all the local
 * memory that is left. The last chunk of a row may be a little shorter than the others. */
static void define_counted(Builder *builder, const Sink *sink, SinkPlan *plan,
                           const Formula *rows) {
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    int bytes = 0;
    for (int i = 0; i < kernel->sinks.count; i++)
        bytes += is_sorted(kernel->sinks.items[i]) * 2 * CHUNK_BYTES;
    const Formula *runs = formula(
        arena, may_look_back(kernel) ? "$LOOKS_BACK ? $GROUP * $batch_runs : $share" : "$share");
    plan->counted = define(
        builder, own_name(builder, sink->label, "counted"),
        "%d && %d <= $local_memory / 8 && %f > 1 && %f * $RUN <= %f / %f * 15 / 16",
        !has_sink(kernel, TABLE_SINKS), bytes, plan->chunks, runs, plan->length, plan->chunks);
    plan->prepare_groups =
        formula(arena, "%f ? ($cpu ? 1 : %f * %f) : 0", plan->counted, rows, plan->chunks);
}

void bind_sorted(Builder *builder, const Sink *sink, SinkPlan *plan) {
    Arena *arena = builder->arena;
    const Array *array = sink->array;
    const char *label = sink->label, *ends = "0";
    const Formula *rows = measure_rows(builder, sink, plan),
                  *bytes = formula(arena, "$points * %d", fed_bytes(sink));
    Formulas shape = array_fields(builder, array, "shape"),
             pitches = array_fields(builder, array, "pitch");
    const Formula *room = shape.items[--shape.count];
    pitches.count--;
    const char *start = pass_start(builder, array),
               *records = pass_scratch(builder, label, "records", "SELF_Fed",
                                       list_of(builder, "%f", bytes)),
               *spare =
                   pass_scratch(builder, label, "spare", "SELF_Fed",
                                list_of(builder, "%d > 1 && %f > %f ? %f : 0", key_digits(sink),
                                        plan->length, plan->short_row, bytes)),
               *counts = pass_scratch(builder, label, "counts", "u32",
                                      list_of(builder, "%f > 1 ? %f * (%f + 1) * %d : 0",
                                              plan->chunks, rows, plan->chunks, CHUNK_BYTES));
    if (sink->kind == SINK_LIST)
        ends = pass_scratch(builder, label, "ends", "i64", list_of(builder, "%f * 8", rows));
    const char *outer = pass_numbers(builder, label, "shape", four(builder, shape, 1)),
               *strides = pass_numbers(builder, label, "strides", four(builder, pitches, 0)),
               *sizes = pass_numbers(
                   builder, label, "sizes",
                   list_of(builder, "%f, %f, %f, %f", rows, plan->length, room, plan->chunks));
    plan->sorter = format(arena, "{%s, %s, %s, %s, %s, %s, %s, %s}", start, outer, strides, records,
                          spare, counts, ends, sizes);
    define_counted(builder, sink, plan, rows);
    plan->initializer = format(arena, "{%s, {%s, %s}}", records, counts, sizes);
    if (sink->kind == SINK_LIST)
        bind_running(builder, sink, plan,
                     format(arena, "%s, LONG_MAX, %s, {%s, %s}", records, ends, counts, sizes));
}

/* Rows in one chunk go through all digits in one launch. */
void plan_sort(Builder *builder, int index) {
    Arena *arena = builder->arena;
    const Sink *sink = builder->kernel->sinks.items[index];
    const SinkPlan *plan = &builder->plan->sinks[index];
    const Formula *rows = formula(arena, "$%srows", sink->label), *bytes = local_bytes(arena);
    int digits = key_digits(sink);
    define(builder, "$SORTING", "%d", index + 1);
    define(builder, "$EXCHANGE", "0");
    define(builder, "$GROUP", "$cpu ? 1 : power(min(min(%d, $group_limit), %f / 128))", SORT_GROUP,
           bytes);
    define(builder, "$SHORT_ROW", "%f", plan->short_row);
    /* Warps rank in their registers; see fold/warp.cl. */
    let(builder, "$in_warps", "!$cpu && $nvidia >= %d && $GROUP %% 32 == 0", FIRST_GENERATION);
    define(builder, "$ITEMS",
           "max(min((%f - %d - $GROUP * ($in_warps ? %d : %d)) / ($GROUP * (%d + 2 * !$in_warps)), "
           "%d), 1)",
           bytes, DIGIT_BYTES, COUNT_BYTES, COUNT_BYTES + MASK_BYTES, fed_bytes(sink),
           at_most(HELD_BYTES / fed_bytes(sink), MOST_ITEMS));
    const Formula *
        some =
           formula(arena, sink->kind == SINK_LIST ? "$points > 0" : "%f <= $SHORT_ROW && $points",
                   plan->length),
       *groups = formula(
           arena, "%f ? cover(%f * min(power(2 * %f - 1), $SHORT_ROW), $cpu ? %d : $SHORT_ROW) : 0",
           some, rows, plan->length, CPU_CHUNK / 8);
    if (sink->array->role == ROLE_TEMP)
        groups = formula(arena, "max(%f, cover(%f * (%s.shape%d - %d * %f), %d))", groups, rows,
                         sink->array->name, sink->array->rank - 1, sink->kind == SINK_RECORDS,
                         plan->length, CPU_CHUNK);
    add_run(builder, (Run){.task = TASK_SORT_SHORT_ROWS}, groups);
    const Formula *units = let(builder, "$sorters", "%f > $SHORT_ROW ? %f * %f : 0", plan->length,
                               rows, plan->chunks),
                  *shared = let(builder, "$sharers", "%f > 1 ? %f : 0", plan->chunks, units);
    for (int digit = 0; digit < digits; digit++) {
        add_step(builder, KSPEC_ARGUMENT, "$cut",
                 list_of(builder, "%d, %f ? %d : %d, 0, 0", digit, shared, digit + 1, digits));
        add_run(builder, (Run){.task = TASK_COUNT_DIGITS},
                digit ? shared : formula(arena, "%f ? 0 : %f", plan->counted, shared));
        add_run(
            builder, (Run){.task = TASK_SUM_DIGITS},
            formula(arena, "%f ? ($cpu ? 1 : %f * 256 / max($GROUP / 32, 1)) : 0", shared, rows));
        add_run(builder, (Run){.task = TASK_SCATTER_DIGITS}, digit ? shared : units);
    }
}
