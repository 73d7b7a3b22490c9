#include "schedule/runs.h"

#include "schedule/copies.h"
#include "schedule/sinks.h"
#include "schedule/windows.h"
#include "support/counts.h"
#include "transform/transform.h"

enum { CPU_STATE_BYTES = 8192, CPU_COLUMN_BYTES = 24 << 10 };

/* One thread does a whole group's work, so a layout's group and items both lengthen its run. */
static int choose_cpu_run(const Kernel *kernel) {
    Layout layout = kernel->pass->layouts[FAMILY_CPU];
    int run = kernel->measure.has_open_loops || !kernel->unrolling || kernel->locality.crosses
                  ? CPU_SHORT_RUN
              : kernel->loop.prefetches && !kernel->sinks.count ? 256
                                                                : 4096;
    if (layout.group || layout.item_columns)
        run = at_most((int64_t)at_most(layout.group ? layout.group : 1, 4096) *
                          (layout.item_columns ? layout.item_columns : 1),
                      4096);
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        bool by_panels =
            needs_panels(sink) &&
            kernel->sweeps.items[sink->sweep].traversals[FAMILY_CPU] == TRAVERSAL_PANELS;
        if (!is_table(sink) || sink->feeding == FEED_QUEUED)
            run = at_most(at_most(run, by_panels ? 1024 : 256), CPU_STATE_BYTES / fed_bytes(sink));
        if (adds_runs_plainly(sink)) run = at_most(run, PLAIN_ADDITIONS);
    }
    if (column_bytes(kernel)) run = at_most(run, CPU_COLUMN_BYTES / column_bytes(kernel));
    if (copied_bytes(kernel)) run = at_most(run, CPU_COLUMN_BYTES / copied_bytes(kernel));
    return kernel->pass->rank ? power_up_to(run) : 1;
}

static Vectorizing choose_vectorizing(const Kernel *kernel) {
    if (feeds_in_turn(kernel)) return VECTORIZE_NEVER;
    if (kernel->measure.has_arrays || uses_images(kernel->facts)) return VECTORIZE_IF_SAFE;
    return is_specialized(kernel) || kernel->facts->has_polynomials ? VECTORIZE_TWICE
                                                                    : VECTORIZE_ALWAYS;
}

void choose_cpu_loop(Kernel *kernel) {
    CpuLoop *loop = &kernel->loop;
    /* A stencil's rows are mostly in the cache already, and tables are slower than memory. */
    loop->prefetches =
        !kernel->locality.gathers && kernel->pass->rank && !has_sink(kernel, TABLE_SINKS);
    for (int i = 0; i < kernel->buffers.count; i++)
        if (has_footprint(kernel->buffers.items[i]))
            loop->prefetches &= kernel->buffers.items[i]->array->rank < kernel->pass->rank;
    loop->run = choose_cpu_run(kernel);
    loop->vectorizing = choose_vectorizing(kernel);
    loop->step = kernel->facts->halves_column && loop->vectorizing ? 2 : 1;
}
