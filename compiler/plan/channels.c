/* A grid whose last axis counts a few channels has no runs to speak of. If no sink minds the order,
 * that axis trades places with the one before it. */
#include "plan/planner.h"

enum { MOST_CHANNELS = 4 };

static bool is_short(const Expression *bound) {
    return is_constant(bound) && integer_value(bound) >= 1 && integer_value(bound) <= MOST_CHANNELS;
}

bool ends_in_channels(const Planner *planner) {
    const Pass *pass = planner->pass;
    const PassPlan *plan = planner->plan;
    if (pass->rank < 2 || planner->flattens || !is_short(pass->bounds[pass->rank - 1]) ||
        is_short(pass->bounds[pass->rank - 2]))
        return false;
    for (int family = 0; family < FAMILY_COUNT; family++)
        if (pass->layouts[family].group || pass->layouts[family].item_columns) return false;
    for (int i = 0; i < plan->sinks.count; i++)
        if (plan->sinks.items[i]->array->reducer == REDUCER_POSITION) return false;
    return !has_sink(plan, ORDERED_SINKS | PANEL_SINKS);
}

void trade_last_axes(const Planner *planner) {
    OpPlan *op = planner->op;
    int index = planner->plan->first;
    Pass *pass = op->op->passes.items[index], before = *pass;
    int last = pass->rank - 1;
    const char *bounds[] = {op->bounds[index][last], op->bounds[index][last - 1]};
    for (int k = 0; k < 2; k++) {
        int axis = last - 1 + k;
        pass->grid[axis] = before.grid[last - k];
        pass->grid[axis]->axis = axis;
        pass->bounds[axis] = before.bounds[last - k];
        op->bounds[index][axis] = bounds[k];
    }
    /* A work-item takes all channels of a point, so that its neighbours' accesses join its own. */
    pass->layouts[FAMILY_GPU].item_rows = integer_value(pass->bounds[last - 1]);
    pass->layouts[FAMILY_GPU].item_columns = planner->plan->sinks.count ? 8 : 2;
    for (int i = 0; i < pass->streams.count; i++) {
        Stream *stream = pass->streams.items[i];
        for (int axis = 0; axis < stream->array->rank; axis++)
            if (stream->pattern.grid_axis[axis] >= last - 1)
                stream->pattern.grid_axis[axis] = 2 * last - 1 - stream->pattern.grid_axis[axis];
    }
}
