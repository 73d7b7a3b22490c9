#include "schedule/sweeps.h"

#include "ir/node.h"
#include "schedule/sinks.h"

static Traversal *traversal_of(Sweep *sweep) { return &sweep->traversals[FAMILY_GPU]; }

static int add_sweep(Arena *arena, Kernel *kernel, Traversal traversal, Sweep sweep) {
    *traversal_of(&sweep) = traversal;
    for (int axis = 0; traversal != TRAVERSAL_PANELS && axis < MAX_RANK; axis++)
        sweep.order[axis] = axis;
    APPEND(arena, kernel->sweeps, sweep);
    return kernel->sweeps.count - 1;
}

static bool keeps_axis(const Sink *sink, int grid_axis) {
    for (int axis = 0; axis < sink->array->rank; axis++)
        if (sink->pattern.grid_axis[axis] == grid_axis) return true;
    return false;
}

/* Panels serve an axis fold if the outer axes that it keeps are their slowest. */
static bool share_panels(const Kernel *kernel, Sweep *sweep, const Sink *sink) {
    int kept = 0;
    if (*traversal_of(sweep) != TRAVERSAL_PANELS || sweep->totals) return false;
    for (int i = 0; i < kernel->pass->rank - 1; i++)
        if (keeps_axis(sink, sweep->order[i]) && kept++ != i) return false;
    if (sink->kind == SINK_ROWS) return true;
    if (sweep->stack_axes < 0) sweep->stack_axes = kept;
    return sweep->stack_axes == kept;
}

static void assign_panels(Arena *arena, Kernel *kernel, Sink *sink) {
    for (sink->sweep = 0; sink->sweep < kernel->sweeps.count; sink->sweep++)
        if (share_panels(kernel, &kernel->sweeps.items[sink->sweep], sink)) return;
    Sweep sweep = {.traversals[FAMILY_GPU] = TRAVERSAL_PANELS, .stack_axes = -1};
    for (int kept = 1, count = 0; kept >= 0; kept--)
        for (int axis = 0; axis < kernel->pass->rank - 1; axis++)
            if (keeps_axis(sink, axis) == kept) sweep.order[count++] = axis;
    share_panels(kernel, &sweep, sink);
    sink->sweep = walks_tiles(kernel) ? 0 : add_sweep(arena, kernel, TRAVERSAL_PANELS, sweep);
    kernel->sweeps.items[sink->sweep] = sweep;
}

/* The sweep that leaves totals for sweep `leader`. It comes later, so it runs earlier. */
static int totals_sweep(Arena *arena, Kernel *kernel, int leader) {
    for (int i = 0; i < kernel->sweeps.count; i++)
        if (kernel->sweeps.items[i].totals && kernel->sweeps.items[i].leader == leader) return i;
    return add_sweep(arena, kernel, *traversal_of(&kernel->sweeps.items[leader]),
                     (Sweep){.totals = true, .leader = leader});
}

/* Panels that only fold rows are better walked along them. */
static bool walks_rows(const Kernel *kernel, Sweep *sweep) {
    return *traversal_of(sweep) == TRAVERSAL_PANELS && sweep->stack_axes < 0 &&
           !column_bytes(kernel);
}

void assign_sweeps(Arena *arena, Kernel *kernel) {
    Traversal any = kernel->pass->is_ragged ? TRAVERSAL_RAGGED : TRAVERSAL_TILES;
    bool in_order = any == TRAVERSAL_TILES && has_sink(kernel, ORDERED_SINKS | 1U << SINK_RECORDS);
    add_sweep(arena, kernel, in_order ? TRAVERSAL_CHUNKS : any, (Sweep){0});
    for (int i = 0; i < kernel->sinks.count; i++) {
        Sink *sink = kernel->sinks.items[i];
        if (needs_panels(sink)) assign_panels(arena, kernel, sink);
        kernel->sweeps.items[sink->sweep].scans |= sink->kind == SINK_COLUMN_SCAN;
        if (sink->kind == SINK_COLUMN_SCAN || is_ordered(sink))
            sink->other_sweep = totals_sweep(arena, kernel, sink->sweep);
        if (may_be_sliced(sink))
            sink->other_sweep = add_sweep(arena, kernel, any, (Sweep){.sliced = sink});
    }
    for (int i = 0; i < kernel->sweeps.count; i++)
        if (walks_rows(kernel, &kernel->sweeps.items[i]))
            *traversal_of(&kernel->sweeps.items[i]) = TRAVERSAL_ROWS;
}

/* A CPU has no tiles. Panels let it keep what depends on the column alone, and narrow ones keep the
 * rows that a transposed read crosses in its cache. */
void choose_cpu_traversals(Kernel *kernel) {
    bool goes_down = column_bytes(kernel) || (kernel->locality.crosses && kernel->pass->rank == 2);
    for (int i = 0; i < kernel->sweeps.count; i++) {
        Sweep *sweep = &kernel->sweeps.items[i];
        sweep->traversals[FAMILY_CPU] = *traversal_of(sweep) != TRAVERSAL_TILES
                                            ? *traversal_of(sweep)
                                        : goes_down ? TRAVERSAL_PANELS
                                                    : TRAVERSAL_CHUNKS;
    }
}

/* Whether each stream has the axis as far from its last as the grid has. */
static bool ends_alike(const Pass *pass, int grid_axis) {
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        int axis = stream->array->rank - pass->rank + grid_axis;
        if (stream->array->rank &&
            (stream->array->is_image || axis < 0 || stream->pattern.grid_axis[axis] != grid_axis))
            return false;
    }
    return true;
}

int joinable_axes(const Kernel *kernel) {
    const Pass *pass = kernel->pass;
    unsigned used = grid_axes_in(pass->body);
    bool has_plain_tiles = walks_tiles(kernel) && kernel->block.rows == 1 && !kernel->tiling &&
                           !has_sink(kernel, TABLE_SINKS);
    if (kernel->count > 1 || kernel->axes != AXES_AS_WRITTEN || kernel->sweeps.count > 1 ||
        (!has_plain_tiles && !has_traversal(kernel, TRAVERSAL_ROWS)))
        return 0;
    for (int i = 0; i < kernel->sinks.count; i++)
        for (int axis = 0; axis < pass->rank; axis++)
            if (kernel->sinks.items[i]->kind == SINK_ROWS &&
                keeps_axis(kernel->sinks.items[i], axis))
                used |= 1U << axis;
    int axis = pass->rank - 1;
    while (axis >= 0 && !(used >> axis & 1) && ends_alike(pass, axis)) axis--;
    return pass->rank - 1 - axis;
}
