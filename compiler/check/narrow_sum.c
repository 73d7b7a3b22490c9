/* Refuses a sum of 8 or 16 bits that may wrap unasked. */
#include "check/checker.h"

/* More feeds than this fit no narrow type. */
enum { TOO_MANY = 1 << 17 };

static int64_t times(int64_t left, int64_t right) {
    return left * right < TOO_MANY ? left * right : TOO_MANY;
}

/* The least limit that can be proved for the form, or TOO_MANY. */
static int64_t limit_of(Prover *prover, Linear form) {
    int64_t low = 0, high = TOO_MANY;
    if (!prove(prover, linear_subtract(linear_constant(wide(high)), form))) return high;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (prove(prover, linear_subtract(linear_constant(wide(middle)), form))) high = middle;
        else low = middle + 1;
    }
    return high;
}

/* Whether each cell is fed from one value of the variable alone. */
static bool picks_cell(const Statement *feed, const Variable *variable) {
    const Array *array = feed->array;
    for (int axis = 0; axis < feed->target->operands.count; axis++)
        if (operand(feed->target, axis)->variable == variable)
            return array->reducer != REDUCER_SCAN || axis != array->scan_axis;
    return false;
}

static int64_t feeds_per_cell(Checker *checker, const Statement *feed) {
    Prover *prover = &checker->prover;
    const Pass *pass = checker->frame->pass;
    int64_t feeds = 1;
    for (int axis = 0; axis < pass->rank - pass->is_ragged; axis++)
        if (!picks_cell(feed, pass->grid[axis]))
            feeds = times(feeds, limit_of(prover, linear_of_formula(prover, pass->bounds[axis])));
    const Loop row = {checker->frame->ragged.range, checker->frame->loop};
    for (const Loop *open = pass->is_ragged ? &row : row.outer; open; open = open->outer) {
        const Statement *loop = open->statement;
        Linear trips =
            linear_subtract(linear_of(prover, loop->limit), linear_of(prover, loop->value));
        if (!picks_cell(feed, loop->variable))
            feeds = times(feeds, limit_of(prover, linear_offset(trips, loop->inclusive)));
    }
    return feeds;
}

void check_narrow_sum(Checker *checker, const Statement *feed, const Syntax *value) {
    const Array *array = feed->array;
    Type type = array->element;
    if ((array->reducer != REDUCER_FOLD && array->reducer != REDUCER_SCAN) ||
        array->combine != OP_ADD || scalar_size(type.scalar) > 2 || is_error(feed->value->type) ||
        checker->prover.absurdity ||
        (value->kind == SYNTAX_CALL && starts_with(value->word.text, "as_") &&
         !global_named(checker, value->word.text)))
        return;
    Range *total = &usage_of(checker, array)->total,
          each = range_hull(feed->value->range[ANY_SIZES], (Range){0});
    Wide feeds = wide(array->role == ROLE_INOUT ? TOO_MANY : feeds_per_cell(checker, feed));
    *total = (Range){wide_add(total->low, wide_multiply(feeds, each.low)),
                     wide_add(total->high, wide_multiply(feeds, each.high))};
    if (range_fits(*total, type.scalar)) return;
    Range room = scalar_range(type.scalar);
    report(checker->diagnostics, feed->target->span,
           "the sum '%s' may wrap: %s holds only %s to %s", array->name, scalar_name(type.scalar),
           wide_text(checker->arena, room.low), wide_text(checker->arena, room.high));
    hint(checker->diagnostics, "sum in %s; or, if it is meant to wrap, feed as_%s(%s)",
         describe(checker, with_scalar(type, is_unsigned(type) ? SCALAR_U64 : SCALAR_I64)),
         scalar_name(type.scalar), written(checker, value->span));
}
