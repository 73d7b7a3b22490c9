#include "launch/interior.h"

#include "schedule/windows.h"

/* The elements that a block's loads may touch on one axis, before loops stretch them. */
static Offsets loaded_offsets(const Buffer *window, int axis) {
    Offsets offsets = window->footprint[axis];
    Type element = window->array->element;
    if (!moves_in_words(window) || axis != window->array->rank - 1) return offsets;
    /* A word more for rows at odd addresses, and a wide load more for a stretch. */
    int size = type_size(element),
        slack = (scalar_size(element.scalar) < 4) + (offsets.stretch.low ? 4 : 0);
    offsets.low = -((4 * (words_before(window) + slack) + size - 1) / size);
    offsets.high = offsets.scale - 1 + (4 * (words_after(window) + slack) + size - 1) / size;
    return offsets;
}

/* Points before the first whose reads stay inside. */
static int64_t margin(Offsets offsets) {
    int64_t points = (offsets.scale - 1 - offsets.low) / offsets.scale;
    return points > 0 ? points : 0;
}

/* Narrows one axis of the grid to where one axis of a window stays inside. */
static void keep_inside(const Builder *builder, int place, int axis, int grid_axis, Formulas *lows,
                        const Formula **high) {
    Arena *arena = builder->arena;
    const Buffer *window = builder->kernel->buffers.items[place];
    const Array *array = window->array;
    Offsets read = window->footprint[axis], loaded = loaded_offsets(window, axis);
    const Formula *room = formula(arena, "%s.shape%d - ($cpu ? %l : %l)", array->name, axis,
                                  read.high, loaded.high),
                  *back = builder->plan->stretches[place][axis][0],
                  *ahead = builder->plan->stretches[place][axis][1];
    if (!read.scale && grid_axis == builder->bounds.count - 1)
        *high = formula(arena, "%f > 0 ? %f : 0", room, *high);
    if (read.grid_axis != grid_axis) return;
    if (window->transposed && moves_in_words(window) && axis == array->rank - 1 && !back)
        back = ahead =
            formula(arena, "($ALIGNMENT == 4) * cover(16, %d)", type_size(array->element));
    const Formula *first = formula(arena, "$cpu ? %l : %l", margin(read), margin(loaded));
    if (back) {
        room = formula(arena, read.stretch.low ? "$trusted * (%f - %f)" : "%f - %f", room, ahead);
        first = formula(arena, "cover(%f - ($cpu ? %l : %l), %l)", back, read.low, loaded.low,
                        read.scale);
    }
    const Formula *end = formula(arena, "cover(%f, %l)", room, read.scale);
    if (builder->plan->padded) { /* only the words under the run itself must be inside */
        if (!is_number(first, 0)) first = formula(arena, "$PADDED ? 0 : %f", first);
        end = moves_in_words(window) && axis == array->rank - 1
                  ? formula(arena, "$PADDED ? %s.shape%d / %l : %f", array->name, axis, read.scale,
                            end)
                  : formula(arena, "$PADDED ? %f : %f", builder->extents.items[grid_axis], end);
    }
    if (!is_number(first, 0)) add_formula_once(arena, lows, first);
    *high = formula(arena, "min(%f, %f)", *high, end);
}

static Interval inner_bounds(const Builder *builder, int grid_axis) {
    const Kernel *kernel = builder->kernel;
    Interval inner = {NULL, builder->extents.items[grid_axis]};
    Formulas lows = {0};
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *window = kernel->buffers.items[i];
        for (int axis = 0; has_footprint(window) && axis < window->array->rank; axis++)
            keep_inside(builder, i, axis, grid_axis, &lows, &inner.high);
    }
    for (int i = 0; i < lows.count; i++)
        inner.low = larger(builder->arena, inner.low, lows.items[i]);
    if (!inner.low) inner.low = number_formula(builder->arena, 0);
    return inner;
}

/* A point of the boundary takes about ten times as long as one of a block. */
const Formula *padding_pays(Builder *builder) {
    enum { LEAST_SHARE = 64 }; /* of an axis, as its inverse */
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    int64_t margins[MAX_RANK] = {0};
    Formulas conditions = {0};
    if (!kernel->block.may_pad) return NULL;
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *window = kernel->buffers.items[i];
        for (int axis = 0; has_footprint(window) && axis < window->array->rank; axis++) {
            Offsets read = window->footprint[axis];
            add_formula_once(arena, &conditions,
                             formula(arena, "%s.shape%d > 0", window->array->name, axis));
            if (!read.scale) continue;
            bool is_last = read.grid_axis == kernel->pass->rank - 1;
            int64_t margin = is_last
                                 ? kernel->block.run * ((read.low < 0) + (read.high >= read.scale))
                                 : (read.high - read.low) / read.scale;
            if (margin > margins[read.grid_axis]) margins[read.grid_axis] = margin;
        }
    }
    const Formula *is_short = NULL;
    for (int axis = 0; axis < kernel->pass->rank; axis++)
        if (margins[axis])
            is_short = larger(arena, is_short,
                              formula(arena, "%f < %l", builder->extents.items[axis],
                                      LEAST_SHARE * margins[axis]));
    if (!is_short) return NULL;
    APPEND(arena, conditions, is_short);
    return all_of(builder, conditions);
}

Box interior_box(const Cutter *cutter) {
    Builder *builder = cutter->builder;
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    bool tiles = cutter->sweep->traversals[FAMILY_GPU] == TRAVERSAL_TILES;
    Box box = {0};
    for (int axis = 0, rank = kernel->pass->rank; axis < rank; axis++) {
        Interval inner = inner_bounds(builder, axis);
        const Formula *extent = builder->extents.items[axis], *low = inner.low, *high = inner.high;
        const char *block = tiles && axis == rank - 1                             ? "$RUN"
                            : tiles && axis == rank - 2 && kernel->block.rows > 1 ? "$ROWS"
                                                                                  : NULL;
        if (block && axis == rank - 1)
            low = formula(arena,
                          is_number(low, 0) ? "$cpu ? 0 : $head"
                                            : "$cpu ? %f : $head + cover(%f - $head, $RUN) * $RUN",
                          low, low);
        else if (block && (has_transposes(kernel) || kernel->block.even))
            low = formula(arena, "cover(%f, $ROWS) * $ROWS", low);
        if (!is_number(low, 0))
            low = let(builder, name_in(cutter, format(arena, "low%d_", axis)), "min(%f, %f)", low,
                      extent);
        if (high != extent) high = formula(arena, "max(%f, %f)", high, low);
        if (block) high = formula(arena, "%f - !$cpu * ((%f - %f) %% %s)", high, high, low, block);
        if (high != extent)
            high = let(builder, name_in(cutter, format(arena, "high%d_", axis)), "%f", high);
        APPEND(arena, box.low, low);
        APPEND(arena, box.high, high);
    }
    return box;
}
