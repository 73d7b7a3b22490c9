#include "launch/rows.h"

#include "schedule/sweeps.h"

/* Whether every stream goes on from one index of the axis to the next without a gap. */
static const Formula *has_no_gaps(Builder *builder, int grid_axis) {
    const Pass *pass = builder->kernel->pass;
    Formulas conditions = {0};
    for (int i = 0; i < pass->streams.count; i++) {
        const Array *array = pass->streams.items[i]->array;
        int axis = array->rank - pass->rank + grid_axis;
        if (array->rank)
            add_formula_once(builder->arena, &conditions,
                             formula(builder->arena, "%s.pitch%d == %s.pitch%d * %f", array->name,
                                     axis, array->name, axis + 1,
                                     builder->bounds.items[grid_axis + 1]));
    }
    return all_of(builder, conditions);
}

void join_rows(Builder *builder) {
    Arena *arena = builder->arena;
    int last = builder->bounds.count - 1, first = last + 1 - joinable_axes(builder->kernel);
    if (first >= last) return;
    Formulas extents = {0};
    for (int axis = 0; axis <= last; axis++) APPEND(arena, extents, builder->bounds.items[axis]);
    const Formula *joins = formula(arena, "$points > 0");
    for (int axis = last - 1; axis >= first; axis--) {
        const Formula *bound = extents.items[axis];
        joins = let(builder, format(arena, "$joins%d", axis), "%f && %f", joins,
                    has_no_gaps(builder, axis));
        extents.items[axis] =
            let(builder, format(arena, "$extent%d", axis), "%f ? 1 : %f", joins, bound);
        extents.items[last] =
            formula(arena, "%f * (%f ? %f : 1)", extents.items[last], joins, bound);
    }
    extents.items[last] = let(builder, format(arena, "$extent%d", last), "%f", extents.items[last]);
    builder->extents = extents;
}
