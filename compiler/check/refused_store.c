/* Says why a store is not allowed. */
#include "check/checker.h"

void explain_store(Checker *checker, const Array *array, Expressions indices, Span span) {
    const Usage *usage = usage_of(checker, array);
    Array plain = *array;
    plain.border = BORDER_NONE;
    plain.is_image = false;
    if (array->is_image) {
        report(checker->diagnostics, span,
               "an image can be stored only as %s, on axes as long as the grid's",
               own_point_text(checker, array));
    } else if (owns(checker, &plain, indices)) {
        check_stored_bounds(checker, array, indices, true);
    } else if (usage->owned_at.source) {
        report(checker->diagnostics, span,
               "this may be outside the point's own line or block of '%s', so two points could "
               "write one element",
               array->name);
        note(checker->diagnostics, usage->owned_at, "this says which elements are a point's own");
    } else {
        report(checker->diagnostics, span,
               "a store must go to the pass's own point, or two points could write one element");
        if (array->rank >= checker->frame->pass->rank)
            hint(
                checker->diagnostics,
                "each grid variable must fix one axis, as in %s, or as k * y + j with a constant k "
                "and 0 <= j < k",
                own_point_text(checker, array));
        hint(checker->diagnostics,
             "to combine values from many points, declare '%s' as a reducer such as 'sum' or "
             "'last', and feed it with '<-'",
             array->name);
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
