/* Writes several turns of a loop as one chain of passes, in which each array is stored once. */
#include "transform/phases.h"

#include "ir/compare.h"
#include "ir/node.h"
#include "ir/rewrite.h"

typedef struct Unroller {
    Arena *arena;
    Op *op;
    const Variable *counter;
    int turn, first_new; /* the index of the first new temp */
    Array *contents[MAX_PARAMETERS]; /* the array that has what each of the op's would hold */
    ArraySet read; /* of the op's own, as the turns found them */
    Passes passes;
} Unroller;

static Expression *advance_counter(Rewriter *rewriter, Expression *node) {
    const Unroller *unroller = rewriter->context;
    Expression *copy = rewrite_parts(rewriter, node);
    if (node->variable != unroller->counter || !unroller->turn) return copy;
    copy = binary_node(rewriter->arena, OP_ADD, copy,
                       integer_node(rewriter->arena, SCALAR_I64, node->span, wide(unroller->turn)));
    for (int i = 0; i < SIZE_CLASSES; i++) copy->range[i] = node->range[i];
    return copy;
}

/* Whether the pass stores all of the array. */
static bool fills(const Pass *pass, const Array *array) {
    int64_t parts = 0, needed = 0;
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        if (stream->array != array) continue;
        parts++;
        needed = 1;
        for (int axis = 0; axis < array->rank; axis++)
            if (stream->pattern.grid_axis[axis] == FIXED_AXIS && needed <= MAX_STREAMS)
                needed *= integer_value(array->extents[axis]);
    }
    return parts && parts == needed;
}

static bool is_taken(const Op *op, const char *name) {
    for (int i = 0; i < op->arrays.count; i++)
        if (equal(op->arrays.items[i]->name, name)) return true;
    return false;
}

/* No name in a spec has a `$`, and no label that the checker makes has two underscores in a row. */
static Array *new_temp(Unroller *unroller, const Array *like) {
    Arena *arena = unroller->arena;
    Op *op = unroller->op;
    int number = unroller->turn;
    if (spare_arrays(op) < 1) return NULL;
    Array *temp = NEW(arena, Array);
    *temp = (Array){.role = ROLE_TEMP,
                    like->span,
                    like->element,
                    like->rank,
                    .format = like->format,
                    .range = scalar_range(like->element.scalar),
                    .index = op->arrays.count};
    for (int axis = 0; axis < like->rank; axis++) temp->extents[axis] = like->extents[axis];
    do temp->name = format(arena, "%s$%d", like->name, ++number);
    while (is_taken(op, temp->name));
    temp->label = format(arena, "%s_turn%d_", like->label, number);
    APPEND(arena, op->arrays, temp);
    return temp;
}

/* A new temp takes the border under which it is first read. */
static bool keeps_border(const Unroller *unroller, const Access *access) {
    const Array *named = access->array;
    Array *content = unroller->contents[named->index];
    if (access->stream || access->node->proven) return true;
    if (content->index >= unroller->first_new && !content->border) {
        content->border = named->border;
        content->outside = named->outside;
    }
    return content->border == named->border && same_expression(content->outside, named->outside);
}

static bool add_pass(Unroller *unroller, const Pass *pass) {
    Arena *arena = unroller->arena;
    const Facts *facts = analyse_pass(arena, pass);
    Stream *streams[MAX_STREAMS] = {0};
    Rewriter rewriter = {arena, advance_counter, .context = unroller,
                         format(arena, "t%d", unroller->turn + 1), .streams = streams};
    if (facts->reductions.count || pass->owned || facts->viewed || facts->read & facts->written)
        return false;
    for (int i = 0; i < facts->accesses.count; i++)
        if (!keeps_border(unroller, &facts->accesses.items[i])) return false;
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        Array **content = &unroller->contents[array->index];
        if (!(facts->written & set_of(array))) unroller->read |= set_of(*content);
        else *content = fills(pass, array) && !array->is_image ? new_temp(unroller, array) : NULL;
        if (!*content) return false;
        map_put(arena, &rewriter.arrays, array->label, *content);
    }
    Pass *copy = empty_like(arena, pass);
    copy->turn = unroller->turn + 1;
    for (int i = 0; i < pass->streams.count; i++) {
        Stream *stream = streams[pass->streams.items[i]->index] =
            add_stream(arena, copy, pass->streams.items[i]);
        stream->array = unroller->contents[stream->array->index];
        if (stream->array->rank == pass->rank) stream->label = stream->array->label;
    }
    copy->body = rewrite_block(&rewriter, pass->body);
    APPEND(arena, unroller->passes, copy);
    return true;
}

static bool add_turn(Unroller *unroller, Phases turn) {
    for (int i = 0; i < turn.count; i++) {
        const Phase *phase = &turn.items[i];
        for (int k = 0; k < phase->passes.count; k++)
            if (!add_pass(unroller, phase->passes.items[k])) return false;
        if (phase->next.kind != CONTROL_SWAP) continue;
        Array **left = &unroller->contents[phase->next.arrays[0]->index],
              **right = &unroller->contents[phase->next.arrays[1]->index], *kept = *left;
        *left = *right;
        *right = kept;
    }
    return true;
}

/* The launcher works these out for one turn at a time. */
static bool has_formulas_of(const Op *op, const Variable *counter) {
    for (int i = 0; i < op->derived.count; i++) {
        const Variable *variable = op->derived.items[i];
        if (variable != counter && variable->counter == counter && is_launch_integer(variable))
            return true;
    }
    for (int i = 0; i < op->requirements.count; i++)
        if (counter_of(op->requirements.items[i].condition) == counter) return true;
    for (int i = 0; i < op->passes.count; i++)
        for (int axis = 0; axis < op->passes.items[i]->rank; axis++)
            if (counter_of(op->passes.items[i]->bounds[axis]) == counter) return true;
    return false;
}

static Phases swap_into_place(const Unroller *unroller, ArraySet needed, Control repeat) {
    Arena *arena = unroller->arena;
    Arrays arrays = unroller->op->arrays;
    Array *places[MAX_PARAMETERS]; /* the array that has each one's contents by now */
    Phases phases = {0};
    Phase phase = {.passes = unroller->passes};
    for (int i = 0; i < arrays.count; i++) places[i] = arrays.items[i];
    for (int i = 0; i < unroller->first_new; i++)
        if (needed >> i & 1) phase.kept |= set_of(unroller->contents[i]);
    for (int i = 0; i < unroller->first_new; i++) {
        Array *to = arrays.items[i], *from = places[unroller->contents[i]->index];
        if (!(needed >> i & 1) || to == from) continue;
        for (int k = 0; k < arrays.count; k++)
            places[k] = places[k] == to ? from : places[k] == from ? to : places[k];
        phase.next = (Control){CONTROL_SWAP, repeat.span, .arrays = {to, from}};
        APPEND(arena, phases, phase);
        phase = (Phase){0};
    }
    phase.next = repeat;
    APPEND(arena, phases, phase);
    return phases;
}

Phases unroll_turns(Arena *arena, Op *op, Phases turn, int turns) {
    Control repeat = turn.items[turn.count - 1].next;
    Unroller unroller = {arena, op, repeat.loop->counter, .first_new = op->arrays.count};
    ArraySet needed = 0; /* by a turn: what it reads, or does not overwrite */
    if (has_formulas_of(op, unroller.counter)) return (Phases){0};
    for (int i = 0; i < op->arrays.count; i++) unroller.contents[i] = op->arrays.items[i];
    for (; unroller.turn < turns; unroller.turn++) {
        if (!add_turn(&unroller, turn)) return (Phases){0};
        for (int i = 0; i < unroller.first_new && !unroller.turn; i++)
            needed |= unroller.read | set_of(unroller.contents[i]);
    }
    return swap_into_place(&unroller, needed, repeat);
}
