/* Passes with loops over whole sizes, whose steps may or may not run in any order. */
#include "generate/generator.h"

typedef struct Loops {
    Generator *generator;
    Array *source; /* has an axis for the steps, among the grid's */
    int along;
    Variable *totals[3];
    int total_count;
} Loops;

static Node *at_step(const Loops *loops, Array *array, Node *step) {
    Node *indices[3];
    for (int axis = 0, grid = 0; axis < array->rank; axis++)
        indices[axis] = axis == loops->along ? step : axis_value(loops->generator, grid++);
    return element(loops->generator, array, indices);
}

/* A float sum, a product or a second operation keeps the loop in order. */
static Node *gathering(const Loops *loops, Node *value) {
    Generator *generator = loops->generator;
    Dice *dice = &generator->dice;
    Variable *total = loops->totals[between(dice, 0, loops->total_count - 1)];
    Node *target = variable(generator->spec, total);
    Operation operation = chance(dice, 8) ? PICK(dice, MULTIPLY, SUBTRACT, MAX)
                                          : (const int[]){ADD, MIN, MAX}[total->id % 3];
    value = cast(generator->spec, total->type, reshaped(generator, value, total->type));
    return assignment(generator, target,
                      chance(dice, 75) ? binary(generator->spec, operation, target, value)
                                       : binary(generator->spec, operation, value, target));
}

static Node *some_step(const Loops *loops, Node *value) {
    Generator *generator = loops->generator;
    Dice *dice = &generator->dice;
    Node *output = chance(dice, 30) ? optional_output(generator) : NULL,
         *step = output ? output : gathering(loops, value);
    return chance(dice, 25) ? new_statement(generator, IF, condition(generator, 1, 1), step, NULL)
                            : step;
}

static Node *some_loop(const Loops *loops, Array *line) {
    Generator *generator = loops->generator;
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    bool is_whole = line || chance(dice, 70), closed = !is_whole && chance(dice, 50);
    Node *length = loops->source->extents[loops->along],
         *loop = begin_loop(generator, integer(spec, is_whole ? 0 : between(dice, -1, 2)),
                            is_whole ? length : with(spec, length, SUBTRACT, 1), closed),
         *step = variable(spec, loop->variable), *value = at_step(loops, loops->source, step);
    Block body = {0};
    if (chance(dice, 30))
        value = binary(spec, SUBTRACT, value,
                       at_step(loops, loops->source, shifted(generator, step, PICK(dice, -1, 1))));
    if (chance(dice, line ? 80 : 20))
        value = binary(spec, ADD, value,
                       reshaped(generator, variable(spec, loops->totals[0]), value->type));
    generator->focus = declare_value(generator, &body, FIXED, value);
    value = variable(spec, generator->focus);
    if (line) append(&body, state_store(generator, at_step(loops, line, step), value));
    for (int i = between(dice, !line, 2 - !!line); i > 0; i--)
        append(&body, some_step(loops, value));
    generator->focus = NULL;
    return end_loop(generator, loop, body.first);
}

void generate_loops(Generator *generator) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    int rank = PICK(dice, 1, 2, 2, 2, 3);
    Node *sizes[3], *bounds[2];
    for (int axis = 0; axis < rank; axis++) sizes[axis] = new_size(generator);
    Loops loops = {generator, new_state(generator, IN, any_type(generator), rank, sizes, WHOLE),
                   .along = between(dice, 0, rank - 1)};
    for (int axis = 0, grid = 0; axis < rank; axis++)
        if (axis != loops.along) bounds[grid++] = sizes[axis];
    spec->pass_count = 1;
    begin_pass(generator, rank - 1, bounds);
    Array *line = rank > 1 && chance(dice, 40) ? new_state(generator, PICK(dice, OUT, OUT, INOUT),
                                                           any_type(generator), rank, sizes, WHOLE)
                                               : NULL;
    Block body = {0};
    for (int count = between(dice, 1, 3); loops.total_count < count; loops.total_count++) {
        Type type = {PICK(dice, I32, I32, U32, I64, F32, F32, F64, U8), PICK(dice, 1, 1, 1, 2, 3)};
        Node *start = chance(dice, 70) ? fitted(spec, integer(spec, between(dice, 0, 9)), type)
                                       : value_of(generator, type, 1);
        loops.totals[loops.total_count] = declare_value(generator, &body, MUTABLE, start);
    }
    declare_sink(generator, line || chance(dice, 50));
    for (int i = between(dice, 1, 2); i > 0; i--) {
        append(&body, some_loop(&loops, NULL));
        if (chance(dice, 15)) add_statements(generator, &body, 1, 1);
    }
    if (line) append(&body, some_loop(&loops, line));
    focus_on_variables(generator, &body);
    end_pass(generator, &body);
}
