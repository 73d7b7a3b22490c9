#include "launch/look_back.h"

#include "launch/specialize.h"
#include "schedule/sinks.h"

enum {
    SCAN_GROUP = 256,
    LIST_GROUP = 128,
    LEAST_BATCHES = 4, /* for each unit: a smaller input is still in the cache for a second sweep */
    GROUPS_PER_UNIT = 8,
    PATIENCE = 512, /* reads of memory: far longer than a running group takes to post */
    EXCHANGE_HEAD = 80 /* bytes for the ticket, the verdict and one value */
};

/* Each batch waits for its turn, so it is longer than the step of a chunk, if the body is cheap. A
 * list waits in local memory, but a scan in registers. A keyed one has more to post. */
static int batch_runs(const Kernel *kernel) {
    bool is_longest = false;
    for (int i = 0; i < kernel->sinks.count; i++)
        is_longest |=
            kernel->sinks.items[i]->kind == SINK_LIST || is_keyed_scan(kernel->sinks.items[i]);
    int runs = kernel->sweeps.items[0].runs,
        times = buffer_of(kernel, BUFFER_WINDOW) ? 2 : 3 + is_longest;
    int64_t cost = (kernel->measure.cost + kernel->locality.border_cost) * kernel->block.run * runs;
    if (kernel->measure.has_open_loops) return runs;
    while (times > 1 && times * cost > BLOCK_COST) times--;
    return times * runs;
}

void choose_look_back(Builder *builder, int64_t largest) {
    const Kernel *kernel = builder->kernel;
    if (!may_look_back(kernel)) return;
    int value_bytes = 0, item_bytes = 0;
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        if (partial_bytes(sink) > value_bytes) value_bytes = partial_bytes(sink);
        if (sink->kind == SINK_LIST) item_bytes = fed_bytes(sink);
    }
    let(builder, "$batch_runs", "%f", affordable(builder, batch_runs(kernel), BLOCK_COST));
    const Formula *bytes =
        let(builder, "$batch_bytes", "%d + $batch_runs * $RUN * %d", value_bytes, item_bytes);
    int64_t wanted = item_bytes ? LIST_GROUP : SCAN_GROUP;
    const Formula *group =
        let(builder, "$batch_group",
            "power(max(min(min(%l, $group_limit), $local_memory * 3 / 4 / %f), 1))",
            largest < wanted ? largest : wanted, bytes);
    const Formula *batch = formula(builder->arena, "%f * $batch_runs * $RUN", group);
    define(builder, "$LOOKS_BACK",
           "!$cpu && $nvidia >= %d && $points >= %d * $units * %f && $points / (%f * $batch_runs) "
           "< 1 << 30",
           FIRST_GENERATION, LEAST_BATCHES, batch, group);
    define(builder, "$PATIENCE", "%d", PATIENCE);
    builder->plan->group = define(builder, "$GROUP", "$LOOKS_BACK ? %f : $GROUP", group);
    define(builder, "$EXCHANGE", "$LOOKS_BACK ? %d + $GROUP * %f : $EXCHANGE", EXCHANGE_HEAD,
           bytes);
}

const Formula *look_back_groups(const Cutter *cutter, const Formula *otherwise) {
    Builder *builder = cutter->builder;
    let(builder, "$batches", "$LOOKS_BACK ? cover($runs, $GROUP * $batch_runs) : 0");
    let(builder, "$takers", "min($batches, $units * %d)", GROUPS_PER_UNIT);
    return formula(builder->arena, "$LOOKS_BACK ? $units : %f", otherwise);
}
