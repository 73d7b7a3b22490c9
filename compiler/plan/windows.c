/* Finds reads at bounded offsets from the point. Away from the grid's rim they need no border, and
 * a GPU can load them for a whole block at once. */
#include "plan/planner.h"

enum { MAX_INDEX_NODES = 64, MAX_OFFSET = 1 << 16, MAX_SCALE = 16, MAX_WINDOWS = 16 };

/* scale * grid variable + offset, where the offset is made of constants and constant or steady
 * loops. */
typedef struct Affine {
    int grid_axis;
    int64_t scale;
    Expression *offset;
    bool steady;
} Affine;

static bool is_zero(const Expression *node) {
    return is_constant(node) && integer_value(node) == 0;
}

static bool split(Planner *planner, Expression *node, Affine *result, int *budget);

static bool split_operation(Planner *planner, Expression *node, Affine *result, int *budget) {
    Affine parts[2] = {{.grid_axis = FIXED_AXIS}, {.grid_axis = FIXED_AXIS}};
    if (node->operands.count > 2 || node->overflows) return false;
    for (int i = 0; i < node->operands.count; i++)
        if (!split(planner, operand(node, i), &parts[i], budget)) return false;
    if (parts[0].scale && parts[1].scale) return false;
    int moving = parts[1].scale != 0;
    *result = parts[moving];
    result->steady |= parts[!moving].steady;
    if (result->scale && is_operation(node, OP_MULTIPLY)) {
        Expression *factor = parts[!moving].offset;
        if (!is_constant(factor) || integer_value(factor) < 1 ||
            integer_value(factor) > MAX_SCALE / result->scale)
            return false;
        result->scale *= integer_value(factor);
    } else if (result->scale && !is_operation(node, OP_ADD) &&
               !(is_operation(node, OP_SUBTRACT) && !moving)) {
        return false;
    }
    Expression *offset =
        new_node(planner->arena, node->kind, node->type, node->span, node->operands.count,
                 (Expression *[]){parts[0].offset, parts[1].offset});
    offset->operation = node->operation;
    result->offset = is_operation(node, OP_ADD) && is_zero(parts[moving].offset)
                         ? parts[!moving].offset
                         : finish_node(planner->arena, offset);
    return true;
}

static bool split_parts(Planner *planner, Expression *node, Affine *result, int *budget) {
    const Variable *variable = node->variable;
    *result = (Affine){FIXED_AXIS, 0, node, false};
    if (--*budget < 0 || !is_integer(node->type) || node->type.lanes > 1) return false;
    if (is_constant(node) || (variable && variable->trips)) return true;
    if (variable && variable->kind == VARIABLE_GRID) {
        *result = (Affine){variable->axis, 1,
                           integer_node(planner->arena, SCALAR_I64, node->span, wide(0)), false};
        return true;
    }
    if (variable)
        return variable->kind == VARIABLE_LET && split(planner, variable->value, result, budget);
    return (node->kind == EXPRESSION_OPERATION || node->kind == EXPRESSION_CONVERT) &&
           split_operation(planner, node, result, budget);
}

static bool split(Planner *planner, Expression *node, Affine *result, int *budget) {
    Reach reach;
    if (split_parts(planner, node, result, budget)) return true;
    *result = (Affine){FIXED_AXIS, 0, node, true};
    return *budget >= 0 && steady_reach(planner, node, false, &reach);
}

static bool same_motion(const Window *left, const Window *right) {
    for (int axis = 0; left->array == right->array && axis < left->array->rank; axis++)
        if (left->axes[axis].grid_axis != right->axes[axis].grid_axis ||
            left->axes[axis].scale != right->axes[axis].scale)
            return false;
    return left->array == right->array;
}

static Window *join_window(Planner *planner, const Window *found) {
    PassPlan *plan = planner->plan;
    for (int i = 0; i < plan->windows.count; i++) {
        Window *window = plan->windows.items[i];
        if (!same_motion(window, found)) continue;
        for (int axis = 0; axis < found->array->rank; axis++) {
            if (found->axes[axis].low < window->axes[axis].low)
                window->axes[axis].low = found->axes[axis].low;
            if (found->axes[axis].high > window->axes[axis].high)
                window->axes[axis].high = found->axes[axis].high;
        }
        window->needs_border |= found->needs_border;
        return window;
    }
    if (plan->windows.count == MAX_WINDOWS) return NULL;
    Window *window = NEW(planner->arena, Window);
    *window = *found;
    window->label = format(planner->arena, "%snear%s", found->array->label,
                           plan->windows.count ? number(planner, plan->windows.count + 1) : "");
    APPEND(planner->arena, plan->windows, window);
    return window;
}

void stretch_window(Planner *planner, Window *window, int axis, Reach reach) {
    Arena *arena = planner->arena;
    struct WindowAxis *stretched = &window->axes[axis];
    Reach *all = &stretched->stretched;
    all->low = all->low ? format(arena, "min(%s, %s)", all->low, reach.low) : reach.low;
    all->high = larger(planner, all->high, reach.high);
    stretched->back = format(arena, "%s_back%d", window->label, axis);
    stretched->ahead = format(arena, "%s_ahead%d", window->label, axis);
    window->stretches = true;
}

Reach whole_reach(Planner *planner, struct WindowAxis axis) {
    Reach reach = {number(planner, axis.low), number(planner, axis.high)};
    return axis.back ? (Reach){format(planner->arena, "min(%s, %s)", reach.low, axis.stretched.low),
                               larger(planner, reach.high, axis.stretched.high)}
                     : reach;
}

void find_window(Planner *planner, Expression *read) {
    Window found = {.array = read->array, .needs_border = !read->proven};
    Expressions offsets = {0};
    unsigned moving = 0, steady = 0;

    for (int axis = 0; axis < read->array->rank; axis++) {
        Affine index;
        Reach reach;
        int budget = MAX_INDEX_NODES;
        if (!split(planner, operand(read, axis), &index, &budget) ||
            (index.scale && moving >> index.grid_axis & 1) ||
            (index.steady && (!index.scale || !steady_reach(planner, index.offset, false, &reach))))
            return;
        int64_t low = index.steady ? 0 : wide_to_i64(index.offset->range[ANY_SIZES].low),
                high = index.steady ? 0 : wide_to_i64(index.offset->range[ANY_SIZES].high);
        if (low < (index.scale ? -MAX_OFFSET : 0) || high > MAX_OFFSET) return;
        if (index.scale) moving |= 1U << index.grid_axis;
        steady |= (unsigned)index.steady << axis;
        found.axes[axis] = (struct WindowAxis){
            .grid_axis = index.grid_axis, .scale = index.scale, .low = low, .high = high};
        APPEND(planner->arena, offsets, index.offset);
    }
    Window *window = moving ? join_window(planner, &found) : NULL;
    for (int axis = 0; window && axis < read->array->rank; axis++) {
        Reach reach;
        if (steady >> axis & 1 && steady_reach(planner, offsets.items[axis], true, &reach))
            stretch_window(planner, window, axis, reach);
    }
    if (window) window->phases |= 1U << planner->phase;
    read->window = window;
    read->offsets = offsets;
}
