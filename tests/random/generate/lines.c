/* Passes whose points each own a line of an array, or a block of it. */
#include "generate/generator.h"

Half some_half(Generator *generator, Type type) {
    return same_type(type, (Type){F32, 1}) ? PICK(&generator->dice, WHOLE, HALF_F16, HALF_BF16)
                                           : WHOLE;
}

Array *new_state(Generator *generator, Role role, Type type, int rank, Node *const *extents,
                 Half half) {
    Array *array = new_array(generator, role, type, rank, extents);
    give_border(generator, array);
    if (half && array->padding)
        array->padding = fitted(generator->spec, integer(generator->spec, -3), type);
    array->half = half;
    array->hidden = true;
    array->is_member = role == TEMP && chance(&generator->dice, 30);
    if (array->is_member) array->name = spec_text(generator->spec, "%s[1]", array->name);
    return array;
}

Node *state_store(Generator *generator, Node *target, Node *value) {
    const Array *array = target->array;
    value = reshaped(generator, value, target->type);
    if (!array->half) return assignment(generator, target, value);
    value = cast(generator->spec, target->type, value);
    return new_statement(generator, ASSIGN, target,
                         unary(generator->spec, array->half == HALF_F16 ? TO_F16 : TO_BF16, value),
                         NULL);
}

typedef struct Lines {
    Generator *generator;
    Array *owned, *source;
    int along, width; /* the axis of the lines; of a block, on the last axis that is not that */
} Lines;

static Node *place(const Lines *lines, Array *array, Node *along, Node *across) {
    Node *indices[3];
    for (int axis = 0, grid = 0; axis < array->rank; axis++)
        indices[axis] = axis == lines->along        ? along
                        : ++grid == array->rank - 1 ? across
                                                    : axis_value(lines->generator, grid - 1);
    return element(lines->generator, array, indices);
}

/* The first sweep of an `out` can read only what lies behind it. */
static Node *sweep(const Lines *lines, bool is_first) {
    Generator *generator = lines->generator;
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Array *owned = lines->owned;
    Node *length = owned->extents[lines->along], *across = axis_value(generator, owned->rank - 2);
    bool is_backward = chance(dice, 40);
    Node *loop = begin_loop(generator, integer(spec, 0), length, false),
         *inner = begin_loop(generator, integer(spec, 0), integer(spec, lines->width), false),
         *step = variable(spec, loop->variable),
         *at = is_backward ? binary(spec, SUBTRACT, with(spec, length, SUBTRACT, 1), step) : step;
    across = binary(spec, ADD, with(spec, across, MULTIPLY, lines->width),
                    variable(spec, inner->variable));
    int reach = between(dice, 1, 3);
    Node *value = place(lines, lines->source, shifted(generator, at, between(dice, -1, 1)), across),
         *behind =
             place(lines, owned, shifted(generator, at, is_backward ? reach : -reach), across);
    if (is_first && owned->role != INOUT)
        behind = choice(spec, with(spec, step, AT_LEAST, reach), behind,
                        reshaped(generator, value, owned->type));
    value = binary(spec, PICK(dice, ADD, SUBTRACT, MAX), behind,
                   reshaped(generator, value, owned->type));
    Node *store = state_store(generator, place(lines, owned, at, across), value);
    if (lines->width > 1)
        store = new_statement(
            generator, IF,
            binary(spec, LESS, across,
                   owned->extents[owned->rank - 1 - (lines->along == owned->rank - 1)]),
            store, NULL);
    return end_loop(generator, loop, end_loop(generator, inner, store));
}

void generate_lines(Generator *generator) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    int rank = PICK(dice, 2, 2, 3);
    Node *sizes[3], *bounds[2];
    for (int axis = 0; axis < rank; axis++) sizes[axis] = new_size(generator);
    Type type = any_type(generator), given = chance(dice, 50) ? type : any_type(generator);
    Lines lines = {generator,
                   new_state(generator, PICK(dice, OUT, OUT, INOUT), type, rank, sizes,
                             some_half(generator, type)),
                   new_state(generator, IN, given, rank, sizes, some_half(generator, given)),
                   between(dice, 0, rank - 1), PICK(dice, 1, 1, 2, 3)};
    for (int axis = 0, grid = 0; axis < rank; axis++)
        if (axis != lines.along) bounds[grid++] = sizes[axis];
    if (lines.width > 1)
        bounds[rank - 2] =
            with(spec, with(spec, bounds[rank - 2], ADD, lines.width - 1), DIVIDE, lines.width);
    spec->pass_count = 1;
    begin_pass(generator, rank - 1, bounds);
    Block body = {0};
    for (int i = 0, count = between(dice, 1, 3); i < count; i++) append(&body, sweep(&lines, !i));
    generator->pass->body = body.first;
    choose_layout(generator);
}
