/* A fold of a few values into each of many cells is a loop at each cell. Its results are then plain
 * stores, and its reads may form windows. */
#include "transform/transform.h"

#include "ir/rewrite.h"

/* What stands for one reducer. */
typedef struct Total {
    Expression *value, *place; /* variables; only an `argmin` or `argmax` has the second */
} Total;

typedef struct Folder {
    const Pass *pass;
    Total totals[MAX_PARAMETERS];
    int feeds;
} Folder;

bool has_loop_form(const Array *array) {
    if (array->function) return false;
    if (array->reducer == REDUCER_POSITION) return array->fed.lanes == 1;
    return same_type(array->fed, array->element) &&
           (array->combine != OP_ADD || scalar_size(array->fed.scalar) >= 4);
}

/* Whether the pass only feeds folds, all of which keep the same axes of its grid. */
static bool folds_alike(const Facts *facts) {
    const Reduction *first = facts->reductions.items;
    ArraySet fed = 0;
    for (int i = 0; i < facts->reductions.count; i++) {
        const Array *array = first[i].array;
        if (!first[i].folds || !has_loop_form(array) || array->rank != first->array->rank ||
            !same_pattern(&first[i].pattern, &first->pattern, array->rank))
            return false;
        fed |= set_of(array);
    }
    for (int axis = 0; fed && axis < first->array->rank; axis++)
        if (first->pattern.grid_axis[axis] == FIXED_AXIS) return false;
    return fed && fed == facts->written && first->array->rank && !facts->pass->is_ragged &&
           !has_layout(facts->pass);
}

unsigned folded_axes(const Facts *facts) {
    const Pass *pass = facts->pass;
    const Reduction *first = facts->reductions.items;
    if (!folds_alike(facts)) return 0;
    unsigned folded = (1U << pass->rank) - 1;
    for (int axis = 0; axis < first->array->rank; axis++)
        folded &= ~(1U << first->pattern.grid_axis[axis]);
    for (int axis = 0; axis < pass->rank; axis++) {
        const Expression *bound = pass->bounds[axis];
        if (folded >> axis & 1 && !is_constant(bound) &&
            !(bound->variable && bound->variable->kind == VARIABLE_SIZE))
            return 0;
    }
    return folded;
}

int64_t most_feeds(const Facts *facts) {
    int64_t feeds = 0;
    for (int i = 0; i < facts->reductions.count; i++)
        if (facts->reductions.items[i].feeds > feeds) feeds = facts->reductions.items[i].feeds;
    return feeds;
}

static Expression *declare(Arena *arena, VariableKind kind, const Array *array, const char *word,
                           Expression *value, Block *block) {
    Variable *variable = NEW(arena, Variable);
    Range range = scalar_range(value->type.scalar);
    *variable = (Variable){
        kind,        array->name,    format(arena, "%s_%s_", array->label, word), value->type,
        array->span, {range, range}, .value = kind == VARIABLE_LET ? value : NULL};
    APPEND(arena, *block, declaration_of(arena, variable, value));
    return variable_node(arena, variable, array->span);
}

static Statement *joining(Arena *arena, const Array *array, Expression *total, Expression *value) {
    return assignment_of(arena, total, binary_node(arena, array->combine, total, value));
}

/* Places rise as the loops go, so a tie keeps the earlier one. */
static void offer_place(Arena *arena, const Statement *feed, Total total, const char *word,
                        Block *result) {
    const Array *array = feed->array;
    Expression *value = declare(arena, VARIABLE_LET, array, word, feed->value, result),
               *is_first = binary_node(arena, OP_LESS, total.place,
                                       integer_node(arena, SCALAR_I64, array->span, wide(0))),
               *beats = binary_node(arena, array->combine == OP_MIN ? OP_LESS : OP_GREATER, value,
                                    total.value),
               *ties = binary_node(arena, OP_AND, binary_node(arena, OP_EQUAL, value, total.value),
                                   is_first);
    Statement *test = test_of(arena, binary_node(arena, OP_OR, beats, ties), (Block){0});
    APPEND(arena, test->body, assignment_of(arena, total.value, value));
    APPEND(arena, test->body, assignment_of(arena, total.place, feed->key));
    APPEND(arena, *result, test);
}

static void replace_feed(Rewriter *rewriter, const Statement *statement, Block *result) {
    Arena *arena = rewriter->arena;
    Folder *folder = rewriter->context;
    Statement *copy = copy_statement(rewriter, statement);
    Total total = copy->kind == STATEMENT_FEED ? folder->totals[copy->array->index] : (Total){0};
    if (total.place)
        offer_place(arena, copy, total, format(arena, "fed%d", ++folder->feeds), result);
    else
        APPEND(arena, *result,
               total.value ? joining(arena, copy->array, total.value, copy->value) : copy);
}

static Expression *without_streams(Rewriter *rewriter, Expression *node) {
    const Folder *folder = rewriter->context;
    node = rewrite_parts(rewriter,
                         node->stream ? stream_as_read(rewriter->arena, folder->pass, node) : node);
    /* A counter has a narrower range than the grid's variable had. */
    return node->variable && node->variable->trips
               ? variable_node(rewriter->arena, node->variable, node->span)
               : node;
}

static Expression *own_cell(Arena *arena, const Pass *pass, const Array *array) {
    Expression *cell = new_node(arena, EXPRESSION_OWNED, array->element, array->span, 0, NULL);
    cell->array = storage_of(array);
    for (int axis = 0; axis < pass->rank; axis++)
        APPEND(arena, cell->operands, variable_node(arena, pass->grid[axis], array->span));
    return finish_node(arena, cell);
}

static Total start_total(Arena *arena, Pass *pass, const Array *array) {
    Total total = {.value = declare(arena, VARIABLE_VAR, array, "total",
                                    identity_node(arena, array->combine, array->fed, array->span),
                                    &pass->body)};
    if (array->reducer == REDUCER_POSITION)
        total.place = declare(arena, VARIABLE_VAR, array, "place",
                              integer_node(arena, SCALAR_I64, array->span, wide(-1)), &pass->body);
    pass->owned |= set_of(array);
    return total;
}

static Statement *loop_along(Rewriter *rewriter, const Pass *pass, int axis) {
    Arena *arena = rewriter->arena;
    Expression *bound = pass->bounds[axis];
    Statement *loop = NEW(arena, Statement);
    Variable *counter = NEW(arena, Variable);
    *counter = *pass->grid[axis];
    counter->kind = VARIABLE_LOOP;
    counter->loop = loop;
    counter->trips = is_constant(bound) && integer_value(bound) <= PLAIN_ADDITIONS
                         ? (int)integer_value(bound)
                         : 0;
    for (int i = 0; i < SIZE_CLASSES && counter->trips; i++)
        counter->range[i] = (Range){wide(0), wide(counter->trips - 1)};
    *loop =
        (Statement){STATEMENT_FOR, counter,
                    .value = integer_node(arena, SCALAR_I64, bound->span, wide(0)), .limit = bound};
    map_put(arena, &rewriter->variables, counter->label, counter);
    return loop;
}

Pass *folds_as_loops(Arena *arena, const Facts *facts) {
    const Pass *old = facts->pass;
    const Reduction *first = facts->reductions.items;
    Folder folder = {.pass = old};
    Rewriter rewriter = {arena, without_streams, replace_feed, &folder, .suffix = ""};
    Pass *pass = empty_like(arena, old);
    pass->rank = first->array->rank;
    pass->reducers = (Arrays){0};
    pass->remark = "Each cell is fed only a few values, so one point folds them in a loop.";
    for (int axis = 0; axis < pass->rank; axis++) {
        Variable *variable = pass->grid[axis] = NEW(arena, Variable);
        *variable = *old->grid[first->pattern.grid_axis[axis]];
        pass->bounds[axis] = old->bounds[variable->axis];
        variable->axis = axis;
        map_put(arena, &rewriter.variables, variable->label, variable);
    }
    for (int i = 0; i < facts->reductions.count; i++)
        folder.totals[first[i].array->index] = start_total(arena, pass, first[i].array);
    Block *inner = &pass->body;
    for (unsigned axis = 0, folded = folded_axes(facts); folded >> axis; axis++) {
        if (!(folded >> axis & 1)) continue;
        Statement *loop = loop_along(&rewriter, old, (int)axis);
        APPEND(arena, *inner, loop);
        inner = &loop->body;
    }
    Block body = rewrite_block(&rewriter, old->body);
    APPEND_ALL(arena, *inner, body);
    for (int i = 0; i < facts->reductions.count; i++) {
        const Array *array = first[i].array;
        Total total = folder.totals[array->index];
        if (array->role == ROLE_INOUT)
            APPEND(arena, pass->body,
                   joining(arena, array, total.value, own_cell(arena, pass, array)));
        APPEND(arena, pass->body,
               assignment_of(arena, own_cell(arena, pass, array),
                             total.place ? total.place : total.value));
    }
    pass->measure = measure_block(pass->body);
    return find_streams(arena, pass);
}

/* Work-items side by side read a long row better than one reads it alone. */
static bool folds_a_row(const Pass *pass, int grid_axis) {
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        if (stream->array->rank && stream->pattern.grid_axis[stream->array->rank - 1] == grid_axis)
            return integer_value(pass->bounds[grid_axis]) > MAX_LANES;
    }
    return false;
}

static Pass *loop_if_short(Arena *arena, Pass *pass) {
    if (!pass->reducers.count) return pass;
    const Facts *facts = analyse_pass(arena, pass);
    unsigned folded = folded_axes(facts);
    int64_t feeds = most_feeds(facts);
    for (int axis = 0; axis < pass->rank && feeds <= PLAIN_ADDITIONS; axis++) {
        if (!(folded >> axis & 1)) continue;
        const Expression *bound = pass->bounds[axis];
        if (!is_constant(bound) || !integer_value(bound) || folds_a_row(pass, axis)) return pass;
        feeds *= integer_value(bound);
    }
    bool feeds_own_cell =
        feeds > 1 && folds_alike(facts) && facts->reductions.items[0].array->rank == pass->rank;
    return (folded || feeds_own_cell) && feeds <= PLAIN_ADDITIONS ? folds_as_loops(arena, facts)
                                                                  : pass;
}

Passes loop_short_folds(Arena *arena, Passes passes) {
    return map_passes(arena, passes, loop_if_short);
}
