/* Grids whose last axis has other bounds in each row, or bounds that only the device knows. */
#include "generate/generator.h"

/* Where the rows begin. The forms before ANYWHERE are known not to be negative. */
typedef enum Start { UNWRITTEN, AT_CONSTANT, AT_ROW, ANYWHERE, BELOW_ZERO, AT_OFFSETS } Start;

Reducer ragged_reducer(Generator *generator) {
    Dice *dice = &generator->dice;
    if (generator->ragged.stores) return PICK(dice, FOLD, FOLD, CUSTOM, POSITION);
    if (generator->ragged.is_bounded && chance(dice, 45)) return SORTED;
    return PICK(dice, FOLD, FOLD, FOLD, FOLD, FOLD, CUSTOM, POSITION, POSITION, HISTOGRAM, LAST,
                LAST, LIST, LIST);
}

/* Most rows are short, some are empty, and a few are long. */
static Node *row_length(Generator *generator) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    const Pass *pass = generator->pass;
    Array *words = new_array(generator, IN, (Type){U8, 1}, pass->rank, pass->bounds);
    Node *word = own_element(generator, words, NULL);
    if (!pass->rank)
        return with(spec, with(spec, word, MULTIPLY, PICK(dice, 1, 9, 40)), SUBTRACT, 2);
    if (chance(dice, 30))
        word = reinterpret(spec, U8,
                           binary(spec, BIT_XOR, word, expression(generator, (Type){I32, 1}, 1)));
    Node *length = with(spec, word, REMAINDER, PICK(dice, 2, 5, 8, 16, 40));
    length = shifted(generator, length, PICK(dice, 0, 0, 1, -2));
    if (chance(dice, 50)) return length;
    return choice(spec, with(spec, word, EQUAL, 13), integer(spec, PICK(dice, 70, 300, 1100)),
                  length);
}

/* As in a sparse matrix, except that these offsets are in no order. */
static void read_offsets(Generator *generator, Node *row) {
    Spec *spec = generator->spec;
    int last = generator->pass->rank - 1, period = PICK(&generator->dice, 8, 32);
    Node *extent = shifted(generator, generator->pass->bounds[last], 1);
    Array *offsets = new_array(generator, IN, (Type){any_integer(generator), 1}, 1, &extent);
    for (int end = 0; end < 2; end++) {
        Node *index = shifted(generator, axis_value(generator, last), end);
        row->parts[end] = with(spec, element(generator, offsets, &index), REMAINDER, period);
    }
}

static Node *row_start(Generator *generator, Start start) {
    Dice *dice = &generator->dice;
    Type type = {PICK(dice, U8, I16, I32, I64), 1};
    switch (start) {
    case AT_CONSTANT: return fixed_extent(generator, PICK(dice, 0, 0, 1, 3));
    case AT_ROW: return axis_value(generator, between(dice, 0, generator->pass->rank - 1));
    case ANYWHERE: return cast(generator->spec, type, expression(generator, type, 1));
    case BELOW_ZERO: return fixed_extent(generator, between(dice, -3, -1));
    default: return NULL;
    }
}

/* Keeps the row's variable from 0 up to `limit`: by its range, or else by the test that it returns.
 */
static Node *confine(Generator *generator, Node *row, Start start, Node *limit) {
    Spec *spec = generator->spec;
    Node *own = variable(spec, row->variable);
    if (start < ANYWHERE && chance(&generator->dice, 50)) {
        row->parts[1] = binary(spec, MIN, cast(spec, limit->type, row->parts[1]),
                               shifted(generator, limit, -row->closed));
        return NULL;
    }
    Node *below = binary(spec, LESS, own, limit);
    return start < ANYWHERE ? below : binary(spec, AND, with(spec, own, AT_LEAST, 0), below);
}

/* `count` is an earlier pass's result, or NULL. */
static Start add_ragged_axis(Generator *generator, Node *count) {
    Dice *dice = &generator->dice;
    Pass *pass = generator->pass;
    Start start = chance(dice, 25) ? UNWRITTEN : between(dice, AT_CONSTANT, AT_OFFSETS);
    if (!pass->rank && (start == AT_ROW || start == AT_OFFSETS)) start = UNWRITTEN;
    Node *row = new_statement(generator, FOR, row_start(generator, start), NULL, NULL);
    if (start == AT_OFFSETS) read_offsets(generator, row);
    else row->parts[1] = count ? count : settled(generator->spec, row_length(generator));
    if (start == AT_ROW && chance(dice, 25)) /* a band about the diagonal */
        row->parts[1] = shifted(generator, row->parts[0], between(dice, 0, 9));
    else if (start == AT_ROW || start == ANYWHERE)
        row->parts[1] = binary(generator->spec, ADD, row->parts[0],
                               cast(generator->spec, (Type){I64, 1}, row->parts[1]));
    row->closed = start != UNWRITTEN && chance(dice, 30);
    row->variable = generator->scope[generator->visible++] =
        new_variable(generator, COUNTER, (Type){I64, 1});
    pass->row = row;
    return start;
}

/* Into an inout, since the grid may skip any element. */
static Array *add_store(Generator *generator, Block *body, Node *width, Node *fence) {
    const Pass *pass = generator->pass;
    Array *array = new_array(generator, INOUT, any_type(generator), pass->rank, pass->bounds);
    array->extents[array->rank++] = width;
    array->hidden = true;
    Node *own = variable(generator->spec, pass->row->variable),
         *store = change(generator, own_element(generator, array, own));
    append(body, fence ? new_statement(generator, IF, fence, store, NULL) : store);
    return array;
}

/* Depends on the row's variable, which few other expressions would use. */
static Node *point_value(Generator *generator) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *length = new_size(generator), *own = variable(spec, generator->pass->row->variable);
    Array *source = new_array(generator, IN, any_type(generator), 1, &length);
    source->border = WRAPPED;
    if (generator->pass->rank && chance(dice, 70))
        own = binary(spec, ADD, own,
                     with(spec, axis_value(generator, generator->pass->rank - 1), MULTIPLY, 5));
    Node *value = element(generator, source, &own);
    if (chance(dice, 50)) return value;
    return binary(spec, PICK(dice, ADD, SUBTRACT, MULTIPLY), value,
                  expression(generator, source->type, 1));
}

static void add_ragged_pass(Generator *generator, int rank, Node *const *sizes, Node *count,
                            bool is_last) {
    Dice *dice = &generator->dice;
    begin_pass(generator, rank, sizes);
    Start start = add_ragged_axis(generator, count);
    bool stores = generator->ragged.stores = chance(dice, 20),
         is_bounded = generator->ragged.is_bounded = start < ANYWHERE && chance(dice, 60);
    Node *width = count ? sizes[0] : new_size(generator),
         *fence = generator->ragged.fence =
             stores || is_bounded ? confine(generator, generator->pass->row, start, width) : NULL;
    Block body = {0};
    generator->focus = declare_value(generator, &body, FIXED, point_value(generator));
    for (int left = stores ? between(dice, !is_last, 2) : PICK(dice, 1, 1, 2, 2, 3); left; left--)
        declare_sink(generator, false);
    if (chance(dice, 30)) {
        add_statements(generator, &body, between(dice, 1, 3), 2);
        focus_on_variables(generator, &body);
    }
    Array *stored = stores ? add_store(generator, &body, width, fence) : NULL;
    end_pass(generator, &body);
    choose_layout(generator);
    if (stored) stored->hidden = false;
}

/* Returns how many of its points met a condition. */
static Node *add_counting_pass(Generator *generator, Node *size) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Block body = {0};
    begin_pass(generator, 1, &size);
    if (chance(dice, 50)) declare_sink(generator, chance(dice, 50));
    Type type = {PICK(dice, U32, U64, I32, I64), 1};
    Array *count = new_array(generator, PICK(dice, TEMP, TEMP, OUT), type, 0, NULL);
    count->reducer = FOLD;
    count->hidden = true;
    Node *flag = binary(spec, OR, parity(generator), condition(generator, 1, 1));
    append(&body, new_statement(generator, FEED, element(generator, count, NULL),
                                cast(spec, type, flag), NULL));
    end_pass(generator, &body);
    return element(generator, count, NULL);
}

void generate_ragged(Generator *generator) {
    Dice *dice = &generator->dice;
    int rank = PICK(dice, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3);
    bool counts = !rank && chance(dice, 75), goes_on = chance(dice, 30);
    Node *sizes[3];
    for (int axis = 0; axis < rank + counts; axis++) sizes[axis] = new_size(generator);
    generator->spec->pass_count = counts + 1 + goes_on;
    Node *count = counts ? add_counting_pass(generator, sizes[0]) : NULL;
    add_ragged_pass(generator, rank, sizes, count, !goes_on);
    if (goes_on) generate_pass(generator);
}
