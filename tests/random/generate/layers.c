/* Tables too large for local memory, whose first index follows the grid's. */
#include "generate/generator.h"

void shape_layers(Generator *generator, Array *array) {
    static const int shapes[][3] = {{90, 3000},    {1100, 256}, {19, 14000},
                                    {300, 30, 30}, {7, 2048},   {270000}};
    Dice *dice = &generator->dice;
    const int *shape = shapes[between(dice, 0, 5)];
    for (array->rank = 0; array->rank < 3 && shape[array->rank]; array->rank++)
        array->extents[array->rank] = fixed_extent(generator, shape[array->rank]);
    if (array->rank > 1 && shape[1] < 3000 && chance(dice, 40))
        array->extents[0] = generator->pass->bounds[0];
    generator->slab = chance(dice, 35) ? new_parameter(generator, (Type){I32, 1}, -1, 9)
                                       : fixed_extent(generator, PICK(dice, 1, 1, 1, 2, 3, 8, 50));
}

Node *layer_index(Generator *generator) {
    Node *first = axis_value(generator, 0);
    if (chance(&generator->dice, 15))
        return with(generator->spec, first, SHIFT_RIGHT, PICK(&generator->dice, 0, 1, 3));
    if (generator->slab->kind == LITERAL && generator->slab->low == 1) return first;
    return binary(generator->spec, DIVIDE, first, extent_value(generator, generator->slab));
}
