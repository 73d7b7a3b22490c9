/* Loops around passes: stencils whose arrays trade places, with or without a `break`. */
#include "generate/generator.h"

static Node *step_value(Generator *generator, Block *body, Array *source, Array *other) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *value = add_filter(generator, body, (Filter){source, .stride = 1});
    if (other)
        value = binary(spec, SUBTRACT, value,
                       reshaped(generator, own_element(generator, other, NULL), value->type));
    if (chance(dice, 40))
        value = binary(spec, ADD, value,
                       reshaped(generator, variable(spec, spec->repetition.counter), value->type));
    return value;
}

/* Stops at a turn that depends on the data. */
static void add_test(Generator *generator, Block *body) {
    Spec *spec = generator->spec;
    Array *count =
        new_array(generator, chance(&generator->dice, 50) ? OUT : TEMP, (Type){U32, 1}, 0, NULL);
    count->reducer = FOLD;
    count->hidden = true;
    Node *flag = condition(generator, 1, 1);
    append(body, new_statement(generator, FEED, element(generator, count, NULL),
                               cast(spec, count->type, flag), NULL));
    Node *mixed = binary(spec, ADD, element(generator, count, NULL),
                         variable(spec, spec->repetition.counter));
    spec->repetition.stop =
        with(spec, with(spec, mixed, REMAINDER, between(&generator->dice, 2, 14)), EQUAL, 1);
    spec->repetition.stops_first = chance(&generator->dice, 50);
}

void generate_turns(Generator *generator) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Repetition *loop = &spec->repetition;
    int rank = PICK(dice, 1, 2, 2, 2), states = between(dice, 1, 2);
    Node *sizes[2];
    Array *state[2] = {0};
    for (int axis = 0; axis < rank; axis++) sizes[axis] = new_size(generator);
    Type type = {PICK(dice, U8, U16, I32, F32, F32), PICK(dice, 1, 1, 1, 2)};
    Half half = some_half(generator, type);
    loop->counter = new_variable(generator, COUNTER, (Type){I64, 1});
    loop->end = new_parameter(generator, (Type){I32, 1}, -1, PICK(dice, 4, 19));
    spec->pass_count = between(dice, 1, 2);
    for (int i = 0; i < states; i++)
        state[i] = new_state(generator, INOUT, type, rank, sizes, half);
    Array *latest = state[0];
    for (int i = 0; i < spec->pass_count; i++) {
        Block body = {0};
        begin_pass(generator, rank, sizes);
        generator->focus = declare_value(generator, &body, FIXED,
                                         step_value(generator, &body, latest, i ? NULL : state[1]));
        latest = new_state(generator, TEMP, type, rank, sizes, half);
        append(&body, state_store(generator, own_element(generator, latest, NULL),
                                  variable(spec, generator->focus)));
        if (i + 1 == spec->pass_count && chance(dice, 40)) add_test(generator, &body);
        generator->pass->body = body.first;
    }
    for (int i = 0; i < states; i++) loop->swapped[i] = state[states - 1 - i];
    loop->swapped[states] = latest;
}
