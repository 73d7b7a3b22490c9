/* Raises a loop whose steps may run in any order to an axis of the grid. Such a loop feeds
 * reducers, stores an element of a line at each step, or gathers a minimum, a maximum or an integer
 * sum in a `var`. Its pass is cut into three: before the loop, the loop, and after it. What crosses
 * a cut is worked out again if that is cheap, and otherwise goes through a temp. */
#include "lower/lowering.h"

#include "ir/aliasing.h"
#include "lower/uses.h"
#include "transform/transform.h"

#include <math.h>

enum {
    LEAST_TRIPS = 128, /* of a constant loop */
    REPEATED_COST = 48,
    MOST_CUTS = 8, /* of one pass */
    MOST_STATEMENTS = 256
};

/* A declaration that stands before the loop. */
typedef struct Crossing {
    Statement *declaration;
    bool is_repeated;
    Opcode combine; /* by which the loop gathers into it; else OP_FUNCTION */
    Array *saved, *gathered;
} Crossing;

typedef struct Raiser {
    Lowering *lowering;
    const Pass *pass;
    const Statement *loop;
    Block before, after;
    Uses early, inside, late;
    LIST(Crossing) crossings;
} Raiser;

static bool is_variable(const Expression *node, const Variable *variable) {
    return node->variable && equal(node->variable->label, variable->label);
}

/* The `v` of `total = total + v`, or of the same with `min` or `max`; else NULL. */
static Expression *gathered_value(const Statement *statement, const Variable *total) {
    const Expression *value = statement->value;
    if (statement->kind != STATEMENT_ASSIGN || !is_variable(statement->target, total) ||
        !(is_operation(value, OP_MIN) || is_operation(value, OP_MAX) ||
          (is_operation(value, OP_ADD) && is_integer(value->type))))
        return NULL;
    return is_variable(operand(value, 0), total)   ? operand(value, 1)
           : is_variable(operand(value, 1), total) ? operand(value, 0)
                                                   : NULL;
}

typedef struct Gathering {
    const Variable *total;
    Opcode combine;
    int count; /* of the assignments that join so */
} Gathering;

static void note_gathering(Visitor *visitor, Statement *statement) {
    Gathering *gathering = visitor->context;
    if (!gathered_value(statement, gathering->total)) return;
    if (!gathering->count) gathering->combine = statement->value->operation->code;
    gathering->count += is_operation(statement->value, gathering->combine);
}

/* A float reducer never gives NaN, so the `var` must not start as one. */
static bool find_gathering(const Raiser *raiser, Crossing *crossing) {
    const Variable *total = crossing->declaration->variable;
    const Expression *start = crossing->declaration->value;
    Gathering gathering = {.total = total};
    visit_block(&(Visitor){.statement = note_gathering, .context = &gathering}, raiser->loop->body);
    crossing->combine = gathering.combine;
    for (int lane = 0; lane < total->type.lanes && is_float(total->type); lane++)
        if (!crossing->is_repeated || !is_constant(start) || isnan(start->values[lane].real))
            return false;
    return 2 * gathering.count == mentions_of(&raiser->inside, total->label);
}

static bool can_repeat(const Raiser *raiser, Statement *declaration) {
    Block alone = {&declaration, 1};
    Uses uses = uses_of(raiser->lowering->arena, alone);
    Measure measure = measure_block(alone);
    for (int i = 0; i < raiser->crossings.count; i++) {
        const Crossing *other = &raiser->crossings.items[i];
        if (!other->is_repeated && mentions_of(&uses, other->declaration->variable->label))
            return false;
    }
    return !map_get(&raiser->early.assigned, declaration->variable->label) && !uses.owned &&
           measure.cost <= REPEATED_COST && !measure.has_open_loops && !measure.has_arrays;
}

static bool crosses(const Raiser *raiser, const Crossing *crossing) {
    const char *label = crossing->declaration->variable->label;
    return mentions_of(&raiser->inside, label) || mentions_of(&raiser->late, label);
}

/* Fails if something that the loop or the rest needs cannot get there. */
static bool find_crossings(Raiser *raiser) {
    int temps = 0;
    for (int i = 0; i < raiser->before.count; i++) {
        Statement *statement = raiser->before.items[i];
        if (statement->kind == STATEMENT_ARRAY) return false;
        if (statement->kind != STATEMENT_DECLARE) continue;
        Crossing crossing = {statement, .is_repeated = can_repeat(raiser, statement)};
        bool gathers = map_get(&raiser->inside.assigned, statement->variable->label),
             is_saved = !crossing.is_repeated && crosses(raiser, &crossing);
        if ((gathers && !find_gathering(raiser, &crossing)) ||
            (is_saved && is_bool(statement->variable->type)))
            return false;
        temps += gathers + is_saved;
        APPEND(raiser->lowering->arena, raiser->crossings, crossing);
    }
    if (temps && follows_counter(raiser->pass)) return false;
    return temps <= spare_arrays(raiser->lowering->op) &&
           raiser->pass->streams.count + temps <= MAX_STREAMS;
}

static Accesses accesses_inside(const Raiser *raiser) {
    Arena *arena = raiser->lowering->arena;
    Pass *inside = empty_like(arena, raiser->pass);
    inside->body = raiser->loop->body;
    return analyse_accesses(arena, inside, &(Loops){0});
}

/* The axis of the element that the loop's counter picks; -1 if none does. */
static int counted_axis(const Raiser *raiser, const Expression *element) {
    int axis = element->operands.count - 1;
    while (axis >= 0 && !is_variable(operand(element, axis), raiser->loop->variable)) axis--;
    return axis;
}

static bool steps_are_apart(const Raiser *raiser, Accesses accesses) {
    int axes[MAX_PARAMETERS] = {0}; /* counted from 1 */
    for (int i = 0; i < accesses.count; i++) {
        const Access *access = &accesses.items[i];
        const Array *array = access->array;
        if (access->feed && array->reducer != REDUCER_FOLD && array->reducer != REDUCER_HISTOGRAM)
            return false;
        if (access->kind != ACCESS_OWNED || !(raiser->inside.stores & set_of(array))) continue;
        int axis = counted_axis(raiser, access->node) + 1;
        if (!axis || (axes[array->index] && axes[array->index] != axis)) return false;
        axes[array->index] = axis;
    }
    return !has_jump(raiser->loop->body, STATEMENT_BREAK) &&
           !has_jump(raiser->loop->body, STATEMENT_CONTINUE);
}

/* Whether the loop reads around its point, within a radius that an argument gives. */
static bool slides(const Raiser *raiser) {
    Arena *arena = raiser->lowering->arena;
    Pass *alone = empty_like(arena, raiser->pass);
    alone->body = (Block){raiser->before.items + raiser->before.count, 1};
    Accesses accesses = analyse_pass(arena, alone)->accesses;
    for (int i = 0; i < accesses.count; i++)
        for (int axis = 0;
             accesses.items[i].kind == ACCESS_READ && axis < accesses.items[i].array->rank;
             axis++) {
            const Index *index = &accesses.items[i].indices[axis];
            for (int k = 0; k < index->parameters.count && index->offsets.scale; k++)
                if (index->parameters.items[k]->kind == VARIABLE_SCALAR) return true;
        }
    return false;
}

/* A `var` is best left to a tiled loop, unless the loop reads something that no other point does.
 * A loop over the bytes of a pixel is short, whatever bounds it, and one that slides is a window.
 */
static bool pays(const Raiser *raiser, Accesses accesses) {
    unsigned all = (1U << raiser->pass->rank) - 1;
    bool reads_alone = !all;
    for (int i = 0; i < accesses.count; i++) {
        const Access *access = &accesses.items[i];
        int axis =
            access->node && access->kind != ACCESS_LOOKUP ? counted_axis(raiser, access->node) : -1;
        if (axis >= 2 && axis == access->array->rank - 1 && type_size(access->array->element) == 1)
            return false;
        unsigned moving = 0;
        for (int k = 0; k < access->array->rank; k++) moving |= access->indices[k].depends;
        reads_alone |= axis >= 0 && (moving & all) == all;
    }
    return reads_alone || raiser->inside.stores || (raiser->inside.fed && !slides(raiser));
}

/* Each reducer and each stored stream must stay with one pass. Other points read what was a stream,
 * so no output may lie over that. */
static bool parts_are_apart(const Raiser *raiser) {
    const Pass *pass = raiser->pass;
    const Uses *early = &raiser->early, *inside = &raiser->inside, *late = &raiser->late;
    for (int i = 0; i < pass->streams.count; i++)
        for (int k = 0; k < pass->streams.count; k++)
            if (inside->streamed & set_of(pass->streams.items[k]->array) &&
                may_alias(pass, pass->streams.items[i]->array, pass->streams.items[k]->array))
                return false;
    for (int i = 0; i < pass->reducers.count; i++)
        if (pass->reducers.items[i]->reducer > REDUCER_HISTOGRAM) return false;
    return !early->stored && !inside->stored && !(early->fed & (inside->fed | late->fed)) &&
           !(inside->fed & late->fed) && !((early->streamed | inside->streamed) & late->stored);
}

static Array *temp_for(const Raiser *raiser, const Variable *variable) {
    return add_temp(raiser->lowering, variable->name, variable->type, raiser->pass->rank,
                    raiser->pass->bounds);
}

/* A copy of the pass with this body, and only the streams and reducers that it uses. */
static Pass *part_with(const Raiser *raiser, Pass *part, Block body, const char *suffix) {
    Arena *arena = raiser->lowering->arena;
    part->body = rewrite_block(&(Rewriter){arena, .suffix = suffix}, body);
    part = remove_dead_code(arena, part);
    Uses uses = uses_of(arena, part->body);
    Streams streams = part->streams;
    part->streams = (Streams){0};
    for (int i = 0; i < streams.count; i++)
        if ((uses.stored | uses.streamed) & set_of(streams.items[i]->array))
            APPEND(arena, part->streams, streams.items[i]);
    part->reducers = (Arrays){0};
    for (int i = 0; i < raiser->lowering->op->arrays.count; i++)
        if (uses.fed >> i & 1) APPEND(arena, part->reducers, raiser->lowering->op->arrays.items[i]);
    part->owned &= uses.owned;
    part->measure = measure_block(part->body);
    return uses.fed | uses.stored | uses.stores ? append_pass(arena, empty_like(arena, part), part)
                                                : NULL;
}

static Pass *new_part(const Raiser *raiser) {
    Pass *part = empty_like(raiser->lowering->arena, raiser->pass);
    APPEND_ALL(raiser->lowering->arena, part->streams, raiser->pass->streams);
    return part;
}

static Block joined(Arena *arena, Block first, Block second) {
    APPEND_ALL(arena, first, second);
    return first;
}

static Pass *part_before(Raiser *raiser) {
    Arena *arena = raiser->lowering->arena;
    Pass *part = new_part(raiser);
    Block body = joined(arena, (Block){0}, raiser->before);
    for (int i = 0; i < raiser->crossings.count; i++) {
        Crossing *crossing = &raiser->crossings.items[i];
        Variable *variable = crossing->declaration->variable;
        if (crossing->is_repeated || !crosses(raiser, crossing)) continue;
        crossing->saved = temp_for(raiser, variable);
        APPEND(arena, body,
               assignment_of(arena, own_stream(arena, part, crossing->saved, true),
                             variable_node(arena, variable, variable->span)));
    }
    return part_with(raiser, part, body, "");
}

/* Declares what crosses into a later part. */
static Block prologue(const Raiser *raiser, Pass *part, bool is_after) {
    Arena *arena = raiser->lowering->arena;
    Block body = {0}, totals = {0};
    for (int i = 0; i < raiser->crossings.count; i++) {
        const Crossing *crossing = &raiser->crossings.items[i];
        Variable *variable = crossing->declaration->variable;
        if (crossing->is_repeated) APPEND(arena, body, crossing->declaration);
        else if (crossing->saved)
            APPEND(
                arena, body,
                declaration_of(arena, variable, own_stream(arena, part, crossing->saved, false)));
        if (!crossing->gathered || !is_after) continue;
        Expression *total = variable_node(arena, variable, variable->span);
        APPEND(arena, totals,
               assignment_of(arena, total,
                             binary_node(arena, crossing->combine, total,
                                         own_stream(arena, part, crossing->gathered, false))));
    }
    return joined(arena, body, totals);
}

static bool spans_axes(Arena *arena, const Pass *pass, const Statement *feed) {
    unsigned used = 0;
    for (int axis = 0; axis < feed->target->operands.count; axis++) {
        int grid_axis = grid_axis_of(operand(feed->target, axis));
        if (grid_axis == FIXED_AXIS || used >> grid_axis & 1 ||
            !spans(arena, pass, feed->array, axis, grid_axis))
            return false;
        used |= 1U << grid_axis;
    }
    return true;
}

typedef struct Mover {
    const Raiser *raiser;
    const Pass *raised;
} Mover;

static void move_statement(Rewriter *rewriter, const Statement *statement, Block *result) {
    const Mover *mover = rewriter->context;
    const Raiser *raiser = mover->raiser;
    for (int i = 0; i < raiser->crossings.count; i++) {
        const Crossing *crossing = &raiser->crossings.items[i];
        Expression *value =
            crossing->gathered ? gathered_value(statement, crossing->declaration->variable) : NULL;
        if (value)
            statement =
                feed_of(raiser->lowering, crossing->gathered,
                        grid_nodes(raiser->lowering, raiser->pass, raiser->pass->rank), value);
    }
    Statement *copy = copy_statement(rewriter, statement);
    if (copy->kind == STATEMENT_FEED && copy->array->reducer == REDUCER_FOLD)
        copy->spans_axes |= spans_axes(rewriter->arena, mover->raised, copy);
    APPEND(rewriter->arena, *result, copy);
}

static Pass *raised_part(Raiser *raiser, Expression *trips) {
    Lowering *lowering = raiser->lowering;
    Arena *arena = lowering->arena;
    const Statement *loop = raiser->loop;
    Pass *part = new_part(raiser);
    Block body = prologue(raiser, part, false);
    for (int i = 0; i < raiser->crossings.count; i++) {
        Crossing *crossing = &raiser->crossings.items[i];
        if (crossing->combine == OP_FUNCTION) continue;
        crossing->gathered = temp_for(raiser, crossing->declaration->variable);
        make_fold(lowering, crossing->gathered, REDUCER_FOLD, crossing->combine);
    }
    Expression *place = add_axis(lowering, part, loop->variable->name, trips);
    Rewriter rewriter = {arena, .statement = move_statement, .context = &(Mover){raiser, part}};
    Variable *counter = place->variable;
    counter->name = loop->variable->name;
    counter->span = loop->variable->span;
    if (!is_constant(loop->value) || integer_value(loop->value)) {
        Expression *value = copy_node(arena, binary_node(arena, OP_ADD, loop->value, place));
        value->overflows = false;
        for (int i = 0; i < SIZE_CLASSES; i++) value->range[i] = loop->variable->range[i];
        counter = add_let(lowering, &body, loop->variable->name, value)->variable;
    }
    map_put(arena, &rewriter.variables, loop->variable->label, counter);
    part->remark = format(
        arena,
        "The steps of the loop over '%s' may run in any order, so it is an axis of the grid.",
        loop->variable->name);
    part = part_with(raiser, part, joined(arena, body, rewrite_block(&rewriter, loop->body)), "");
    return part ? find_streams(arena, part) : NULL;
}

static void raise_in(Lowering *lowering, Pass *pass, int *cuts);

static bool try_loop(Lowering *lowering, const Pass *pass, int index, int *cuts) {
    Arena *arena = lowering->arena;
    Statement **all = pass->body.items;
    const Statement *loop = all[index];
    Expression *trips = loop->kind == STATEMENT_FOR ? trips_formula(arena, loop) : NULL;
    if (!trips || (is_constant(trips) && integer_value(trips) < LEAST_TRIPS)) return false;
    Raiser raiser = {lowering,
                     pass,
                     loop,
                     {all, index},
                     .after = {all + index + 1, pass->body.count - index - 1}};
    raiser.early = uses_of(arena, raiser.before);
    raiser.inside = uses_of(arena, (Block){all + index, 1});
    raiser.late = uses_of(arena, raiser.after);
    Accesses accesses = accesses_inside(&raiser);
    if (!parts_are_apart(&raiser) || !steps_are_apart(&raiser, accesses) ||
        !pays(&raiser, accesses) || !find_crossings(&raiser))
        return false;
    --*cuts;
    Pass *before = part_before(&raiser), *raised = raised_part(&raiser, trips),
         *after = new_part(&raiser);
    after = part_with(&raiser, after, joined(arena, prologue(&raiser, after, true), raiser.after),
                      format(arena, "cut%d", *cuts));
    if (before) before->helper = ++lowering->op->lowered_names;
    if (raised && after) raised->helper = ++lowering->op->lowered_names;
    if (before) APPEND(arena, lowering->passes, before);
    if (raised) raise_in(lowering, raised, cuts);
    if (after) raise_in(lowering, after, cuts);
    return true;
}

static void raise_in(Lowering *lowering, Pass *pass, int *cuts) {
    bool may = pass->rank < MAX_RANK && !pass->is_ragged && !pass->purpose && !has_layout(pass) &&
               pass->body.count <= MOST_STATEMENTS;
    for (int i = 0; may && *cuts && i < pass->body.count; i++)
        if (try_loop(lowering, pass, i, cuts)) return;
    APPEND(lowering->arena, lowering->passes, pass);
}

Passes raise_loops(Arena *arena, Op *op, Passes passes) {
    Lowering lowering = {.arena = arena, .op = op};
    for (int i = 0; i < passes.count; i++) {
        lowering.origin = passes.items[i];
        raise_in(&lowering, passes.items[i], &(int){MOST_CUTS});
    }
    return lowering.passes;
}
