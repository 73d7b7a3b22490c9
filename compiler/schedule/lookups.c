#include "schedule/lookups.h"

#include "ir/rewrite.h"
#include "transform/tabulate.h"

/* Tables and ordered sinks count on having all of local memory. */
void add_lookups(Arena *arena, Kernel *kernel) {
    if (kernel->count > 1 || !kernel->pass->rank || has_sink(kernel, TABLE_SINKS | ORDERED_SINKS))
        return;
    Stage *stage = kernel->stages.items;
    Tabulation tabulation = tabulate(arena, stage->pass, kernel->buffers.count);
    if (!tabulation.entries.count) return;
    for (int i = 0; i < tabulation.entries.count; i++) {
        Buffer *lookup = NEW(arena, Buffer);
        *lookup = (Buffer){BUFFER_LOOKUP, SPACE_LOCAL, format(arena, "lookup%d", i + 1),
                           .read = tabulation.entries.items[i], .stages = 1};
        APPEND(arena, kernel->buffers, lookup);
    }
    stage->pass = pass_with_body(arena, stage->pass, tabulation.body);
    int64_t cost = measure_block(tabulation.body).cost;
    if (kernel->unrolling == UNROLL_ALWAYS && cost < kernel->measure.cost)
        kernel->measure.cost = cost;
}
