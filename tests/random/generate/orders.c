/* Reducers that depend on the order of the points, or that whole axes feed. */
#include "generate/generator.h"

Reducer varied_reducer(Generator *generator) {
    return PICK(&generator->dice, SORTED, SORTED, SORTED, SORTED, LAST, LAST, SCAN, SCAN, EXSCAN,
                EXSCAN, POSITION, POSITION, CUSTOM, CUSTOM);
}

/* Gives the array's first `count` axes to grid variables, in order or shuffled. */
static void index_by_axes(Generator *generator, Array *array, int count, bool shuffles) {
    const Pass *pass = generator->pass;
    int axes[] = {0, 1, 2, 3};
    array->cell = element(generator, array, NULL);
    for (int i = 0; i < count; i++) {
        int chosen = shuffles ? between(&generator->dice, i, pass->rank - 1) : i,
            axis = axes[chosen];
        axes[chosen] = axes[i];
        array->extents[i] = pass->bounds[axis];
        array->cell->parts[i] = axis_value(generator, axis);
    }
    array->rank = count;
}

static void shape_folded(Generator *generator, Array *array) {
    Dice *dice = &generator->dice;
    const Pass *pass = generator->pass;
    /* With all of a plain grid's axes, nothing is left to fold. */
    int most = pass->rank - (!pass->row && pass->rank && chance(dice, 90));
    index_by_axes(generator, array, between(dice, most && chance(dice, 90), most), !pass->row);
}

static void shape_sorted(Generator *generator, Array *array) {
    Dice *dice = &generator->dice;
    const Pass *pass = generator->pass;
    int most = pass->rank - !pass->row,
        rows = most > 0 && chance(dice, 60) ? between(dice, 1, most) : 0;
    index_by_axes(generator, array, rows, false);
    array->extents[array->rank++] =
        pass->rank > rows && chance(dice, 35) ? pass->bounds[pass->rank - 1]
        : chance(dice, 35)                    ? new_size(generator)
        : rows ? fixed_extent(generator, PICK(dice, 1, 2, 3, 8, 20, 70))
               : fixed_extent(generator, PICK(dice, 1, 3, 8, 33, 500, 30000));
    array->reversed = chance(dice, 45);
    if (array->type.lanes > 1 || chance(dice, 50)) array->key = (Type){any_scalar(generator), 1};
}

static void shape_scan(Generator *generator, Array *array) {
    Dice *dice = &generator->dice;
    array->reversed = chance(dice, 45);
    if (chance(dice, 50)) array->key = (Type){any_scalar(generator), 1};
    if (chance(dice, 50)) return;
    if (chance(dice, 50))
        array->fed = array->type = (Type){any_integer(generator), PICK(dice, 2, 2, 3, 4)};
    array->rule = new_scan_function(generator, array->type);
}

void vary_reducer(Generator *generator, Array *array) {
    if (generator->pass->row && generator->ragged.stores) array->rank = 0;
    else if (array->reducer == POSITION || array->reducer == CUSTOM) shape_folded(generator, array);
    else if (array->reducer == SORTED) shape_sorted(generator, array);
    else if (is_scan(array)) shape_scan(generator, array);
}

/* Long runs of one key, so that they cross the parts into which a device cuts a scan. */
static Node *lasting_key(Generator *generator, const Array *array) {
    Dice *dice = &generator->dice;
    Node *place = axis_value(generator, array->rank - 1 - array->later_axes);
    if (array->rank > 1 && chance(dice, 50))
        place = binary(generator->spec, ADD, place,
                       axis_value(generator, between(dice, 0, array->rank - 1)));
    return with(generator->spec, place, DIVIDE, PICK(dice, 2, 7, 32, 64, 100, 700, 5000));
}

Node *key_for(Generator *generator, const Array *array) {
    if (!array->key.lanes) return NULL;
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *key = is_scan(array) && chance(dice, 40) ? lasting_key(generator, array)
                : chance(dice, 15)                 ? condition(generator, 1, 1)
                                   : expression(generator, array->key, between(dice, 0, 1));
    /* The first feed's key decides the type, so each has that very one. */
    return cast(spec, array->key, key);
}
