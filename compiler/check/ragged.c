/* Checks a grid whose last axis has other bounds in each row, or bounds that only the device knows.
 */
#include "check/checker.h"

#include "ir/rewrite.h"

bool is_ragged_axis(Checker *checker, const Syntax *axis) {
    return part(axis, 0)->kind == SYNTAX_RANGE || !try_formula(checker, part(axis, 0), SCALAR_I64);
}

/* A count is often a u64, which saturates. */
static Expression *check_end(Checker *checker, const Syntax *syntax) {
    Expression *end = check_expression(checker, syntax);
    return same_type(end->type, scalar_type(SCALAR_U64))
               ? cast(checker, end, SCALAR_I64)
               : coerce(checker, end, scalar_type(SCALAR_I64));
}

/* The rows' ends are kept in a temp, whose shape is the same in every turn. */
static bool has_fixed_rows(Checker *checker, const Pass *pass) {
    for (int axis = 0; axis < pass->rank - 1; axis++) {
        const Variable *counter = counter_of(pass->bounds[axis]);
        if (!counter) continue;
        report(checker->diagnostics, pass->bounds[axis]->span,
               "the number of rows in this ragged grid changes with '%s'", counter->name);
        hint(checker->diagnostics,
             "give it the most rows that any turn needs, and an empty range in the others");
        return false;
    }
    return true;
}

bool check_ragged_axis(Checker *checker, const Syntax *axis) {
    Frame *frame = checker->frame;
    Pass *pass = frame->pass;
    const Syntax *range = name_members(checker, part(axis, 0));
    bool has_start = range->kind == SYNTAX_RANGE;
    Statement *loop = new_statement(checker, STATEMENT_FOR);
    frame->ragged = (Ragged){.range = loop};
    pass->is_ragged = true;
    pass->bounds[pass->rank - 1] = integer_node(checker->arena, SCALAR_I64, axis->span, wide(1));
    /* Until it is declared, this one keeps any element from seeming to be the point's own. */
    pass->grid[pass->rank - 1] = new_variable(
        checker, VARIABLE_GRID,
        (Word){format(checker->arena, "%s_place", axis->word.text), axis->word.span, NULL},
        scalar_type(SCALAR_I64));
    frame->ragged.place = pass->grid[pass->rank - 1];
    frame->block = &frame->ragged.before;
    loop->value = has_start ? check_end(checker, part(range, 0))
                            : integer_node(checker->arena, SCALAR_I64, axis->span, wide(0));
    loop->limit = check_end(checker, has_start ? part(range, 1) : range);
    loop->inclusive = has_start && equal(range->word.text, "..=");
    frame->block = NULL;
    loop->variable = pass->grid[pass->rank - 1] =
        declare_variable(checker, VARIABLE_GRID, axis->word, scalar_type(SCALAR_I64));
    loop->variable->axis = frame->ragged.place->axis = pass->rank - 1;
    if (is_error(loop->value->type) || is_error(loop->limit->type) ||
        !has_fixed_rows(checker, pass) || !has_room_for_array(checker, axis->span))
        return false;
    bound_counter(checker, loop);
    frame->op->reserved_temps++;
    return afford(checker, NODES_PER_SKELETON, axis->span);
}

static void note_offsets(Visitor *visitor, Expression *node) {
    *(bool *)visitor->context |= node->array && node->array->rank;
}

static bool try_limit(Checker *checker, Expression *limit) {
    Prover *prover = &checker->prover;
    const Statement *loop = checker->frame->ragged.range;
    Pass *pass = checker->frame->pass;
    Expression **bound = &pass->bounds[pass->rank - 1];
    Linear place = linear_subtract(
        linear_of(prover, variable_node(checker->arena, loop->variable, limit->span)),
        linear_of(prover, loop->value));
    if (!prove(prover, linear_offset(linear_subtract(linear_of_formula(prover, limit), place), -1)))
        return false;
    if (is_constant(*bound) && integer_value(*bound) == 1) *bound = limit;
    else if (*bound != limit) *bound = binary_node(checker->arena, OP_MAX, *bound, limit);
    return true;
}

/* Rows that start at offsets are mostly far shorter than the array that they share. */
void limit_rows(Checker *checker, const Array *list, Span span) {
    const Frame *frame = checker->frame;
    bool has_offsets = false;
    visit_expression(&(Visitor){.expression = note_offsets, .context = &has_offsets},
                     frame->ragged.range->value);
    has_offsets &= frame->pass->rank > 1;
    for (int i = 0; i < frame->op->arrays.count && !has_offsets; i++) {
        const Array *array = frame->op->arrays.items[i];
        for (int axis = array->rank - 1; axis >= 0 && !is_error(array->element); axis--)
            if (try_limit(checker, array->extents[axis])) return;
    }
    for (int axis = 0; axis < frame->pass->rank - 1 && !has_offsets; axis++)
        if (try_limit(checker, frame->pass->bounds[axis])) return;
    report(checker->diagnostics, span,
           "the launcher must find room to sort '%s', but cannot tell how long these rows are",
           list->name);
    hint(checker->diagnostics,
         has_offsets ? "visit the elements in a plain grid, and find each one's row with 'search'"
                     : "feed it under a test against an array's extent, such as 'if i < n'");
}

static Expression *named(Checker *checker, Expression *value, const char *word) {
    Ragged *ragged = &checker->frame->ragged;
    if (is_constant(value)) return value;
    Word name = {format(checker->arena, "%s_%s", ragged->range->variable->name, word), value->span,
                 NULL};
    Variable *variable = new_variable(checker, VARIABLE_LET, name, value->type);
    APPEND(checker->arena, ragged->before, let_statement(checker, variable, value));
    return variable_node(checker->arena, variable, value->span);
}

/* The distance is taken in u64, where it cannot wrap. No row past the limit could ever end. */
static Expression *length_of(Arena *arena, Expression *first, Expression *end, bool inclusive) {
    Type word = scalar_type(SCALAR_U64);
    Expression *distance =
        binary_node(arena, OP_SUBTRACT, retyped_node(arena, EXPRESSION_REINTERPRET, end, word),
                    retyped_node(arena, EXPRESSION_REINTERPRET, first, word));
    Expression *most = integer_node(arena, SCALAR_U64, end->span, wide_power_of_two(SIZE_BITS - 1)),
               *length = retyped_node(arena, EXPRESSION_CONVERT,
                                      binary_node(arena, OP_MIN, distance, most), end->type);
    if (inclusive)
        length =
            binary_node(arena, OP_ADD, length, integer_node(arena, SCALAR_I64, end->span, wide(1)));
    return select_node(arena, binary_node(arena, OP_AT_LEAST, end, first), length,
                       integer_node(arena, SCALAR_I64, end->span, wide(0)));
}

Block ragged_body(Checker *checker, Block body) {
    Arena *arena = checker->arena;
    Ragged *ragged = &checker->frame->ragged;
    Pass *pass = checker->frame->pass;
    Variable *own = ragged->range->variable, *place = ragged->place;
    Expression *first = named(checker, ragged->range->value, "first"),
               *end = named(checker, ragged->range->limit, "end");
    Expression *length = length_of(arena, first, end, ragged->range->inclusive);
    pass->row_length = trips_formula(arena, ragged->range);
    for (int i = 0; i < SIZE_CLASSES; i++) {
        Wide longest = wide_subtract(end->range[i].high, first->range[i].low);
        place->range[i] =
            (Range){wide(0), wide_max(wide_min(longest, length->range[i].high), wide(0))};
    }
    Expression *value = variable_node(arena, place, own->span);
    if (!is_constant(first) || integer_value(first)) {
        /* Only an empty row starts past its end, which often has the tighter range. */
        bool is_looser =
            wide_compare(first->range[SMALL_SIZES].high, end->range[SMALL_SIZES].high) > 0;
        value = binary_node(arena, OP_ADD,
                            is_looser ? binary_node(arena, OP_MIN, first, end) : first, value);
        value->overflows = false;
        for (int i = 0; i < SIZE_CLASSES; i++) value->range[i] = own->range[i];
    }
    own->kind = VARIABLE_LET;
    own->value = value;
    own->loop = NULL;
    own->trips = 0;
    Statement *loop = new_statement(checker, STATEMENT_FOR);
    loop->variable = pass->grid[pass->rank - 1] = place;
    loop->value = integer_node(arena, SCALAR_I64, own->span, wide(0));
    loop->limit = length;
    APPEND(arena, loop->body, declaration_of(arena, own, value));
    APPEND_ALL(arena, loop->body, body);
    APPEND(arena, ragged->before, loop);
    return ragged->before;
}
