/* Checks `target <- value`, and how often each reducer is fed. */
#include "check/checker.h"

static void check_frequency(Checker *checker, Array *array, Span span) {
    Frame *frame = checker->frame;
    Usage *usage = usage_of(checker, array);
    bool ordered = array->reducer == REDUCER_SCAN || is_list(array);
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

/* Each row of the result takes the points that share the grid's first variables. */
static bool check_row(Checker *checker, Array *list, const Syntax *target, Expressions *indices) {
    const Pass *pass = checker->frame->pass;
    Array rows = *list;
    Pattern pattern;
    Strings names = {0};
    rows.rank--;
    int count = target->kind == SYNTAX_INDEX ? part(target, 1)->parts.count : 0;
    if (count == rows.rank && !check_indices(checker, &rows, target, indices)) return false;
    bool fits =
        count == rows.rank && (!count || count < pass->rank) && pattern_of(*indices, &pattern);
    for (int axis = 0; axis < rows.rank; axis++) {
        fits =
            fits && pattern.grid_axis[axis] == axis && covers_axis(checker, list, &pattern, axis);
        if (axis < pass->rank) APPEND(checker->arena, names, pass->grid[axis]->name);
    }
    if (fits) return true;
    if (!rows.rank) {
        report(checker->diagnostics, target->span, "'%s' is fed without an index: %s <- value",
               list->name, list->name);
    } else if (rows.rank >= pass->rank) {
        report(checker->diagnostics, target->span,
               "'%s' has %d axes, so the grid needs one for each of its first %d, and one more to "
               "sort along",
               list->name, list->rank, rows.rank);
    } else {
        report(checker->diagnostics, target->span,
               "'%s' is fed as %s[%s] <- value, with the grid's first variables and extents",
               list->name, list->name, join(checker->arena, names, ", "));
        hint(checker->diagnostics, "to sort along another axis, name that one last in the 'each'");
    }
    return false;
}

static bool check_position(Checker *checker, Array *array, const Syntax *target,
                           Expressions *indices) {
    if (array->reducer == REDUCER_SORTED) return check_row(checker, array, target, indices);
    if (array->reducer == REDUCER_HISTOGRAM || array->reducer == REDUCER_LIST) {
        if (target->kind == SYNTAX_NAME) return true;
        report(checker->diagnostics, target->span, "'%s' is fed without an index: %s <- value",
               array->name, array->name);
        hint(checker->diagnostics,
             "to choose the cell yourself, declare a table such as 'sum u32[256]'");
        return false;
    }
    if (!check_indices(checker, array, target, indices)) return false;
    if (array->reducer != REDUCER_SCAN) {
        check_reach(checker, array, *indices);
        return true;
    }
    Pattern pattern;
    if (array->rank == checker->frame->pass->rank &&
        is_own_point(checker, array, *indices, &pattern))
        return true;
    report(checker->diagnostics, target->span,
           "a scan has the grid's extents and is fed at its own point, as %s",
           own_point_text(checker, array));
    if (checker->frame->pass->is_ragged)
        hint(checker->diagnostics,
             "to scan ragged rows, visit all their elements, and feed each 'by' its row");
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

/* No atomic could join these, so each cell is fed by whole axes of the grid. */
static void check_fold(Checker *checker, const Statement *feed, const Statement *first) {
    const Array *array = feed->array;
    Expressions indices = feed->target->operands;
    bool is_ragged = checker->frame->pass->is_ragged, folds = feed->spans_axes;
    if (array->reducer != REDUCER_POSITION && (array->reducer != REDUCER_FOLD || !array->function))
        return;
    for (int axis = 0; axis < indices.count && folds; axis++) {
        int grid_axis = grid_axis_of(indices.items[axis]);
        folds = grid_axis != FIXED_AXIS && (!is_ragged || grid_axis == axis) &&
                (!first->spans_axes || grid_axis == grid_axis_of(operand(first->target, axis)));
    }
    if (folds) return;
    report(checker->diagnostics, feed->target->span,
           "'%s' can only fold axes, so its indices must be %s", array->name,
           is_ragged ? "the grid's first variables, in order"
                     : "different grid variables, the same in each feed");
    hint(checker->diagnostics, "each must run over the whole of its axis; only 'sum', 'min', 'max' "
                               "and 'last' take computed indices");
}

static void check_key(Checker *checker, Statement *feed, const Syntax *syntax) {
    const Array *array = feed->array;
    const Statement *first = usage_of(checker, array)->first_feed;
    const Syntax *key = part(syntax, 2);
    bool sorts = array->reducer == REDUCER_SORTED;
    if (key && !sorts && array->reducer != REDUCER_SCAN) {
        report(checker->diagnostics, key->span, "only a scan or a sorted list takes a key");
        return;
    }
    if (first != feed && !first->key != !key) {
        report(checker->diagnostics, syntax->span, "every feed of '%s' needs a key, or none does",
               array->name);
        note(checker->diagnostics, first->target->span, "this one has %s", key ? "none" : "one");
        return;
    }
    if (!key) {
        if (!sorts || array->fed.lanes == 1) return;
        report(checker->diagnostics, part(syntax, 1)->span,
               "vectors have no order to sort them in");
        hint(checker->diagnostics, "give a key, as in '%s <- value by value.x'", array->name);
        return;
    }
    Expression *value = check_expression(checker, key);
    feed->key = first->key && !is_error(first->key->type) ? coerce(checker, value, first->key->type)
                                                          : settle(checker, value, SCALAR_ERROR);
    if (feed->key->type.lanes == 1 && !is_bool(feed->key->type)) return;
    report(checker->diagnostics, key->span, "a key is a single number, but this is %s",
           describe(checker, feed->key->type));
    if (is_bool(feed->key->type))
        hint(checker->diagnostics, "write u8(%s)", written(checker, key->span));
    feed->key = failure(checker, key->span);
}

/* Lowering gives these reducers more passes, and one of them a temp. */
static void afford_lowering(Checker *checker, const Statement *feed) {
    const Array *array = feed->array;
    Span span = feed->target->span;
    if (array->reducer == REDUCER_LAST && has_room_for_array(checker, span))
        checker->frame->op->reserved_temps++;
    if (array->reducer >= REDUCER_SORTED || array->reversed)
        afford(checker, 2 * NODES_PER_SKELETON, span);
}

Statement *check_feed(Checker *checker, const Syntax *syntax) {
    const Syntax *target = part(syntax, 0),
                 *name = target->kind == SYNTAX_INDEX ? part(target, 0) : target;
    Array *array = array_named(checker, name);
    Expression *value = check_expression(checker, part(syntax, 1));
    if (array && is_read_only(checker, target)) return NULL;
    if (array && is_of_op(array))
        usage_of(checker, array)->faulty |= !array->reducer || is_error(array->element);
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
    const Statement **first = &usage_of(checker, array)->first_feed;
    if (!*first) afford_lowering(checker, *first = statement);
    if (array->reducer == REDUCER_SORTED && checker->frame->pass->is_ragged)
        limit_rows(checker, array, target->span);
    check_key(checker, statement, syntax);
    check_fold(checker, statement, *first);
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
        if (is_list(array) && array->rank == 1 &&
            (!frame->flow.always_fed[i] || frame->pass->is_ragged))
            find_count(checker, array);
        usage->complete = true;
    }
}
