/* Sizes and data for a trial, and the evaluator's results for them. */
#include "run/run.h"

#include <math.h>
#include <string.h>

enum {
    STEPS_PER_POINT = 300,
    MOST_ATTEMPTS = 12,
    LONGEST_IMAGE_SIDE = 8192,
    FIXED_ELEMENTS = 300000 /* the tables in generate/layers.c must fit beside the smallest grid */
};

typedef enum Texture { TAME, SMALL, STRETCHES, ANY_BITS, EXTREMES, BRIGHT } Texture;

static Lane draw(Dice *dice, Scalar scalar, Texture texture, Lane last) {
    if (texture == STRETCHES && chance(dice, 97)) return last;
    if (texture == EXTREMES && chance(dice, is_real(scalar) ? 10 : 50))
        return extreme_lane(dice, scalar);
    /* Sums of these come nearest to overflowing a type that was chosen too narrow. */
    if (texture == BRIGHT && !is_real(scalar))
        return from_exact(chance(dice, 97) ? greatest_of(scalar) : least_of(scalar), scalar);
    if (texture <= STRETCHES)
        return is_real(scalar) ? rounded(between(dice, -20, 60) / 4.0, scalar)
                               : from_exact(between(dice, -20, PICK(dice, 30, 280)), scalar);
    if (!is_real(scalar)) return wrapped(roll(dice), scalar);
    return rounded(ldexp((double)(int64_t)roll(dice), between(dice, -66, -54)), scalar);
}

static void sort_lanes(Lane *lanes, int64_t count, Scalar scalar) {
    for (int64_t i = 1; i < count; i++) {
        for (Lane *at = lanes + i; at > lanes && calculate(LESS, scalar, *at, at[-1], *at).bits;
             at--) {
            Lane moved = *at;
            *at = at[-1];
            at[-1] = moved;
        }
    }
}

static void fill(Trial *trial, const Array *array, Dice dice) {
    Storage *storage = &trial->machine.arrays[array->id];
    Scalar scalar = array->type.scalar;
    int64_t count = storage->count * array->type.lanes;
    Texture texture = PICK(&dice, SMALL, SMALL, STRETCHES, ANY_BITS, ANY_BITS, ANY_BITS, EXTREMES,
                           EXTREMES, BRIGHT);
    if (is_real(scalar) && (array->reducer || array->sorted)) texture = TAME;
    storage->lanes = spec_allocate(&trial->arena, count * sizeof(Lane));
    if (array->reducer || array->rough)
        storage->slack = spec_allocate(&trial->arena, count * sizeof(double));
    for (int64_t i = 0; array->contents && i < count; i++)
        storage->lanes[i] = from_exact(array->contents[i], scalar);
    if (array->role > INOUT) return;
    for (int64_t i = 0; i < count; i++)
        storage->lanes[i] = draw(&dice, scalar, texture, storage->lanes[i ? i - 1 : 0]);
    for (int64_t i = 0; array->half && i < count; i++)
        storage->lanes[i].real =
            unpacked_half(packed_half(storage->lanes[i].real, array->half), array->half);
    if (array->sorted) sort_lanes(storage->lanes, count, scalar);
    trial->before[array->id] = memcpy(spec_allocate(&trial->arena, count * sizeof(Lane)),
                                      storage->lanes, count * sizeof(Lane));
}

static int awkward_size(Dice *dice, int most) {
    int power = 1 << (int)log2(most);
    return chance(dice, 40) && power > 2 ? power + between(dice, -1, 1)
                                         : between(dice, (most + 1) / 2, most);
}

/* The points that the first grid's sizes ask for, from the variable `first` on. */
static int least_points(const Spec *spec, int first) {
    int points = 1;
    for (int i = first; i < spec->variable_count; i++)
        if (spec->variables[i]->least) points *= spec->variables[i]->least;
    return points;
}

/* The first grid's sizes share out the points, and the last gets most, to cover several tiles. */
static void choose_sizes(Trial *trial, Dice *dice, int points) {
    const Spec *spec = trial->spec;
    int axes = spec->passes->rank, left = points, others = (int)fmin(sqrt(points) + 2, 150);
    bool roomy = least_points(spec, 0) <= points;
    for (int i = 0, axis = 0; i < spec->variable_count; i++) {
        if (spec->variables[i]->huge)
            trial->machine.variables[i].lanes[0].bits =
                ((uint64_t)1 << PICK(dice, 28, 31, 32, 40)) + between(dice, 1, 3);
        if (spec->variables[i]->binding != SIZE || spec->variables[i]->huge) continue;
        int most = axis >= axes ? PICK(dice, 3, others / 4 + 1, others)
                   : axis + 1 == axes
                       ? left
                       : (int)pow(left, PICK(dice, 5, 8, 8, 10, 14) / 10.0 / (axes - axis));
        int size = awkward_size(dice, most > 1 ? most : 1);
        if (roomy && axis < axes)
            size = (int)fmax(fmin(size, left / (double)least_points(spec, i + 1)),
                             spec->variables[i]->least);
        if (axis++ < axes) left /= size;
        trial->machine.variables[i].lanes[0].bits = (uint64_t)size;
    }
}

static void empty_one_size(Trial *trial, Dice *dice) {
    const Spec *spec = trial->spec;
    for (int i = 0, first = between(dice, 0, 999); i < 8 * spec->variable_count; i++) {
        const Variable *size = spec->variables[(first + i) % spec->variable_count];
        if (size->binding != SIZE || chance(dice, 60)) continue;
        trial->machine.variables[size->id].lanes[0].bits = 0;
        return;
    }
}

static void choose_parameters(Trial *trial, Dice *dice) {
    for (int i = 0; i < trial->spec->variable_count; i++) {
        const Variable *parameter = trial->spec->variables[i];
        Scalar scalar = parameter->type.scalar;
        int low = (int)parameter->low, high = (int)parameter->high;
        for (int lane = 0; parameter->binding == PARAMETER && lane < parameter->type.lanes; lane++)
            trial->machine.variables[i].lanes[lane] =
                low == high
                    ? draw(dice, scalar, PICK(dice, SMALL, SMALL, ANY_BITS, EXTREMES), (Lane){0})
                : is_real(scalar) ? rounded(between(dice, 10 * low, 10 * high) / 10.0, scalar)
                                  : from_exact(between(dice, low, high), scalar);
    }
}

static bool is_too_large(const Trial *trial, int64_t most_elements) {
    for (int i = 0; i < trial->spec->array_count; i++) {
        const Storage *storage = &trial->machine.arrays[i];
        if (storage->count > most_elements ||
            (trial->spec->arrays[i]->image &&
             (storage->shape[0] > LONGEST_IMAGE_SIDE || storage->shape[1] > LONGEST_IMAGE_SIDE)))
            return true;
    }
    return false;
}

/* Round 0 is large, round 1 is middling, round 2 is tiny, and round 3 has an empty axis. */
bool prepare_trial(Trial *trial, int round, int most_points) {
    const Spec *spec = trial->spec;
    Machine *machine = &trial->machine;
    Dice dice = dice_for(spec->seed, 100 + round);
    int points = round == 0   ? most_points / PICK(&dice, 1, 2, 4)
                 : round == 1 ? between(&dice, 20, 20 + most_points / 16)
                 : round == 2 ? PICK(&dice, 1, 1, 2, 4, 9)
                              : 60;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        spec_free(&trial->arena);
        *machine = (Machine){
            .variables = spec_allocate(&trial->arena, spec->variable_count * sizeof(Value)),
            .arrays = spec_allocate(&trial->arena, spec->array_count * sizeof(Storage)),
            .steps = (int64_t)STEPS_PER_POINT * most_points};
        choose_sizes(trial, &dice, points);
        if (round == 3) empty_one_size(trial, &dice);
        choose_parameters(trial, &dice);
        find_shapes(machine, spec);
        uint64_t data_seed = roll(&dice);
        if (is_too_large(trial, FIXED_ELEMENTS + 8 * (int64_t)most_points)) machine->steps = 0;
        for (int i = 0; machine->steps && i < spec->array_count; i++)
            fill(trial, spec->arrays[i], dice_for(data_seed, i));
        if (machine->steps) run_passes(machine, spec);
        if (machine->steps > 0 && !machine->unspecified) return true;
        points = points / 2 + 1;
    }
    return false;
}
