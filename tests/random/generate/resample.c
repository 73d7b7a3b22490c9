/* Pictures, and reads between their elements. */
#include "generate/generator.h"

static Type picture_type(Generator *generator) {
    Dice *dice = &generator->dice;
    return (Type){PICK(dice, U8, U8, U8, U8, U16, I16, I8, F32, F32, between(dice, U8, F64)),
                  PICK(dice, 1, 1, 1, 1, 1, 2, 3, 4, 4)};
}

Array *bordered_source(Generator *generator, int rank, bool own_sizes) {
    Spec *spec = generator->spec;
    for (int i = spec->array_count - 1; i >= 0; i--) {
        Array *array = spec->arrays[i];
        if (array->rank != rank || array->sorted || !is_readable(generator, array) ||
            array->reducer || chance(&generator->dice, 25))
            continue;
        if (!array->border) give_border(generator, array);
        return array;
    }
    Node *extents[4];
    for (int axis = 0; axis < rank; axis++)
        extents[axis] = own_sizes ? new_size(generator) : generator->pass->bounds[axis];
    Array *array = new_array(generator, IN, picture_type(generator), rank, extents);
    give_border(generator, array);
    maybe_image(generator, array);
    return array;
}

/* (i + 0.5) * (f32(from) / to) - 0.5 */
static Node *centre(Generator *generator, Node *const *values, bool names_scale) {
    Spec *spec = generator->spec;
    Node *scale = binary(spec, DIVIDE, cast(spec, (Type){F32, 1}, values[1]), values[2]);
    if (names_scale) scale = new_formula(generator, scale);
    return binary(spec, SUBTRACT,
                  binary(spec, MULTIPLY, binary(spec, ADD, values[0], real(spec, 0.5)), scale),
                  real(spec, 0.5));
}

static Node *centre_by_call(Generator *generator, Node *const *values) {
    Function *function =
        new_function(generator, (Type){F32, 1}, 3, (Type[]){{I64, 1}, {I64, 1}, {I64, 1}});
    Node *parameters[3];
    for (int i = 0; i < 3; i++) parameters[i] = variable(generator->spec, function->parameters[i]);
    function->body = returning(generator, function, centre(generator, parameters, false));
    return call_of(generator, function, values);
}

static Node *position(Generator *generator, int axis, Node *extent, int form) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *own = axis_value(generator, axis);
    Node *values[] = {own, extent_value(generator, extent),
                      extent_value(generator, generator->pass->bounds[axis])};
    switch (form) {
    case 0: return centre(generator, values, chance(dice, 30));
    case 1: return centre_by_call(generator, values);
    case 2:
        return binary(spec, ADD,
                      binary(spec, MULTIPLY, own, real(spec, between(dice, -15, 30) / 10.0)),
                      real(spec, between(dice, -20, 20) / 4.0));
    case 3:
        return binary(spec, MULTIPLY, own,
                      new_parameter(generator, (Type){F32, 1}, chance(dice, 70) ? -2 : 3, 3));
    case 4:
        return binary(spec, SUBTRACT, position(generator, axis, extent, 2),
                      position(generator, 0, extent, 2));
    default: return expression(generator, (Type){F32, 1}, 2);
    }
}

Node *add_resampling(Generator *generator, Block *block) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Array *source = bordered_source(generator, 2, generator->pass->rank != 2 || chance(dice, 85));
    Type blend = {source->type.scalar == F64 ? F64 : F32, source->type.lanes};
    int rank = generator->pass->rank, form = PICK(dice, 0, 0, 1, 1, 1, 2, 3, 4, 5);
    bool transposes = chance(dice, 8), nearest = chance(dice, 12);
    Node *at[2];
    for (int i = 0; i < 2; i++) {
        int axis = rank == 1 ? 0 : rank - 2 + (i ^ transposes);
        at[i] = position(generator, axis, source->extents[i],
                         chance(dice, 85) ? form : between(dice, 0, 5));
        if (chance(dice, 30)) at[i] = variable(spec, declare_value(generator, block, FIXED, at[i]));
        at[i] = nearest ? cast(spec, (Type){I64, 1}, at[i])
                        : fitted(spec, at[i], (Type){blend.scalar, 1});
    }
    if (nearest) return element(generator, source, at);
    Node *result = new_node(spec, BILINEAR, blend, at[0], at[1], NULL);
    result->array = source;
    return chance(dice, 30)
               ? result
               : cast(spec, source->type, chance(dice, 70) ? unary(spec, RINT, result) : result);
}

Node *sampling(Generator *generator, Type type) {
    Spec *spec = generator->spec;
    Node *extents[] = {new_size(generator), new_size(generator)};
    Node *node = new_node(spec, SAMPLE, type, NULL, NULL, NULL);
    node->array =
        new_array(generator, IN, (Type){PICK(&generator->dice, U8, U16), type.lanes}, 2, extents);
    node->array->image = true;
    node->array->border = CLAMPED;
    for (int i = 0; i < 2; i++)
        node->parts[i] =
            settled(spec, position(generator, i, extents[i], between(&generator->dice, 0, 2)));
    return node;
}
