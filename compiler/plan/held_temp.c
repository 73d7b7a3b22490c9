/* Plans a pass that makes the rows of a temp as it needs them; see traversal/held_temp.cl. */
#include "plan/planner.h"

/* For each column. A GPU holds the rows in registers, and makes them again for each block. */
enum { MOST_GPU_ROWS = 7, MOST_GPU_BYTES = 112, MOST_CPU_BYTES = 256 };

/* The maker's windows move with each row of the temp that a point reads. */
static void widen_window(Planner *planner, Window *window, struct WindowAxis temp) {
    Arena *arena = planner->arena;
    for (int axis = 0; axis < window->array->rank; axis++) {
        struct WindowAxis *reach = &window->axes[axis];
        if (reach->grid_axis != 0) continue;
        if (temp.back || reach->back) {
            Reach own = whole_reach(planner, *reach), rows = whole_reach(planner, temp);
            long long scale = reach->scale;
            stretch_window(planner, window, axis,
                           (Reach){format(arena, "(%s + %lld * %s)", own.low, scale, rows.low),
                                   format(arena, "(%s + %lld * %s)", own.high, scale, rows.high)});
        }
        reach->low += reach->scale * temp.low;
        reach->high += reach->scale * temp.high;
    }
}

static void note_read(Visitor *visitor, Expression *node) {
    const PassPlan *plan = *(const PassPlan **)visitor->context;
    if (plan && node->array == plan->temp && node->window != plan->temp_window)
        *(const PassPlan **)visitor->context = NULL;
}

bool hold_temp(Planner *planner) {
    PassPlan *plan = planner->plan;
    for (int i = 0; i < plan->windows.count; i++)
        if (plan->windows.items[i]->array == plan->temp) plan->temp_window = plan->windows.items[i];
    const PassPlan *sound = plan;
    visit_block(&(Visitor){.expression = note_read, .context = (void *)&sound},
                plan->phases[1].pass->body);
    if (!sound || !plan->temp_window || plan->held.count || plan->pairs || !plan->unrolls ||
        planner->measure.has_open_loops)
        return false;
    struct WindowAxis *rows = &plan->temp_window->axes[0], columns = plan->temp_window->axes[1];
    if (rows->low > 0) rows->low = 0;
    if (rows->high < 0) rows->high = 0;
    if (rows->grid_axis != 0 || rows->scale != 1 || columns.scale != 1 || columns.low ||
        columns.high || columns.back ||
        rows->high - rows->low >= MOST_CPU_BYTES / type_size(plan->temp->element))
        return false;
    for (int i = 0; i < plan->windows.count; i++)
        if (plan->windows.items[i]->phases & 1)
            widen_window(planner, plan->windows.items[i], *rows);
    return true;
}

const char *run_for_temp(Planner *planner, int run) {
    enum { STACK_BYTES = 128 << 10 };
    Reach reach = whole_reach(planner, planner->plan->temp_window->axes[0]);
    return format(planner->arena, "min(%d, power(max(%d / (%s - %s + 1), 1)))", run,
                  STACK_BYTES / type_size(planner->plan->temp->element), reach.high, reach.low);
}

const char *when_temp_is_held(Planner *planner) {
    const PassPlan *plan = planner->plan;
    struct WindowAxis rows = plan->temp_window->axes[0];
    int size = type_size(plan->temp->element), most = MOST_GPU_ROWS;
    while (most > 1 && (most * size > MOST_GPU_BYTES ||
                        most * plan->phases[0].pass->measure.cost > UNROLLED_COST))
        most--;
    if (!plan->fixes && rows.high - rows.low < most) return NULL;
    Reach reach = whole_reach(planner, rows);
    return let(planner, "$joined", "%s && %s - %s < ($cpu ? %d : %d)",
               when_fixed(planner, "1", "0"), reach.high, reach.low, MOST_CPU_BYTES / size, most);
}
