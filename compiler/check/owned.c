/* Lines and blocks that belong to one point. Each grid variable fixes one axis of the array, alone
 * or as `k * y + j` with `0 <= j < k`, so no two points meet. On the other axes a point may go
 * anywhere. */
#include "check/checker.h"

#include "ir/rewrite.h"

static Linear grid_form(Checker *checker, int grid_axis) {
    Variable *variable = checker->frame->pass->grid[grid_axis];
    return linear_of(&checker->prover, variable_node(checker->arena, variable, variable->span));
}

static bool stays_in_block(Checker *checker, Linear index, int grid_axis, int64_t width) {
    Linear rest = linear_combine(index, 1, grid_form(checker, grid_axis), -width);
    return prove(&checker->prover, rest) &&
           prove(&checker->prover, linear_offset(linear_scale(rest, -1), width - 1));
}

static int64_t factor_in(Linear form, Linear atom) {
    for (int i = 0; i < form.count && !form.unknown; i++)
        if (form.terms[i].atom == linear_last(atom).atom) return form.terms[i].factor;
    return 0;
}

/* The pass's first such access to an array settles its shares. */
static bool find_shares(Checker *checker, const Array *array, Expressions indices, Shares *shares) {
    const Usage *usage = usage_of(checker, array);
    unsigned fixed = 0;
    *shares = usage->shares;
    for (int grid_axis = 0; grid_axis < checker->frame->pass->rank; grid_axis++) {
        bool found = false;
        for (int axis = 0; axis < array->rank && !found; axis++) {
            Linear index = linear_of(&checker->prover, indices.items[axis]);
            if (!usage->owned_at.source) {
                shares->axes[grid_axis] = axis;
                shares->widths[grid_axis] = factor_in(index, grid_form(checker, grid_axis));
            }
            found = shares->axes[grid_axis] == axis && shares->widths[grid_axis] > 0 &&
                    !(fixed >> axis & 1) &&
                    stays_in_block(checker, index, grid_axis, shares->widths[grid_axis]);
        }
        if (!found) return false;
        fixed |= 1U << shares->axes[grid_axis];
    }
    return true;
}

bool owns(Checker *checker, const Array *array, Expressions indices) {
    Shares shares;
    if (checker->prover.absurdity && usage_of(checker, array)->owned_at.source) return true;
    if (array->is_image || !find_shares(checker, array, indices, &shares)) return false;
    /* A border could lead from outside the array into another point's share. */
    for (int i = 0; i < checker->frame->pass->rank && array->border; i++)
        if (!is_inside(checker, array, indices, shares.axes[i])) return false;
    return true;
}

static Box box_at(Checker *checker, const Array *array, Expressions indices, bool proven) {
    Box box = whole_box(&checker->prover, array);
    for (int axis = 0; axis < array->rank; axis++)
        if (proven || is_inside(checker, array, indices, axis))
            box.low[axis] = box.high[axis] = linear_of(&checker->prover, indices.items[axis]);
    return box;
}

static void add_lane(Checker *checker, Flow *flow, Box box, Linear lane) {
    box.low[box.array->rank] = box.high[box.array->rank] = lane;
    flow->boxes = add_box(&checker->prover, flow->boxes, box);
}

void gather_boxes(Checker *checker, Flow *flow) {
    const Pass *pass = checker->frame->pass;
    for (int i = 0; pass && pass->owned && i < pass->streams.count; i++) {
        Stream *stream = pass->streams.items[i];
        if (!(pass->owned >> stream->array->index & 1) || !flow->stored_lanes[i]) continue;
        Expression node = {.type = stream->array->element, .stream = stream};
        Box box = box_at(checker, stream->array,
                         stream_as_read(checker->arena, pass, &node)->operands, true);
        for (int lane = 0; lane < MAX_LANES; lane++)
            if (flow->stored_lanes[i] >> lane & 1)
                add_lane(checker, flow, box, linear_constant(wide(lane)));
    }
}

Expression *owned_element(Checker *checker, Array *array, Expressions indices, Span span,
                          bool is_stored) {
    Usage *usage = usage_of(checker, array);
    Expression *node = new_node(checker->arena, EXPRESSION_OWNED, array->element, span,
                                indices.count, indices.items);
    node->array = array;
    if (!usage->owned_at.source) {
        Shares shares;
        find_shares(checker, array, indices, &shares);
        usage->shares = shares;
        usage->owned_at = span;
        checker->frame->pass->owned |= (uint64_t)1 << array->index;
    }
    /* What can never run needs no proof. */
    bool required = !checker->prover.absurdity && (is_stored || !array->border);
    node->proven = (is_stored ? check_stored_bounds(checker, array, indices, required)
                              : check_bounds(checker, array, indices, required)) ||
                   checker->prover.absurdity;
    return required && !node->proven ? failure(checker, span) : finish_node(checker->arena, node);
}

static void report_unset_element(Checker *checker, const Array *array, Span span) {
    if (usage_of(checker, array)->faulty) return;
    report(checker->diagnostics, span, "this element of '%s' may be read before it is stored",
           array->name);
    hint(checker->diagnostics,
         "store it first, in this turn or an earlier one of a loop with no 'break' or 'continue'%s",
         array->role == ROLE_OUT ? "; or declare the array 'inout'" : "");
}

/* Inside a loop, an earlier turn may turn out to have stored it. */
static void await_store(Checker *checker, Wanted wanted, const Loop *loop) {
    if (covers(&checker->prover, wanted.stored, wanted.box)) return;
    if (loop) APPEND(checker->arena, checker->frame->wanted, wanted);
    else report_unset_element(checker, wanted.box.array, wanted.span);
}

void note_owned_read(Checker *checker, const Expression *node) {
    Frame *frame = checker->frame;
    if (usage_of(checker, node->array)->complete || checker->prover.absurdity) return;
    gather_boxes(checker, &frame->flow);
    await_store(checker,
                (Wanted){box_at(checker, node->array, node->operands, node->proven),
                         frame->flow.boxes, node->span},
                frame->loop ? frame->loop : frame->outer_loop);
}

void note_owned_store(Checker *checker, const Expression *target, const Expression *place) {
    Flow *flow = &checker->frame->flow;
    if (usage_of(checker, place->array)->complete) return;
    Box box = box_at(checker, place->array, place->operands, true);
    if (target == place) flow->boxes = add_box(&checker->prover, flow->boxes, box);
    if (target->kind == EXPRESSION_LANE)
        add_lane(checker, flow, box, linear_of(&checker->prover, operand(target, 1)));
    for (int i = 0; target->kind == EXPRESSION_SWIZZLE && i < target->type.lanes; i++)
        add_lane(checker, flow, box, linear_constant(wide(target->lanes[i])));
}

void finish_owned_loop(Checker *checker, const Statement *loop, Flow *before, int first_wanted) {
    Frame *frame = checker->frame;
    Prover *prover = &checker->prover;
    if (!frame->pass || !frame->pass->owned) return;
    gather_boxes(checker, before);
    gather_boxes(checker, &frame->flow);
    Linear counter = linear_of(prover,
                               variable_node(checker->arena, loop->variable, loop->variable->span)),
           first = linear_of(prover, loop->value),
           last = linear_offset(linear_of(prover, loop->limit), loop->inclusive - 1);
    int atom = linear_last(counter).atom, end = frame->wanted.count;
    if (frame->jumps) frame->flow.boxes = NULL;
    const Wanted *waiting = frame->wanted.items; /* the list may move as it grows again */
    frame->wanted.count = first_wanted;
    for (int i = first_wanted; i < end; i++) {
        Wanted wanted = waiting[i];
        if (covers(prover,
                   add_turns(prover, wanted.stored, frame->flow.boxes, atom, first,
                             linear_offset(counter, -1), false),
                   wanted.box))
            continue;
        wanted.box = box_of_turns(prover, wanted.box, atom, first, last);
        wanted.stored = before->boxes;
        await_store(checker, wanted, frame->loop ? frame->loop : frame->outer_loop);
    }
}

const Boxes *boxes_after_loop(Checker *checker, const Statement *loop, const Boxes *before,
                              const Boxes *turn) {
    Prover *prover = &checker->prover;
    if (!turn) return before;
    Linear counter = linear_of(prover,
                               variable_node(checker->arena, loop->variable, loop->variable->span)),
           first = linear_of(prover, loop->value),
           last = linear_offset(linear_of(prover, loop->limit), loop->inclusive - 1);
    return add_turns(prover, before, turn, linear_last(counter).atom, first, last,
                     prove(prover, linear_subtract(last, first)));
}

/* An empty grid must leave nothing unset either, so this may assume nothing of the grid. */
static void check_grid_fills(Checker *checker, const Array *array) {
    Prover *prover = &checker->prover;
    const Pass *pass = checker->frame->pass;
    const Usage *usage = usage_of(checker, array);
    for (int i = 0; i < pass->rank; i++) {
        int axis = usage->shares.axes[i];
        int64_t width = usage->shares.widths[i];
        if (prove(prover, linear_combine(linear_of_formula(prover, pass->bounds[i]), width,
                                         linear_of_formula(prover, array->extents[axis]), -1)))
            continue;
        const char *extent = written(checker, array->extents[axis]->span);
        report(checker->diagnostics, usage->stored_at,
               "'%s' runs below %s, which may not fill this axis of '%s', of the extent %s",
               pass->grid[i]->name, written(checker, pass->bounds[i]->span), array->name, extent);
        if (width > 1)
            hint(
                checker->diagnostics,
                "write 'require %s %% %lld == 0;' before the pass, or round the bound up and store "
                "under an 'if'",
                extent, (long long)width);
        else
            hint(checker->diagnostics,
                 "run over the whole axis, and use 'if' to treat a part differently");
        return;
    }
}

void finish_owned_grid(Checker *checker) {
    for (int i = 0; i < checker->frame->op->arrays.count; i++) {
        Usage *usage = &checker->frame->usage[i];
        if (!(checker->frame->pass->owned >> i & 1) || usage->complete) continue;
        if (!usage->faulty) check_grid_fills(checker, usage->stored);
        usage->complete = true;
    }
}

static void check_point_fills(Checker *checker, const Array *array) {
    Usage *usage = usage_of(checker, array);
    Box share = whole_box(&checker->prover, array);
    if (checker->frame->pass->is_ragged) {
        usage->faulty = true;
        report(checker->diagnostics, usage->stored_at,
               "a ragged grid may leave some elements of '%s' unset", array->name);
        hint(checker->diagnostics, "fill it in an earlier pass%s",
             array->role == ROLE_OUT ? ", or declare it 'inout' to keep the others" : "");
        return;
    }
    for (int i = 0; i < checker->frame->pass->rank; i++) {
        int axis = usage->shares.axes[i];
        share.low[axis] = linear_scale(grid_form(checker, i), usage->shares.widths[i]);
        share.high[axis] = linear_offset(share.low[axis], usage->shares.widths[i] - 1);
    }
    if (covers(&checker->prover, checker->frame->flow.boxes, share)) return;
    usage->faulty = true;
    report(checker->diagnostics, usage->stored_at,
           "a point may leave some of its elements of '%s' unset", array->name);
    hint(checker->diagnostics,
         "store them all on every path, in loops with no 'break' or 'continue'%s",
         array->role == ROLE_OUT ? "; or declare it 'inout' to keep the others" : "");
}

static void settle_node(Visitor *visitor, Expression *node) {
    Checker *checker = visitor->context;
    const Pass *pass = checker->frame->pass;
    if (node->kind == EXPRESSION_OWNED && !(pass->owned >> node->array->index & 1))
        node->kind = EXPRESSION_READ;
    if (!node->stream || !(pass->owned >> node->stream->array->index & 1)) return;
    *node = *stream_as_read(checker->arena, pass, node);
    node->kind = EXPRESSION_OWNED;
}

/* A stream that came before the array's first owned access must lie in the same share. */
static void replace_streams(Checker *checker) {
    Pass *pass = checker->frame->pass;
    Streams streams = pass->streams;
    visit_block(&(Visitor){.expression = settle_node, .context = checker}, pass->body);
    pass->streams = (Streams){0};
    for (int i = 0; i < streams.count; i++) {
        Stream *stream = streams.items[i];
        Expression node = {.type = stream->array->element, .stream = stream};
        if (!(pass->owned >> stream->array->index & 1)) {
            stream->index = pass->streams.count;
            APPEND(checker->arena, pass->streams, stream);
        } else if (!owns(checker, stream->array,
                         stream_as_read(checker->arena, pass, &node)->operands)) {
            report_race(checker, stream->array, usage_of(checker, stream->array)->owned_at);
        }
    }
}

/* A sink with cells or an order may need the body to run again, which would store again. */
static void refuse_sweeps(Checker *checker, const Array *owned) {
    Arrays reducers = checker->frame->pass->reducers;
    for (int i = 0; i < reducers.count; i++) {
        if (!reducers.items[i]->rank && reducers.items[i]->reducer != REDUCER_LAST) continue;
        report(checker->diagnostics, usage_of(checker, reducers.items[i])->fed_at, "a %s '%s' %s",
               checker->frame->pass->is_ragged ? "ragged pass that stores into"
                                               : "pass that stores lines or blocks of",
               owned->name,
               reducers.items[i]->rank ? "can feed only reducers with no axes"
                                       : "cannot feed a 'last'");
        hint(checker->diagnostics, "feed '%s' in a later pass", reducers.items[i]->name);
    }
}

void finish_owned(Checker *checker) {
    Frame *frame = checker->frame;
    const Array *owned = NULL;
    if (!frame->pass->owned) return;
    gather_boxes(checker, &frame->flow);
    for (int i = 0; i < frame->op->arrays.count; i++) {
        const Usage *usage = &frame->usage[i];
        if (!usage->stored_at.source) frame->pass->owned &= ~((uint64_t)1 << i);
        if (!(frame->pass->owned >> i & 1)) continue;
        owned = usage->stored;
        if (usage->read_elsewhere_at.source) report_race(checker, owned, usage->read_elsewhere_at);
        if (!usage->complete && !usage->faulty) check_point_fills(checker, owned);
    }
    replace_streams(checker);
    if (owned) refuse_sweeps(checker, owned);
}
