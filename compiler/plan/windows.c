/* Finds reads at bounded offsets from the point. Away from the grid's rim they need no border, and
 * a GPU can load them for a whole block at once. */
#include "plan/planner.h"

enum {
    MAX_INDEX_NODES = 64,
    MAX_OFFSET = 1 << 16,
    MAX_SCALE = 4,
    MAX_LOADED_OFFSET = 16,
    MAX_LOADED_ROWS = 32,
    MAX_STRETCH = 64, /* of a FIXED variant's loaded window, in elements or rows */
    MAX_WINDOWS = 16
};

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

static void stretch(Planner *planner, Window *window, int axis, const Expression *offset) {
    Arena *arena = planner->arena;
    struct WindowAxis *stretched = &window->axes[axis];
    Reach reach, *all = &stretched->stretched;
    steady_reach(planner, offset, true, &reach);
    all->low = all->low ? format(arena, "min(%s, %s)", all->low, reach.low) : reach.low;
    all->high = larger(planner, all->high, reach.high);
    stretched->back = format(arena, "%s_back%d", window->label, axis);
    stretched->ahead = format(arena, "%s_ahead%d", window->label, axis);
    window->stretches = true;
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
    for (int axis = 0; window && axis < read->array->rank; axis++)
        if (steady >> axis & 1) stretch(planner, window, axis, offsets.items[axis]);
    read->window = window;
    read->offsets = offsets;
}

/* More than two words are loaded four at a time. */
static int words_for(int64_t elements, int size) {
    int words = elements > 0 ? (int)((elements * size + 3) / 4) : 0;
    return words > 2 ? (words + 3) / 4 * 4 : words;
}

static int words_before(const Window *window) {
    return words_for(-window->axes[window->array->rank - 1].low, type_size(window->array->element));
}

static int words_after(const Window *window) {
    const struct WindowAxis *last = &window->axes[window->array->rank - 1];
    return words_for(last->high - last->scale + 1, type_size(window->array->element));
}

bool follows_columns(const Planner *planner, const Window *window) {
    for (int axis = 0; axis < window->array->rank; axis++)
        if (window->axes[axis].grid_axis == planner->pass->rank - 1) return true;
    return false;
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
            last->scale &&
            last->grid_axis >=
                planner->pass->rank -
                    (planner->plan->only_tiles || !follows_columns(planner, window) ? 2 : 1);
        window->transposed =
            last->grid_axis != planner->pass->rank - 1 && follows_columns(planner, window);
        window->loaded = along && (!window->stretches || planner->plan->fixes) &&
                         planner->plan->unrolls && !array->is_image && rows <= MAX_LOADED_ROWS &&
                         last->low >= -MAX_LOADED_OFFSET && last->high <= MAX_LOADED_OFFSET;
        window->before = number(planner, words_before(window));
        window->after = number(planner, words_after(window));
    }
}

static const char *define_words(Planner *planner, const Window *window, const char *word,
                                const char *stretch, int64_t elements) {
    const char *name = own_name(planner, window->label, word);
    let(planner, name, "cover(max($%s_all + %lld, 0) * %d, 4)", stretch, (long long)elements,
        type_size(window->array->element));
    add_step(planner, KSPEC_DEFINE, name, "$FIXED * (%s > 2 ? cover(%s, 4) * 4 : %s)", name, name,
             name);
    return name + 1;
}

static void define_stretch(Planner *planner, Window *window) {
    for (int axis = 0; axis < window->array->rank; axis++) {
        const struct WindowAxis *reach = &window->axes[axis];
        if (!reach->back) continue;
        if (axis == window->array->rank - 1) {
            window->before = define_words(planner, window, "_before", reach->back, -reach->low);
            window->after = define_words(planner, window, "_after", reach->ahead,
                                         reach->high - reach->scale + 1);
            continue;
        }
        add_step(planner, KSPEC_DEFINE, own_name(planner, reach->back, ""), "$FIXED * $%s_all",
                 reach->back);
        add_step(planner, KSPEC_DEFINE, own_name(planner, reach->ahead, ""), "$FIXED * $%s_all",
                 reach->ahead);
    }
}

/* Names how far the window reaches back and ahead on each axis, and returns its size in rows. */
static const char *measure_stretch(Planner *planner, const Window *window, Strings *conditions) {
    Strings rows = {0};
    for (int axis = 0; axis < window->array->rank; axis++) {
        const struct WindowAxis *reach = &window->axes[axis];
        const char *length = number(planner, reach->high - reach->low + 1);
        if (reach->back) {
            const char *back =
                           let(planner, own_name(planner, reach->back, "_all"), "max(%lld - %s, 0)",
                               (long long)reach->low, reach->stretched.low),
                       *ahead =
                           let(planner, own_name(planner, reach->ahead, "_all"),
                               "max(%s - %lld, 0)", reach->stretched.high, (long long)reach->high);
            length = format(planner->arena, "min(%s + %s + %s, 1 << 10)", back, length, ahead);
        }
        if (axis + 1 < window->array->rank) APPEND(planner->arena, rows, length);
        else if (window->loaded && reach->back)
            APPEND(planner->arena, *conditions,
                   format(planner->arena, "%s <= %d", length, MAX_STRETCH + 1));
    }
    return product(planner, rows);
}

void stretch_windows(Planner *planner) {
    PassPlan *plan = planner->plan;
    Strings conditions = {0};
    for (int i = 0; i < plan->windows.count; i++) {
        const Window *window = plan->windows.items[i];
        if (!window->stretches) continue;
        const char *rows = measure_stretch(planner, window, &conditions);
        if (window->loaded && !equal(rows, "1"))
            APPEND(planner->arena, conditions,
                   format(planner->arena, "%s <= %d", rows, MAX_STRETCH + 1));
    }
    if (!plan->fixes) return;
    define_fixed(planner, conditions);
    for (int i = 0; i < plan->windows.count; i++)
        if (plan->windows.items[i]->loaded) define_stretch(planner, plan->windows.items[i]);
}

/* The elements that a block's loads may touch on one axis, before steady loops stretch them. */
static struct WindowAxis loaded_reach(const Window *window, int axis) {
    struct WindowAxis reach = window->axes[axis];
    Type element = window->array->element;
    if (!window->loaded || axis != window->array->rank - 1) return reach;
    /* A word more for rows at odd addresses, and a wide load more for a stretch. */
    int size = type_size(element), slack = (scalar_size(element.scalar) < 4) + (reach.back ? 4 : 0);
    reach.low = -((4 * (words_before(window) + slack) + size - 1) / size);
    reach.high = reach.scale - 1 + (4 * (words_after(window) + slack) + size - 1) / size;
    return reach;
}

void inner_bounds(Planner *planner, int grid_axis, const char **low, const char **high) {
    Arena *arena = planner->arena;
    int64_t first = 0;
    *low = NULL;
    for (int i = 0; i < planner->plan->windows.count; i++) {
        const Window *window = planner->plan->windows.items[i];
        const Array *array = window->array;
        for (int axis = 0; axis < array->rank; axis++) {
            struct WindowAxis reach = loaded_reach(window, axis);
            const char *room =
                format(arena, "%s.shape%d - %lld", array->name, axis, (long long)reach.high);
            if (!reach.scale && grid_axis == planner->pass->rank - 1)
                *high = format(arena, "(%s > 0 ? %s : 0)", room, *high);
            if (reach.grid_axis != grid_axis) continue;
            const char *back = reach.back ? format(arena, "$%s_all", reach.back) : NULL,
                       *ahead = reach.back ? format(arena, "$%s_all", reach.ahead) : NULL;
            if (window->transposed && window->loaded && axis == array->rank - 1 && !back)
                back = ahead =
                    format(arena, "($ALIGNMENT == 4) * cover(16, %d)", type_size(array->element));
            if (back) {
                room = format(arena, "%s * (%s - %s)", reach.back ? "$near" : "1", room, ahead);
                *low = larger(planner, *low,
                              format(arena, "cover(%s - %lld, %lld)", back, (long long)reach.low,
                                     (long long)reach.scale));
            }
            if (first < (reach.scale - 1 - reach.low) / reach.scale)
                first = (reach.scale - 1 - reach.low) / reach.scale;
            *high = format(arena, "min(%s, cover(%s, %lld))", *high, room, (long long)reach.scale);
        }
    }
    *low = larger(planner, *low, number(planner, first));
}
