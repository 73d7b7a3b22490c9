/* The bins and ranges of histograms and of `bin`. */
#include "generate/generator.h"

static Node *range_end(Spec *spec, Node *end) {
    return end->looseness == LOOSE_REAL ? fitted(spec, end, (Type){F64, 1}) : settled(spec, end);
}

static void choose_range(Generator *generator, Node *bin, Scalar sample) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    int low = PICK(dice, 0, 0, 0, 1, -5, -20, -128, 7),
        span = PICK(dice, 1, 4, 10, 82, 255, 256, 300, 1000, 65536);
    Node *from = integer(spec, low), *to = integer(spec, low + span);
    int form = between(dice, 0, 9);
    if (form < 2) {
        from = real(spec, low - 0.1 * between(dice, 0, 3));
        if (form) to = real(spec, low + span * 0.3);
    } else if (form < 5) {
        from = new_parameter(generator, (Type){PICK(dice, I32, I64, I16, F32, F64), 1}, -9, 3);
        to = new_parameter(generator, from->type, 4, 300);
        if (form == 2 && from->type.scalar != F32) to = binary(spec, MULTIPLY, to, real(spec, 1.3));
    } else if (form == 5 && !is_real(sample)) {
        from = integer(spec, least_of(sample) + between(dice, 0, 1));
        to = integer(spec, greatest_of(sample) - PICK(dice, 0, 1, 100));
    }
    bin->parts[2] = range_end(spec, from);
    bin->parts[3] = range_end(spec, to);
    bin->closed = chance(dice, 50);
}

/* An earlier pass's result, or else an element of a new input. */
static Node *device_value(Generator *generator, Type type) {
    Spec *spec = generator->spec;
    for (int i = 0; i < spec->array_count; i++) {
        Array *array = spec->arrays[i];
        if (array->reducer && array->reducer < HISTOGRAM && !array->rank &&
            array->type.lanes == 1 && is_readable(generator, array) && chance(&generator->dice, 70))
            return cast(spec, type, element(generator, array, NULL));
    }
    Node *length = fixed_extent(generator, 2), *index = integer(spec, 1);
    return element(generator, new_array(generator, IN, type, 1, &length), &index);
}

/* Its ends may be in any order, equal or not finite. In a body they may vary from point to point.
 */
static void choose_device_range(Generator *generator, Node *bin, Scalar sample, bool in_body) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Type type = {chance(dice, 50) ? sample : any_scalar(generator), 1};
    if (!is_real(type.scalar) && !is_real(sample) && (type.scalar == U64 || sample == U64))
        type.scalar = sample;
    Node *from = device_value(generator, type);
    Node *to = chance(dice, 8)               ? from
               : in_body && chance(dice, 40) ? cast(spec, type, expression(generator, type, 1))
               : chance(dice, 25)            ? cast(spec, type, integer(spec, 100))
                                             : device_value(generator, type);
    bool ordered = to != from && chance(dice, 75);
    bin->parts[2] = ordered ? binary(spec, MIN, from, to) : from;
    bin->parts[3] = ordered ? binary(spec, MAX, from, to) : to;
    bin->closed = chance(dice, 50);
}

Node *new_binning(Generator *generator, Scalar sample, bool in_body) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *bin = new_node(spec, BIN, (Type){I64, 1}, NULL, NULL, NULL);
    int form = between(dice, 0, 9);
    bin->parts[1] = form == 0   ? with(spec, new_size(generator), ADD, 1)
                    : form == 1 ? new_parameter(generator, (Type){I32, 1}, 1, PICK(dice, 70, 9000))
                                : fixed_extent(generator, PICK(dice, 1, 2, 3, 7, 16, 22, 64, 100,
                                                               256, 256, 1000, 4096, 8193, 40000));
    if (chance(dice, 25)) choose_device_range(generator, bin, sample, in_body);
    else if (in_body || bytes_of(sample) > 2 || chance(dice, 50))
        choose_range(generator, bin, sample);
    return bin;
}
