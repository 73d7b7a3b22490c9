/* Finds reads at bounded offsets from the point. Away from the grid's rim they need no border, and
 * a GPU can load them for a whole block at once. */
#include "plan/planner.h"

enum {
    MAX_INDEX_NODES = 64,
    MAX_OFFSET = 1 << 16,
    MAX_SCALE = 4,
    MAX_LOADED_OFFSET = 16,
    MAX_LOADED_ROWS = 32,
    MAX_WINDOWS = 16
};

/* scale * grid variable + offset, where the offset is made of constants and constant loops. */
typedef struct Affine {
    int grid_axis;
    int64_t scale;
    Expression *offset;
} Affine;

static bool is_zero(const Expression *node) {
    return is_constant(node) && integer_value(node) == 0;
}

static bool split(Planner *planner, Expression *node, Affine *result, int *budget);

static bool split_operation(Planner *planner, Expression *node, Affine *result, int *budget) {
    Affine parts[2] = {{FIXED_AXIS, 0, NULL}, {FIXED_AXIS, 0, NULL}};
    if (node->operands.count > 2 || node->overflows) return false;
    for (int i = 0; i < node->operands.count; i++)
        if (!split(planner, operand(node, i), &parts[i], budget)) return false;
    if (parts[0].scale && parts[1].scale) return false;
    int moving = parts[1].scale != 0;
    *result = parts[moving];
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

static bool split(Planner *planner, Expression *node, Affine *result, int *budget) {
    const Variable *variable = node->variable;
    *result = (Affine){FIXED_AXIS, 0, node};
    if (--*budget < 0 || !is_integer(node->type) || node->type.lanes > 1) return false;
    if (is_constant(node) || (variable && variable->trips)) return true;
    if (variable && variable->kind == VARIABLE_GRID) {
        *result = (Affine){variable->axis, 1,
                           integer_node(planner->arena, SCALAR_I64, node->span, wide(0))};
        return true;
    }
    if (variable)
        return variable->kind == VARIABLE_LET && split(planner, variable->value, result, budget);
    return (node->kind == EXPRESSION_OPERATION || node->kind == EXPRESSION_CONVERT) &&
           split_operation(planner, node, result, budget);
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

void find_window(Planner *planner, Expression *read) {
    Window found = {.array = read->array, .needs_border = !read->proven};
    Expressions offsets = {0};
    unsigned moving = 0;
    for (int axis = 0; axis < read->array->rank; axis++) {
        Affine index;
        int budget = MAX_INDEX_NODES;
        if (!split(planner, operand(read, axis), &index, &budget) ||
            (index.scale && moving >> index.grid_axis & 1))
            return;
        int64_t low = wide_to_i64(index.offset->range[ANY_SIZES].low),
                high = wide_to_i64(index.offset->range[ANY_SIZES].high);
        if (low < (index.scale ? -MAX_OFFSET : 0) || high > MAX_OFFSET) return;
        if (index.scale) moving |= 1U << index.grid_axis;
        found.axes[axis] = (struct WindowAxis){index.grid_axis, index.scale, low, high};
        APPEND(planner->arena, offsets, index.offset);
    }
    if (!moving) return;
    read->window = join_window(planner, &found);
    read->offsets = offsets;
}

static int words_for(int64_t elements, int size) {
    return elements > 0 ? (int)((elements * size + 3) / 4) : 0;
}

/* The array's last axis must run along the block: along its columns, or down its rows if the read
 * is transposed. */
void choose_loaded_windows(Planner *planner) {
    for (int i = 0; i < planner->plan->windows.count; i++) {
        Window *window = planner->plan->windows.items[i];
        const Array *array = window->array;
        const struct WindowAxis *last = &window->axes[array->rank - 1];
        int64_t rows = 1;
        for (int axis = 0; axis + 1 < array->rank && rows <= MAX_LOADED_ROWS; axis++)
            rows *= window->axes[axis].high - window->axes[axis].low + 1;
        bool along =
            last->scale && last->grid_axis >= planner->pass->rank - (only_tiles(planner) ? 2 : 1);
        window->loaded = along && planner->plan->unrolls && !array->is_image &&
                         rows <= MAX_LOADED_ROWS && last->low >= -MAX_LOADED_OFFSET &&
                         last->high <= MAX_LOADED_OFFSET;
        window->before = words_for(-last->low, type_size(array->element));
        window->after = words_for(last->high - last->scale + 1, type_size(array->element));
    }
}

void inner_bounds(Planner *planner, int grid_axis, const char **low, const char **high) {
    Arena *arena = planner->arena;
    int64_t first = 0;
    for (int i = 0; i < planner->plan->windows.count; i++) {
        const Window *window = planner->plan->windows.items[i];
        const Array *array = window->array;
        for (int axis = 0, size = type_size(array->element); axis < array->rank; axis++) {
            struct WindowAxis reach = window->axes[axis];
            if (!reach.scale && grid_axis == planner->pass->rank - 1)
                *high = format(arena, "(%s.shape%d > %lld ? %s : 0)", array->name, axis,
                               (long long)reach.high, *high);
            if (reach.grid_axis != grid_axis) continue;
            if (window->loaded && axis == array->rank - 1) {
                int slack =
                    scalar_size(array->element.scalar) < 4; /* a word, for rows at odd addresses */
                reach.low = -((4 * (window->before + slack) + size - 1) / size);
                reach.high = reach.scale - 1 + (4 * (window->after + slack) + size - 1) / size;
            }
            if (first < (reach.scale - 1 - reach.low) / reach.scale)
                first = (reach.scale - 1 - reach.low) / reach.scale;
            *high = format(arena, "min(%s, cover(%s.shape%d - %lld, %lld))", *high, array->name,
                           axis, (long long)reach.high, (long long)reach.scale);
        }
    }
    *low = number(planner, first);
}
