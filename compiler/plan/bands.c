/* Plans tables whose first index is the grid's, or a quotient of it, as with a histogram for each
 * picture or tile. A *layer* of such a table, the cells of one first index, is fed by one *band* of
 * the grid. So the groups that keep a slice of the table can skip all other bands. */
#include "plan/planner.h"

enum { SLICE_POINTS = 1 << 17 }; /* that pay for a group's start and finish */

static const Expression *through_lets(const Expression *node) {
    while (node->variable && node->variable->kind == VARIABLE_LET) node = node->variable->value;
    return node;
}

/* A formula for what the index divides the grid's first variable by; NULL if it is no such. */
static const char *divisor_of(Planner *planner, const Expression *index) {
    index = through_lets(index);
    if (grid_axis_of(index) == 0) return "1";
    bool shifts = is_operation(index, OP_SHIFT_RIGHT);
    if ((!shifts && !is_operation(index, OP_DIVIDE)) || grid_axis_of(operand(index, 0)) != 0)
        return NULL;
    const Expression *by = operand(index, 1);
    if (is_constant(by))
        return !shifts ? formula_text(planner, by)
               : (integer_value(by) & 63) < 63
                   ? number(planner, (int64_t)1 << (integer_value(by) & 63))
                   : NULL;
    if (by->kind == EXPRESSION_CONVERT) by = operand(by, 0);
    return !shifts && is_integer(by->type) && by->variable && is_passed_in(by->variable)
               ? by->variable->name
               : NULL;
}

void find_band(Planner *planner, Sink *sink, Block feeds) {
    if (planner->pass->rank < 2 || !sink->array->rank || planner->plan->has_bands ||
        planner->plan->phase_count > 1 || !may_be_sliced(sink))
        return;
    const char *band = NULL;
    for (int i = 0; i < feeds.count; i++) {
        const char *divisor = divisor_of(planner, operand(feeds.items[i]->target, 0));
        if (!divisor || (band && !equal(band, divisor))) return;
        band = divisor;
    }
    sink->band = band;
    planner->plan->has_bands = true;
}

const char *measure_bands(Planner *planner, const Sink *sink, const char *cells, const char *most) {
    let(planner, "$band", "max(min(%s, %s), 1)", sink->band, planner->bounds[0]);
    let(planner, "$layers", "cover(%s, $band)", planner->bounds[0]);
    let(planner, "$layer", "max(%s / max(%s.shape0, 1), 1)", cells, sink->array->name);
    /* A CPU gives each slice to one thread, so few of them would leave it idle. */
    return let(planner, "$banded",
               "%s > 0 && $layer <= %s && (!$cpu || $layers >= 8 * $units || %s > %s)", sink->band,
               most, cells, most);
}

/* Two slices both visit a layer that they share, and a block that lies in the bands of both. */
const char *room_for_bands(Planner *planner) {
    return format(planner->arena,
                  "power(2 * $layer * max(max(cover(%d, max($points / max($layers, 1), 1)), "
                  "power($layer) == $layer ? 1 : 4), cover(4 * $ROWS - 3, $band)) - 1)",
                  SLICE_POINTS);
}

const char *groups_for_bands(Planner *planner, const char *slices, const char *groups) {
    return format(planner->arena,
                  "$cpu ? 1 : max(%s / max(%s, 1), $points / (max(%s, 1) * %d) + 1)", groups,
                  slices, slices, 2 * SLICE_POINTS);
}
