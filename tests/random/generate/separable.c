/* A filter into a temp, and a second one out of it. */
#include "generate/generator.h"

/* Ways in which the temp is more than a step between two filters. */
typedef enum Miss { NONE, READ_AGAIN, FAR_READ, OVERWRITES, VISIBLE, SECOND_SINK, LAYOUT } Miss;

/* Mostly along `axis` alone. */
static void add_half(Generator *generator, Block *body, Filter filter, int axis) {
    Dice *dice = &generator->dice;
    filter.skips[axis] = chance(dice, 6);
    filter.skips[!axis] = chance(dice, 80);
    if (chance(dice, 20)) filter.radius = chance(dice, 70) ? NULL : new_radius(generator, 3);
    generator->focus = declare_value(generator, body, FIXED, add_filter(generator, body, filter));
}

static void mix_in(Generator *generator, Block *body, Node *value) {
    Spec *spec = generator->spec;
    Node *focus = variable(spec, generator->focus);
    generator->focus =
        declare_value(generator, body, FIXED,
                      binary(spec, SUBTRACT, focus, reshaped(generator, value, focus->type)));
}

static Node *far_read(Generator *generator, Array *array) {
    Dice *dice = &generator->dice;
    Node *at[] = {axis_value(generator, 0), axis_value(generator, 1)};
    int axis = between(dice, 0, 1);
    at[axis] = chance(dice, 50) ? shifted(generator, at[axis], PICK(dice, 19, -40, 1000))
                                : free_index(generator, 1);
    return element(generator, array, at);
}

static Array *add_picture(Generator *generator, Role role, Type type) {
    return add_sink(generator, new_array(generator, role, type, 2, generator->pass->bounds));
}

void generate_separable(Generator *generator) {
    Dice *dice = &generator->dice;
    Miss miss = chance(dice, 65) ? NONE : between(dice, READ_AGAIN, LAYOUT);
    generator->spec->pass_count = miss == READ_AGAIN ? 3 : 2;
    /* Enough points for a loop over a radius to be unrolled. */
    int rows = PICK(dice, 8, 20, 40, 60), axis = chance(dice, 70);
    Node *sizes[2] = {new_long_size(generator, rows)};
    sizes[1] = new_long_size(generator, 4096 / rows + 1);

    Block body = {0};
    begin_pass(generator, 2, sizes);
    Array *source = bordered_source(generator, 2, miss != OVERWRITES && chance(dice, 8));
    Filter filter = {.source = source, .stride = 1};
    if (chance(dice, 50)) filter.radius = new_radius(generator, PICK(dice, 2, 4, 9));
    add_half(generator, &body, filter, axis);
    Type kept = chance(dice, 80) ? generator->focus->type : (Type){F32, source->type.lanes};
    Array *between_halves = add_picture(generator, miss == VISIBLE ? OUT : TEMP, kept);
    if (miss == SECOND_SINK) declare_sink(generator, chance(dice, 50));
    end_pass(generator, &body);
    give_border(generator, between_halves);
    between_halves->hidden = true;
    if (miss == LAYOUT) choose_layout(generator);

    body = (Block){0};
    filter.source = between_halves;
    if (miss != OVERWRITES && chance(dice, 12)) {
        int changed = between(dice, 0, 1);
        sizes[changed] = derived_extent(generator, sizes[changed]);
        filter.stride = between(dice, 1, 2);
    }
    begin_pass(generator, 2, sizes);
    source->image &= miss != OVERWRITES;
    if (miss == OVERWRITES) add_sink(generator, source);
    add_half(generator, &body, filter, !axis);
    if (miss == FAR_READ) mix_in(generator, &body, far_read(generator, between_halves));
    if (has_grid_shape(generator, source) && chance(dice, 20))
        mix_in(generator, &body, own_element(generator, source, NULL));
    /* An output of the input's type may share its memory. */
    if (miss != OVERWRITES && chance(dice, 75)) add_picture(generator, OUT, source->type);
    else if (miss != OVERWRITES) declare_sink(generator, chance(dice, 60));
    end_pass(generator, &body);
    if (miss == LAYOUT) choose_layout(generator);
    if (miss != READ_AGAIN) return;

    body = (Block){0};
    begin_pass(generator, 2, sizes);
    add_half(generator, &body, filter, axis);
    declare_sink(generator, chance(dice, 60));
    end_pass(generator, &body);
}
