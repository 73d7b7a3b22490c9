/* Gives each sink a sweep whose traversal suits it, with as few sweeps as possible. */
#include "plan/planner.h"

static int add_sweep(Planner *planner, Sweep sweep) {
    sweep.suffix = planner->sweeps.count ? number(planner, planner->sweeps.count) : "";
    for (int axis = 0; sweep.traversal == TRAVERSAL_TILES && axis < MAX_RANK; axis++)
        sweep.order[axis] = axis;
    APPEND(planner->arena, planner->sweeps, sweep);
    return planner->sweeps.count - 1;
}

static bool keeps_axis(const Sink *sink, int grid_axis) {
    for (int axis = 0; axis < sink->array->rank; axis++)
        if (sink->pattern.grid_axis[axis] == grid_axis) return true;
    return false;
}

/* Panels serve an axis fold if the outer axes that it keeps are their slowest. */
static bool join_panels(const Planner *planner, Sweep *sweep, const Sink *sink) {
    int kept = 0;
    if (sweep->traversal != TRAVERSAL_PANELS || sweep->totals) return false;
    for (int i = 0; i < planner->pass->rank - 1; i++)
        if (keeps_axis(sink, sweep->order[i]) && kept++ != i) return false;
    if (sink->kind == SINK_ROWS) return true;
    if (sweep->stack_axes < 0) sweep->stack_axes = kept;
    return sweep->stack_axes == kept;
}

static void assign_panels(Planner *planner, Sink *sink) {
    for (sink->sweep = 0; sink->sweep < planner->sweeps.count; sink->sweep++)
        if (join_panels(planner, &planner->sweeps.items[sink->sweep], sink)) return;
    Sweep sweep = {.traversal = TRAVERSAL_PANELS, .suffix = "", .stack_axes = -1};
    for (int kept = 1, count = 0; kept >= 0; kept--)
        for (int axis = 0; axis < planner->pass->rank - 1; axis++)
            if (keeps_axis(sink, axis) == kept) sweep.order[count++] = axis;
    join_panels(planner, &sweep, sink);
    bool takes_main = planner->sweeps.items[0].traversal == TRAVERSAL_TILES;

    if (takes_main) planner->sweeps.items[0] = sweep;
    sink->sweep = takes_main ? 0 : add_sweep(planner, sweep);
}

/* The sweep that leaves totals for sweep `leader`. It comes later, so it runs earlier. */
static int totals_sweep(Planner *planner, int leader) {
    for (int i = 0; i < planner->sweeps.count; i++)
        if (planner->sweeps.items[i].totals && planner->sweeps.items[i].leader == leader) return i;
    return add_sweep(planner, (Sweep){.traversal = planner->sweeps.items[leader].traversal,
                                      .totals = true,
                                      .leader = leader});
}

static const char *activity(Planner *planner, const Sink *sink) {
    if (planner->sweeps.count == 1) return NULL;
    if (!sink->other_sweep) return format(planner->arena, "SWEEP == %d", sink->sweep);
    if (!is_table(sink))
        return format(planner->arena, "SWEEP == %d || SWEEP == %d", sink->sweep, sink->other_sweep);
    return format(planner->arena, "SWEEP == (%sform == 1 ? %d : 0)", sink->instance.label,
                  sink->other_sweep);
}

/* Panels that only fold rows, in the grid's order, are better walked along them. */
static bool walks_rows(const Planner *planner, int index) {
    const Sweep *sweep = &planner->sweeps.items[index];
    for (int axis = 0; axis < planner->pass->rank - 1; axis++)
        if (sweep->order[axis] != axis) return false;
    return sweep->traversal == TRAVERSAL_PANELS && sweep->stack_axes < 0 && !planner->held_bytes;
}

void assign_sweeps(Planner *planner) {
    PassPlan *plan = planner->plan;
    bool ordered = has_sink(plan, ORDERED_SINKS);
    add_sweep(planner, (Sweep){.traversal = ordered ? TRAVERSAL_CHUNKS : TRAVERSAL_TILES});
    for (int i = 0; i < plan->sinks.count; i++) {
        Sink *sink = plan->sinks.items[i];
        if (needs_panels(sink)) assign_panels(planner, sink);
        planner->sweeps.items[sink->sweep].scans |= sink->kind == SINK_COLUMN_SCAN;
        if (sink->array->reducer == REDUCER_SCAN || is_ordered(sink))
            sink->other_sweep = totals_sweep(planner, sink->sweep);
        if (is_table(sink) && may_be_sliced(sink)) {
            sink->other_sweep =
                add_sweep(planner, (Sweep){.traversal = TRAVERSAL_TILES, .sliced = sink});
            plan->slices = true;
        }
    }
    for (int i = 0; i < planner->sweeps.count; i++) {
        Traversal *traversal = &planner->sweeps.items[i].traversal;
        if (walks_rows(planner, i)) *traversal = TRAVERSAL_ROWS;
        plan->has_rows |= *traversal == TRAVERSAL_ROWS;
        plan->takes_steps |= *traversal == TRAVERSAL_CHUNKS || *traversal == TRAVERSAL_PANELS;
    }
    plan->only_tiles = planner->sweeps.items[0].traversal == TRAVERSAL_TILES;
    plan->has_extra_sweeps = planner->sweeps.count > 1;
    for (int i = 0; i < plan->sinks.count; i++)
        plan->sinks.items[i]->active = activity(planner, plan->sinks.items[i]);
}

/* A CPU has no tiles. Panels let it hold what depends on the column alone, and narrow ones keep the
 * rows that a transposed read crosses in its cache. */
Traversal cpu_traversal(const Planner *planner, const Sweep *sweep) {
    if (sweep->traversal != TRAVERSAL_TILES) return sweep->traversal;
    return planner->held_bytes || planner->plan->temp ||
                   (planner->crosses && planner->pass->rank == 2)
               ? TRAVERSAL_PANELS
               : TRAVERSAL_CHUNKS;
}

const char *name_in(Planner *planner, const Sweep *sweep, const char *word) {
    return own_name(planner, word, sweep->suffix);
}

const char *sweep_name(Planner *planner, int sweep, const char *word) {
    return name_in(planner, &planner->sweeps.items[sweep], word);
}
