/* Says why a store is not allowed. */
#include "check/checker.h"

/* Whether the indices hold all of the grid's variables, in order, and more besides. */
static bool varies_on_extra_axis(const Checker *checker, const Array *array, Expressions indices) {
    int next = 0;
    for (int axis = 0; axis < array->rank; axis++)
        next += grid_axis_of(indices.items[axis]) == next;
    return next == checker->frame->pass->rank;
}

void explain_store(Checker *checker, const Array *array, Expressions indices, Span span) {
    const Pass *pass = checker->frame->pass;
    Pattern pattern;
    int next = 0, wrong = -1;
    bool ordered = pattern_of(indices, &pattern);
    for (int axis = 0; ordered && axis < array->rank; axis++) {
        if (pattern.grid_axis[axis] == FIXED_AXIS) continue;
        ordered = pattern.grid_axis[axis] == next;
        if (ordered && !same_extent(&checker->prover, array->extents[axis], pass->bounds[next]))
            wrong = axis;
        next++;
    }
    if (!ordered && varies_on_extra_axis(checker, array, indices)) {
        report(checker->diagnostics, span,
               "a store's index on an axis that the grid does not have must be a constant");
        hint(checker->diagnostics, "count it in a 'for' with constant bounds and no 'break' or "
                                   "'continue', or add the axis to the grid");
    } else if (!ordered || next != pass->rank) {
        report(checker->diagnostics, span,
               "a store must go to the pass's own point, or two points could write one element");
        if (array->rank >= pass->rank)
            hint(checker->diagnostics,
                 "store to %s, with constants for any further axes, and compute where to read from",
                 own_point_text(checker, array));
        hint(checker->diagnostics,
             "to combine values from many points, declare '%s' as a reducer such as 'sum' and feed "
             "it with '<-'",
             array->name);
    } else if (wrong >= 0) {
        const Expression *bound = pass->bounds[pattern.grid_axis[wrong]];
        report(checker->diagnostics, indices.items[wrong]->span,
               "'%s' runs below %s, but this axis of '%s' has the extent %s",
               written(checker, indices.items[wrong]->span), written(checker, bound->span),
               array->name, written(checker, array->extents[wrong]->span));
        hint(checker->diagnostics,
             "a pass stores over the whole of an axis; use 'if' to treat a part differently");
    } else {
        report(checker->diagnostics, span,
               "a store's constant indices must lie inside axes of constant extent");
    }
}

bool may_store(Checker *checker, const Array *array, Span span) {
    if (array->reducer) {
        report(checker->diagnostics, span, "'%s' is a reducer, so it cannot be stored into",
               array->name);
        hint(checker->diagnostics, "feed it with '<-'");
    } else if (array->role == ROLE_IN || array->role == ROLE_CONSTANT) {
        report(checker->diagnostics, span, "'%s' is %s, so it cannot be stored into", array->name,
               array->role == ROLE_IN ? "an input" : "a constant");
        if (array->role == ROLE_IN) hint(checker->diagnostics, "declare it 'inout'");
    } else {
        return true;
    }
    return false;
}
