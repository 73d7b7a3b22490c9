/* Checks `target <- value`, and how often each reducer is fed. */
#include "check/checker.h"

static void check_frequency(Checker *checker, Array *array, Span span) {
    Frame *frame = checker->frame;
    Usage *usage = &frame->usage[array->index];
    bool ordered = array->reducer == REDUCER_SCAN || array->reducer == REDUCER_LIST;
    if (array->feeder && array->feeder != frame->pass) {
        report(checker->diagnostics, span, "'%s' is fed in two passes", array->name);
        note(checker->diagnostics, usage->fed_at, "an earlier pass feeds it here");
        hint(checker->diagnostics, "feed a 'temp' in each pass, and combine them in a later one");
    } else if (ordered && (frame->loop || frame->flow.maybe_fed[array->index])) {
        report(checker->diagnostics, span, "'%s' may be fed more than once at one point",
               array->name);
        hint(checker->diagnostics,
             "work the value out in a 'var', and feed it once, outside any loop");
    }
    array->feeder = frame->pass;
    usage->fed = array;
    usage->fed_at = span;
    frame->flow.always_fed[array->index] = frame->flow.maybe_fed[array->index] = true;
}

static bool check_position(Checker *checker, Array *array, const Syntax *target,
                           Expressions *indices) {
    if (array->reducer == REDUCER_HISTOGRAM || array->reducer == REDUCER_LIST) {
        if (target->kind == SYNTAX_NAME) return true;
        report(checker->diagnostics, target->span, "'%s' is fed without an index: %s <- value",
               array->name, array->name);
        hint(checker->diagnostics,
             "to choose the cell yourself, declare a table such as 'sum u32[256]'");
        return false;
    }
    if (!check_indices(checker, array, target, indices)) return false;
    if (array->reducer == REDUCER_FOLD) check_reach(checker, array, *indices);
    Pattern pattern;
    if (array->reducer != REDUCER_SCAN || (array->rank == checker->frame->pass->rank &&
                                           is_own_point(checker, array, *indices, &pattern)))
        return true;
    report(checker->diagnostics, target->span,
           "a scan has the grid's extents and is fed at its own point, as %s",
           own_point_text(checker, array));
    return false;
}

static bool spans_axes(Checker *checker, const Array *array, Expressions indices) {
    Pattern pattern;
    unsigned used = 0;
    if (!pattern_of(indices, &pattern)) return false;
    for (int axis = 0; axis < indices.count; axis++) {
        int grid_axis = pattern.grid_axis[axis];
        if (!covers_axis(checker, array, &pattern, axis) ||
            (grid_axis != FIXED_AXIS && used >> grid_axis & 1))
            return false;
        if (grid_axis != FIXED_AXIS) used |= 1U << grid_axis;
    }
    return true;
}

Statement *check_feed(Checker *checker, const Syntax *syntax) {
    const Syntax *target = part(syntax, 0),
                 *name = target->kind == SYNTAX_INDEX ? part(target, 0) : target;
    Array *array = array_named(checker, name);
    Expression *value = check_expression(checker, part(syntax, 1));
    if (array && is_read_only(checker, target)) return NULL;
    if (array && array->role <= ROLE_TEMP)
        checker->frame->usage[array->index].faulty |= !array->reducer || is_error(array->element);
    if (array && is_error(array->element)) return NULL;
    if (!array || !array->reducer) {
        if (!array && name->kind == SYNTAX_NAME && is_error(check_expression(checker, name)->type))
            return NULL;
        report(checker->diagnostics, target->span, "'%s' is not a reducer, so it cannot be fed",
               written(checker, name->span));
        hint(checker->diagnostics,
             "store with '=', or declare how values combine, as in 'sum f32'");
        return NULL;
    }
    check_frequency(checker, array, target->span);
    Expressions indices = {0};
    if (!check_position(checker, array, target, &indices)) return NULL;
    Statement *statement = new_statement(checker, STATEMENT_FEED);
    statement->array = array;
    statement->spans_axes = spans_axes(checker, array, indices);
    statement->target = new_node(checker->arena, EXPRESSION_READ, array->element, target->span,
                                 indices.count, indices.items);
    statement->value = array->reducer == REDUCER_HISTOGRAM ? check_sample(checker, array, value)
                                                           : coerce(checker, value, array->fed);
    check_narrow_sum(checker, statement, part(syntax, 1));
    return statement;
}

void finish_feeds(Checker *checker) {
    const Frame *frame = checker->frame;
    for (int i = 0; i < frame->op->arrays.count; i++) {
        Usage *usage = &frame->usage[i];
        Array *array = usage->fed;
        if (!array || array->feeder != frame->pass) continue;
        APPEND(checker->arena, frame->pass->reducers, array);
        if (usage->read_at.source) {
            report(checker->diagnostics, usage->read_at, "'%s' is read in the pass that feeds it",
                   array->name);
            hint(checker->diagnostics, "read it in a later pass, such as 'each { ... }'");
        }
        if (array->reducer == REDUCER_SCAN && !frame->flow.always_fed[i]) {
            report(checker->diagnostics, usage->fed_at, "the scan '%s' is fed on some paths only",
                   array->name);
            hint(checker->diagnostics, "feed it everywhere, with a value that changes nothing "
                                       "where it should not count: condition ? value : 0");
        }
        if (array->reducer == REDUCER_LIST && !frame->flow.always_fed[i])
            find_count(checker, array);
        usage->complete = true;
    }
}
