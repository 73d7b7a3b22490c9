/* Stencils from bytes to bytes. */
#include "generate/small.h"

static Variable *add_value(Bytes *bytes, Block *block, Binding binding, Node *value, int most) {
    Generator *generator = bytes->generator;
    if (binding == MUTABLE) value = fitted(generator->spec, value, (Type){I32, bytes->lanes});
    Variable *named = declare_value(generator, block, binding, value);
    named->high = most;
    return named;
}

static Node *begin_short_loop(Bytes *bytes, int slot, int length) {
    Generator *generator = bytes->generator;
    int first = chance(&generator->dice, 70) ? -(length / 2) : 0;
    Node *loop = begin_loop(generator, integer(generator->spec, first),
                            integer(generator->spec, first + length - 1), true);
    bytes->counters[slot] = loop->variable;
    return loop;
}

static Variable *add_total(Bytes *bytes, Block *block, int most) {
    Generator *generator = bytes->generator;
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Bytes inner = *bytes;
    Operation combine = PICK(dice, ADD, ADD, ADD, SUBTRACT, MIN, MAX);
    int rows = PICK(dice, 1, 3, 3), columns = PICK(dice, 2, 3, 3, 5),
        each = combine >= MIN ? most : most / (rows * columns);
    Variable *total =
        add_value(bytes, block, MUTABLE, integer(spec, combine == MIN ? BYTE : 0), most);
    Node *outer = rows > 1 ? begin_short_loop(&inner, 1, rows) : NULL;
    Node *loop = begin_short_loop(&inner, 0, columns), *target = variable(spec, total);
    Node *term = each >= BYTE && chance(dice, 60)
                     ? scaled(&inner, bytes->lanes, each, between(dice, 0, 1))
                     : small_value(&inner, bytes->lanes, each, between(dice, 0, 1));
    Node *step = assignment(generator, target, binary(spec, combine, target, term));
    if (chance(dice, 25)) step = new_statement(generator, IF, small_test(&inner, 1, 0), step, NULL);
    end_loop(generator, loop, step);
    append(block, outer ? end_loop(generator, outer, loop) : loop);
    return total;
}

static Node *branches(const Bytes *bytes, Variable *chosen) {
    Generator *generator = bytes->generator;
    Node *node = new_statement(generator, IF, small_test(bytes, 1, 1), NULL, NULL);
    for (int i = 1, arms = between(&generator->dice, 1, 2); i <= arms; i++)
        node->parts[i] = chance(&generator->dice, 15)
                             ? branches(bytes, chosen)
                             : assignment(generator, variable(generator->spec, chosen),
                                          small_value(bytes, bytes->lanes, (int)chosen->high, 1));
    return node;
}

static Variable *add_branches(Bytes *bytes, Block *block, int most) {
    Variable *chosen =
        add_value(bytes, block, MUTABLE, small_value(bytes, bytes->lanes, most, 1), most);
    append(block, branches(bytes, chosen));
    return chosen;
}

/* Fills a private array, and orders some pairs of it as a median does. */
static void add_window(Bytes *bytes, Block *block) {
    Generator *generator = bytes->generator;
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    int length = between(dice, 3, 5);
    Node *extent = fixed_extent(generator, length);
    Array *window =
        new_array(generator, PRIVATE, (Type){PICK(dice, U8, U8, I32), bytes->lanes}, 1, &extent);
    append(block, new_statement(generator, DECLARE, NULL, NULL, NULL))->array = window;
    Bytes inner = *bytes;
    int slot = between(dice, 0, 1);
    Node *loop = begin_short_loop(&inner, slot, length),
         *at = place_in(generator, loop->variable, length);
    Node *value = small_value(&inner, bytes->lanes, BYTE, between(dice, 0, 1));
    append(block, end_loop(generator, loop,
                           assignment(generator, element(generator, window, &at), value)));
    bytes->window = window;
    if (chance(dice, 40)) return;
    Block body = {0};
    loop = begin_short_loop(&inner, slot, length - 1);
    at = place_in(generator, loop->variable, length);
    Node *low = element(generator, window, &at),
         *high = element(generator, window, (Node *[]){shifted(generator, at, 1)});
    Variable *less = declare_value(generator, &body, FIXED, binary(spec, MIN, low, high));
    append(&body, assignment(generator, high, binary(spec, MAX, low, high)));
    append(&body, assignment(generator, low, variable(spec, less)));
    append(block, end_loop(generator, loop, body.first));
}

static void add_step(Bytes *bytes, Block *block) {
    Generator *generator = bytes->generator;
    Dice *dice = &generator->dice;
    int most = bytes->limit / PICK(dice, 1, 1, 2, 8), form = between(dice, 0, 9);
    if (!bytes->window && chance(dice, 15)) add_window(bytes, block);
    Variable *made =
        form < 4   ? add_total(bytes, block, most)
        : form < 6 ? add_branches(bytes, block, most)
                   : add_value(bytes, block, FIXED,
                               small_value(bytes, bytes->lanes, most, between(dice, 2, 3)), most);
    bytes->values[bytes->count++] = made;
}

/* One byte of all the values that nothing has used, some by their high bits and some by the low. */
static Node *result_byte(const Bytes *bytes) {
    Generator *generator = bytes->generator;
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *mixed = NULL;
    for (int i = 0; i < bytes->count; i++) {
        if (bytes->values[i]->used) continue;
        Node *value = variable(spec, bytes->values[i]);
        if (chance(dice, 60))
            value = reduced(generator, value, (int)bytes->values[i]->high, PICK(dice, BYTE, 1000));
        value = narrowed(generator, value, (Type){U8, bytes->lanes});
        mixed = mixed ? reinterpret(spec, U8, binary(spec, PICK(dice, ADD, BIT_XOR), mixed, value))
                      : value;
    }
    return mixed;
}

void generate_bytes(Generator *generator) {
    Dice *dice = &generator->dice;
    Bytes bytes = {.generator = generator,
                   .lanes = PICK(dice, 1, 1, 1, 1, 1, 2, 3, 4),
                   .doubled = chance(dice, 85) ? 0 : between(dice, 1, 2),
                   .limit = PICK(dice, 4095, 16383, 32767, 32767, 33000, 65535, 65535, 66000)};
    int rank = PICK(dice, 2, 2, 2, 2, 3);
    Node *sizes[3], *extents[3];
    for (int axis = 0; axis < rank; axis++) {
        int later = rank - 1 - axis;
        extents[axis] = sizes[axis] = new_long_size(generator, later == 0   ? 70
                                                               : later == 1 ? 20
                                                                            : 2);
        if (later < bytes.doubled) extents[axis] = with(generator->spec, sizes[axis], MULTIPLY, 2);
    }
    generator->spec->pass_count = 1;
    begin_pass(generator, rank, sizes);
    Type type = {U8, chance(dice, 80) ? bytes.lanes : between(dice, 1, 4)};
    bytes.sources[0] = bytes.sources[1] = new_array(generator, IN, type, rank, extents);
    give_border(generator, bytes.sources[0]);
    if (chance(dice, 30))
        bytes.sources[1] =
            new_array(generator, IN, (Type){U8, PICK(dice, 1, bytes.lanes)}, rank, sizes);
    if (!bytes.sources[1]->border && chance(dice, 50)) give_border(generator, bytes.sources[1]);
    Block body = {0};
    /* A near miss: one byte that comes from anywhere. */
    type.lanes = bytes.lanes;
    if (chance(dice, 12))
        bytes.values[bytes.count++] =
            add_value(&bytes, &body, FIXED, value_of(generator, type, 1), BYTE);
    for (int outputs = PICK(dice, 1, 1, 1, 1, 2); outputs > 0; outputs--) {
        for (int steps = PICK(dice, 1, 1, 2, 3); steps > 0; steps--) add_step(&bytes, &body);
        Array *output = add_sink(
            generator, new_array(generator, chance(dice, 90) ? OUT : INOUT, type, rank, sizes));
        Node *target = own_element(generator, output, NULL), *value = result_byte(&bytes);
        if (output->set) value = binary(generator->spec, PICK(dice, MAX, BIT_XOR), target, value);
        append(&body, assignment(generator, target, value));
    }
    generator->pass->body = body.first;
    if (chance(dice, 25)) choose_layout(generator);
}
