#include "check/boxes.h"

#include "ir/node.h"

enum { MOST_BOXES = 48, MOST_CUTS = 4, MOST_TRIALS = 200, MOST_CONDITIONS = 16 };

static int axes_of(const Box *box) { return box->array->rank + 1; }

static bool at_most(Prover *prover, Linear left, Linear right) {
    return prove(prover, linear_subtract(right, left));
}

static Linear last_index(Prover *prover, const Array *array, int axis) {
    return linear_offset(axis < array->rank ? linear_of_formula(prover, array->extents[axis])
                                            : linear_constant(wide(array->element.lanes)),
                         -1);
}

Box whole_box(Prover *prover, const Array *array) {
    Box box = {.array = array};
    for (int axis = 0; axis < axes_of(&box); axis++)
        box.high[axis] = last_index(prover, array, axis);
    return box;
}

/* Only what lies inside the array counts, here and below. */
static bool reaches_low(Prover *prover, const Box *outer, const Box *inner, int axis) {
    return at_most(prover, outer->low[axis], inner->low[axis]) ||
           at_most(prover, outer->low[axis], (Linear){0});
}

static bool reaches_high(Prover *prover, const Box *outer, const Box *inner, int axis) {
    return at_most(prover, inner->high[axis], outer->high[axis]) ||
           at_most(prover, last_index(prover, outer->array, axis), outer->high[axis]);
}

enum { HOLDS_ALL = -1, FALLS_SHORT = -2 };

/* The only axis on which `outer` may not span `inner`, or one of those two. */
static int short_axis(Prover *prover, const Box *outer, const Box *inner) {
    int found = outer->array->index == inner->array->index ? HOLDS_ALL : FALLS_SHORT;
    for (int axis = 0; axis < axes_of(inner) && found != FALLS_SHORT; axis++)
        if (!reaches_low(prover, outer, inner, axis) || !reaches_high(prover, outer, inner, axis))
            found = found == HOLDS_ALL ? axis : FALLS_SHORT;
    return found;
}

static bool is_empty(Prover *prover, const Box *box) {
    for (int axis = 0; axis < axes_of(box); axis++) {
        Linear past = linear_offset(box->high[axis], 1);
        if (at_most(prover, past, box->low[axis]) || at_most(prover, past, (Linear){0}) ||
            at_most(prover, linear_offset(last_index(prover, box->array, axis), 1), box->low[axis]))
            return true;
    }
    return false;
}

typedef struct Cover {
    Prover *prover;
    const Boxes *boxes;
    const Box *used[MOST_CUTS];
    int trials;
} Cover;

/* Cuts off the ends of the box that others hold, until one holds the rest. */
static bool cover(Cover *search, const Box *box, int cuts) {
    Prover *prover = search->prover;
    if (is_empty(prover, box)) return true;
    for (const Boxes *each = search->boxes; each && --search->trials > 0; each = each->rest) {
        const Box *other = each->box;
        bool is_used = false;
        for (int i = 0; i < cuts; i++) is_used |= search->used[i] == other;
        int axis = is_used ? FALLS_SHORT : short_axis(prover, other, box);
        if (axis == HOLDS_ALL) return true;
        if (axis == FALLS_SHORT || cuts == MOST_CUTS) continue;
        Box rest = *box;
        if (reaches_low(prover, other, box, axis))
            rest.low[axis] = linear_offset(other->high[axis], 1);
        else if (reaches_high(prover, other, box, axis))
            rest.high[axis] = linear_offset(other->low[axis], -1);
        else continue;
        search->used[cuts] = other;
        if (cover(search, &rest, cuts + 1)) return true;
    }
    return false;
}

bool covers(Prover *prover, const Boxes *boxes, Box box) {
    for (const Boxes *each = boxes; each; each = each->rest)
        if (short_axis(prover, each->box, &box) == HOLDS_ALL) return true;
    return cover(&(Cover){prover, boxes, .trials = MOST_TRIALS}, &box, 0);
}

static const Boxes *with_box(Arena *arena, const Boxes *boxes, const Box *box) {
    Boxes *list = NEW(arena, Boxes);
    *list = (Boxes){box, boxes};
    return list;
}

static const Boxes *without_box(Arena *arena, const Boxes *boxes, const Box *box) {
    return boxes->box == box ? boxes->rest
                             : with_box(arena, without_box(arena, boxes->rest, box), boxes->box);
}

/* Whether the second goes on from the first along one axis, and neither may run backward. */
static bool joins(Prover *prover, const Box *first, const Box *second, Box *joined) {
    int along = -1;
    if (first->array->index != second->array->index) return false;
    for (int axis = 0; axis < axes_of(first); axis++) {
        if (linear_equal(first->low[axis], second->low[axis]) &&
            linear_equal(first->high[axis], second->high[axis]))
            continue;
        if (along >= 0) return false;
        along = axis;
    }
    if (along < 0 || !linear_equal(linear_offset(first->high[along], 1), second->low[along]) ||
        !at_most(prover, first->low[along], second->low[along]) ||
        !at_most(prover, first->high[along], second->high[along]))
        return false;
    *joined = *first;
    joined->high[along] = second->high[along];
    return true;
}

const Boxes *add_box(Prover *prover, const Boxes *boxes, Box box) {
    int count = 0;
    for (const Boxes *each = boxes; each; each = each->rest, count++) {
        Box joined;
        if (short_axis(prover, each->box, &box) == HOLDS_ALL) return boxes;
        if (joins(prover, each->box, &box, &joined) || joins(prover, &box, each->box, &joined))
            return add_box(prover, without_box(prover->arena, boxes, each->box), joined);
    }
    if (count >= MOST_BOXES) return boxes;
    Box *kept = NEW(prover->arena, Box);
    *kept = box;
    return with_box(prover->arena, boxes, kept);
}

/* Whether `boxes` cover it wherever the condition has that outcome. */
static bool covers_if(Prover *prover, const Boxes *boxes, const Box *box, Expression *condition,
                      bool holds, int *parts) {
    if (condition->operation && condition->operation->code == (holds ? OP_OR : OP_AND) &&
        --*parts > 0)
        return covers_if(prover, boxes, box, operand(condition, 0), holds, parts) &&
               covers_if(prover, boxes, box, operand(condition, 1), holds, parts);
    const Fact *mark = prover->assumed, *absurdity = prover->absurdity;
    assume_condition(prover, condition, holds);
    bool is_covered = prover->absurdity != absurdity || covers(prover, boxes, *box);
    retract(prover, mark);
    return is_covered;
}

static bool holds_box(const Boxes *boxes, const Box *box) {
    while (boxes && boxes->box != box) boxes = boxes->rest;
    return boxes;
}

const Boxes *join_branches(Prover *prover, Expression *condition, const Boxes *taken,
                           const Boxes *other) {
    const Boxes *joined = NULL, *sides[] = {taken, other};
    if (taken == other) return taken;
    for (int side = 0; side < 2; side++)
        for (const Boxes *each = sides[side]; each; each = each->rest)
            if (holds_box(sides[!side], each->box) ||
                covers_if(prover, sides[!side], each->box, condition, side,
                          &(int){MOST_CONDITIONS}))
                joined = add_box(prover, joined, *each->box);
    return joined;
}

/* What is made after the counter's atom may change from turn to turn in any way. */
static bool is_wild(Linear form, int counter) {
    return form.unknown || (form.count && linear_last(form).atom > counter);
}

static int64_t pace_of(Linear form, int counter) {
    return form.count && linear_last(form).atom == counter ? linear_last(form).factor : 0;
}

static Linear at_turn(Linear form, int counter, Linear turn) {
    int64_t pace = pace_of(form, counter);
    return linear_combine(form, 1, linear_subtract(turn, linear_atom(counter)), pace);
}

Box box_of_turns(Prover *prover, Box box, int counter, Linear first, Linear last) {
    for (int axis = 0; axis < axes_of(&box); axis++) {
        Linear low = box.low[axis], high = box.high[axis];
        box.low[axis] = is_wild(low, counter)
                            ? (Linear){0}
                            : at_turn(low, counter, pace_of(low, counter) > 0 ? first : last);
        box.high[axis] = is_wild(high, counter)
                             ? last_index(prover, box.array, axis)
                             : at_turn(high, counter, pace_of(high, counter) > 0 ? last : first);
    }
    return box;
}

/* Whether its turns leave no gap, and give an empty box if there are none. */
static bool fills_its_turns(Prover *prover, const Box *box, int counter, bool runs) {
    int moving = 0;
    for (int axis = 0; axis < axes_of(box); axis++) {
        Linear low = box->low[axis], high = box->high[axis];
        int64_t pace = pace_of(low, counter);
        if (is_wild(low, counter) || is_wild(high, counter) || pace != pace_of(high, counter))
            return false;
        Linear next = linear_offset(low, (pace < 0 ? -pace : pace) - 1);
        if (pace && !(runs ? at_most(prover, next, high) : linear_equal(next, high))) return false;
        moving += pace != 0;
    }
    return moving == 1 || (!moving && runs);
}

const Boxes *add_turns(Prover *prover, const Boxes *boxes, const Boxes *turn, int counter,
                       Linear first, Linear last, bool runs) {
    for (; turn; turn = turn->rest)
        if (fills_its_turns(prover, turn->box, counter, runs))
            boxes = add_box(prover, boxes, box_of_turns(prover, *turn->box, counter, first, last));
    return boxes;
}
