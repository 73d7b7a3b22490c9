/* Passes that hand temps on at their own point, into outputs and reducers of every kind. */
#include "generate/generator.h"

/* Ways in which one pass keeps a temp from being computed where it is used. */
typedef enum Miss { NONE, READS_NEIGHBOUR, OVERWRITES_INPUT, OVERWRITES_TEMP, LAYOUT } Miss;

static Node *neighbour(Generator *generator, Array *array) {
    Dice *dice = &generator->dice;
    Node *indices[3];
    if (!array->border) give_border(generator, array);
    for (int axis = 0; axis < array->rank; axis++)
        indices[axis] = shifted(generator, axis_value(generator, axis), PICK(dice, -1, 1, 2));
    return element(generator, array, indices);
}

/* The last of the arrays, with some of the others. The first is the input. */
static Node *mixed_reads(Generator *generator, Array **arrays, int count, Miss miss) {
    Dice *dice = &generator->dice;
    Node *value = NULL;
    for (int i = count - 1; i >= 0; i--) {
        if (value && chance(dice, 65)) continue;
        bool strays =
            !is_sink(generator, arrays[i]) && (i ? miss == READS_NEIGHBOUR : chance(dice, 30));
        Node *read =
            strays ? neighbour(generator, arrays[i]) : own_element(generator, arrays[i], NULL);
        value = value ? binary(generator->spec, PICK(dice, SUBTRACT, SUBTRACT, ADD, MULTIPLY),
                               value, reshaped(generator, read, value->type))
                      : read;
    }
    return value;
}

void generate_temps(Generator *generator) {
    Dice *dice = &generator->dice;
    Node *sizes[3];
    Array *arrays[MOST_PASSES + 1];
    int rank = PICK(dice, 1, 1, 2, 2, 3),
        count = generator->spec->pass_count = PICK(dice, 2, 2, 3, 3, 4),
        missing = between(dice, 0, count - 1);
    Miss one_miss = chance(dice, 55) ? NONE : between(dice, READS_NEIGHBOUR, LAYOUT);
    for (int axis = 0; axis < rank; axis++) sizes[axis] = new_size(generator);
    arrays[0] = new_array(generator, IN, any_type(generator), rank, sizes);
    arrays[0]->hidden = true;
    for (int i = 0; i < count; i++) {
        Miss miss = i == missing ? one_miss : NONE;
        Block body = {0};
        begin_pass(generator, rank, sizes);
        if (miss == OVERWRITES_INPUT) add_sink(generator, arrays[0]);
        if (miss == OVERWRITES_TEMP) add_sink(generator, arrays[i]);
        generator->focus =
            declare_value(generator, &body, FIXED, mixed_reads(generator, arrays, i + 1, miss));
        if (i + 1 == count || chance(dice, 30)) declare_sink(generator, chance(dice, 35));
        if (i + 1 < count) {
            Type type = chance(dice, 70) ? generator->focus->type : any_type(generator);
            arrays[i + 1] = add_sink(generator, new_array(generator, TEMP, type, rank, sizes));
            arrays[i + 1]->hidden = true;
        }
        if (chance(dice, 45)) {
            add_statements(generator, &body, between(dice, 1, 3), 2);
            focus_on_variables(generator, &body);
        }
        end_pass(generator, &body);
        if (miss == LAYOUT) choose_layout(generator);
    }
}
