/* Works out how far windows reach: which a GPU loads whole, how steady loops stretch them, and
 * where in the grid they stay inside their arrays. */
#include "plan/planner.h"

enum {
    MAX_LOADED_OFFSET = 16,
    MAX_LOADED_ROWS = 32,
    SHORT_STRIDE = 4,
    MAX_STRIDE_BYTES = 64,
    MAX_STRETCH = 64 /* of a FIXED variant's loaded window, in elements or rows */
};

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

/* Wide loads gain nothing where most of what a long stride passes over is not read. */
static bool is_worth_loading(const Window *window) {
    const struct WindowAxis *last = &window->axes[window->array->rank - 1];
    return last->scale <= SHORT_STRIDE ||
           (last->scale * type_size(window->array->element) <= MAX_STRIDE_BYTES &&
            (last->back || 2 * (last->high - last->low + 1) > last->scale));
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
        bool goes_down = planner->plan->only_tiles && !planner->plan->trades_axes;
        bool along =
            last->scale &&
            last->grid_axis >=
                planner->pass->rank - (goes_down || !follows_columns(planner, window) ? 2 : 1);
        window->transposed = !planner->plan->trades_axes &&
                             last->grid_axis != planner->pass->rank - 1 &&
                             follows_columns(planner, window);
        window->loaded = along && array != planner->plan->temp &&
                         (!window->stretches || planner->plan->fixes) && planner->plan->unrolls &&
                         !array->is_image && rows <= MAX_LOADED_ROWS && is_worth_loading(window) &&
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
        if (plan->windows.items[i]->loaded || plan->windows.items[i] == plan->temp_window)
            define_stretch(planner, plan->windows.items[i]);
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

/* Points before the first whose reads stay inside. */
static const char *margin(Planner *planner, struct WindowAxis reach) {
    int64_t points = (reach.scale - 1 - reach.low) / reach.scale;
    return number(planner, points > 0 ? points : 0);
}

void inner_bounds(Planner *planner, int grid_axis, const char **low, const char **high) {
    Arena *arena = planner->arena;
    Strings lows = {0};
    for (int i = 0; i < planner->plan->windows.count; i++) {
        const Window *window = planner->plan->windows.items[i];
        const Array *array = window->array;
        for (int axis = 0; axis < array->rank; axis++) {
            struct WindowAxis reach = window->axes[axis], loaded = loaded_reach(window, axis);
            const char *room = format(
                arena, "%s.shape%d - %s", array->name, axis,
                by_family(planner, number(planner, loaded.high), number(planner, reach.high)));
            if (!reach.scale && grid_axis == planner->pass->rank - 1)
                *high = format(arena, "(%s > 0 ? %s : 0)", room, *high);
            if (reach.grid_axis != grid_axis) continue;
            const char *back = reach.back ? format(arena, "$%s_all", reach.back) : NULL,
                       *ahead = reach.back ? format(arena, "$%s_all", reach.ahead) : NULL;
            if (window->transposed && window->loaded && axis == array->rank - 1 && !back)
                back = ahead =
                    format(arena, "($ALIGNMENT == 4) * cover(16, %d)", type_size(array->element));
            const char *first = by_family(planner, margin(planner, loaded), margin(planner, reach));
            if (back) {
                room = format(arena, "%s * (%s - %s)", reach.back ? "$near" : "1", room, ahead);
                first = format(
                    arena, "cover(%s - %s, %lld)", back,
                    by_family(planner, number(planner, loaded.low), number(planner, reach.low)),
                    (long long)reach.scale);
            }
            if (!equal(first, "0")) add_once(arena, &lows, first);
            *high = format(arena, "min(%s, cover(%s, %lld))", *high, room, (long long)reach.scale);
        }
    }
    *low = lows.count ? lows.items[0] : "0";
    for (int i = 1; i < lows.count; i++) *low = larger(planner, *low, lows.items[i]);
}
