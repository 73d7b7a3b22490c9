/* Outputs of every kind, and the stores and feeds that fill them. */
#include "generate/generator.h"

bool has_grid_shape(const Generator *generator, const Array *array) {
    bool same = array->rank == generator->pass->rank;
    for (int axis = 0; same && axis < array->rank; axis++)
        same = grid_axis(generator, array->extents[axis]) == axis;
    return same;
}

/* An array that an earlier pass used, to be changed in place by this one. */
static Array *revisited(Generator *generator) {
    for (int i = 0; generator->pass > generator->spec->passes && i < generator->spec->array_count;
         i++) {
        Array *array = generator->spec->arrays[i];
        if (array->reducer || array->image || array->sorted || !is_readable(generator, array) ||
            !has_grid_shape(generator, array) || chance(&generator->dice, 70))
            continue;
        return array;
    }
    return NULL;
}

static void shape_plain(Generator *generator, Array *array) {
    Dice *dice = &generator->dice;
    if (array->rank < 4 && chance(dice, 15)) {
        int extra = between(dice, 0, array->rank);
        for (int axis = array->rank++; axis > extra; axis--)
            array->extents[axis] = array->extents[axis - 1];
        array->extents[extra] = fixed_extent(generator, between(dice, 1, 3));
    }
    array->rough = is_real(array->type.scalar) && array->role == OUT && chance(dice, 25);
    if (has_grid_shape(generator, array)) maybe_image(generator, array);
}

static void shape_table(Generator *generator, Array *array) {
    Dice *dice = &generator->dice;
    const Pass *pass = generator->pass;
    bool folds = pass->rank && chance(dice, 50);
    array->rank = PICK(dice, 1, 1, 1, 1, 2, 2, 3);
    for (int i = 0, axis = between(dice, 0, 11), step = PICK(dice, 1, 1, 11); i < array->rank;
         i++, axis += step)
        array->extents[i] =
            folds && i < pass->rank && chance(dice, 90) ? pass->bounds[axis % pass->rank]
            : chance(dice, 20)
                ? new_size(generator)
                : fixed_extent(generator, array->rank > 1
                                              ? between(dice, 1, 12)
                                              : PICK(dice, 1, 5, 16, 100, 256, 3000, 20000));
}

static void shape_histogram(Generator *generator, Array *array) {
    array->type = (Type){PICK(&generator->dice, U32, U32, U64), 1};
    array->rule = new_binning(generator, array->fed.scalar, false);
    array->rank = array->fed.lanes > 1 || chance(&generator->dice, 15) ? 2 : 1;
    array->extents[0] = fixed_extent(generator, array->fed.lanes);
    array->extents[array->rank - 1] = array->rule->parts[1];
}

static bool is_layered(const Generator *generator) {
    return generator->layered && generator->pass == generator->spec->passes;
}

static bool is_sum(const Array *array) {
    return array->combine == ADD && !array->rule && (array->reducer == FOLD || is_scan(array));
}

static void shape_reducer(Generator *generator, Array *array, bool varies) {
    Dice *dice = &generator->dice;
    Reducer reducer = array->reducer;
    if (reducer == FOLD || is_scan(array)) array->combine = PICK(dice, ADD, ADD, MIN, MAX);
    if (is_scan(array)) array->later_axes = between(dice, 0, array->rank - 1);
    if (reducer <= LAST) array->rank = 0;
    if (is_layered(generator) && !generator->sink_count) shape_layers(generator, array);
    else if ((reducer == FOLD || reducer == LAST) && chance(dice, reducer == FOLD ? 65 : 85))
        shape_table(generator, array);
    if (reducer == HISTOGRAM) shape_histogram(generator, array);
    if (reducer == CUSTOM) {
        array->fed.scalar = array->type.scalar = any_integer(generator);
        array->rule = new_fold_function(generator, array->type);
    } else if (reducer == POSITION) {
        array->combine = PICK(dice, MIN, MAX);
        array->type.scalar = I64;
    } else if (reducer == LIST) {
        array->rank = 1;
        array->extents[0] = chance(dice, 50)
                                ? new_size(generator)
                                : fixed_extent(generator, PICK(dice, 1, 8, 500, 30000));
    }
    if (varies) vary_reducer(generator, array);
    if (reducer == POSITION && !array->cell) array->cell = element(generator, array, NULL);
    array->feeder = generator->pass;
    if (array->role == INOUT && (reducer == POSITION || reducer >= SCAN)) array->role = OUT;
    array->rough =
        is_real(array->type.scalar) && is_sum(array) && array->role != TEMP && chance(dice, 50);
}

Array *add_sink(Generator *generator, Array *array) {
    if (array->role == IN) array->role = INOUT;
    array->set |= array->role == INOUT;
    return generator->sinks[generator->sink_count++] = array;
}

void declare_sink(Generator *generator, bool plain) {
    Dice *dice = &generator->dice;
    const Pass *pass = generator->pass;
    Array *array =
        generator->focus || !generator->sink_count || pass->row ? NULL : revisited(generator);
    if (!array) {
        bool last = pass + 1 == generator->spec->passes + generator->spec->pass_count;
        Role role = !last && chance(dice, 55) ? TEMP : PICK(dice, OUT, OUT, OUT, INOUT);
        Type type =
            generator->focus && chance(dice, 80) ? generator->focus->type : any_type(generator);
        array = new_array(generator, role, type, pass->rank, pass->bounds);
        array->reducer = plain ? PLAIN
                               : PICK(dice, PLAIN, FOLD, FOLD, FOLD, FOLD, FOLD, CUSTOM, POSITION,
                                      HISTOGRAM, HISTOGRAM, HISTOGRAM, SCAN, EXSCAN, LIST);
        bool varies = pass->row || chance(&generator->variety, generator->ordered ? 80
                                                               : plain            ? 0
                                                                                  : 15);
        if (varies)
            array->reducer = pass->row ? ragged_reducer(generator) : varied_reducer(generator);
        if (!pass->rank && is_scan(array)) array->reducer = FOLD;
        if (is_layered(generator) && !generator->sink_count) array->reducer = FOLD;
        if (array->reducer) shape_reducer(generator, array, varies);
        else shape_plain(generator, array);
        if (!last && array->rank && chance(dice, 25)) give_border(generator, array);
    }
    add_sink(generator, array);
}

Node *own_element(Generator *generator, Array *array, Node *layer) {
    Node *indices[4];
    for (int i = 0; i < array->rank; i++) {
        int axis = grid_axis(generator, array->extents[i]);
        indices[i] = axis >= 0 ? axis_value(generator, axis)
                     : layer   ? layer
                               : integer(generator->spec, 0);
    }
    return element(generator, array, indices);
}

static int layers_of(const Generator *generator, const Array *array) {
    for (int i = 0; i < array->rank; i++)
        if (grid_axis(generator, array->extents[i]) < 0) return (int)array->extents[i]->low;
    return 1;
}

/* A feed that the compiler knows to be outside its table is refused. */
static Node *wild_index(Generator *generator) {
    if (!generator->flip) generator->flip = new_parameter(generator, (Type){I64, 1}, 0, 1);
    return binary(generator->spec, BIT_XOR, free_index(generator, 2), generator->flip);
}

static Node *table_cell(Generator *generator, Array *array) {
    Dice *dice = &generator->dice;
    Node *indices[4];
    for (int i = 0; i < array->rank; i++) {
        Node *extent = array->extents[i];
        int axis = grid_axis(generator, extent);
        indices[i] = !i && is_layered(generator) && array == generator->sinks[0]
                         ? layer_index(generator)
                     : axis >= 0 && chance(dice, 92) ? axis_value(generator, axis)
                     : chance(dice, 20)              ? any_lookup(generator, 1)
                     : extent->kind == LITERAL && chance(dice, 50)
                         ? index_below(generator, (int)extent->low, 2)
                         : wild_index(generator);
    }
    return element(generator, array, indices);
}

/* A narrow sum has to say that it may wrap. */
static Node *new_feed(Generator *generator, Node *target, Node *value) {
    const Array *array = target->array;
    if (is_sum(array) && bytes_of(array->type.scalar) <= 2) {
        while (value->kind == CONVERT) value = value->parts[0];
        value = fitted(generator->spec, reinterpret(generator->spec, array->type.scalar, value),
                       array->fed);
    }
    return new_statement(generator, FEED, target, value, key_for(generator, array));
}

static Node *feed_of(Generator *generator, Array *array) {
    Spec *spec = generator->spec;
    if (array->reducer == FOLD && !is_real(array->type.scalar) && array->fed.lanes == 1 &&
        chance(&generator->dice, 20))
        return new_feed(generator, table_cell(generator, array),
                        fitted(spec, integer(spec, 1), array->fed));
    int depth = between(&generator->dice, 0, 2);
    bool sums_exactly = is_real(array->type.scalar) && is_sum(array) && !array->rough;
    Type type = {sums_exactly ? I8 : array->fed.scalar, array->fed.lanes};
    Node *value = value_of(generator, type, depth);
    /* A histogram does not convert its samples, so they must have their type already. */
    if ((sums_exactly || array->reducer == HISTOGRAM) && (value->kind == CONVERT || value->adopted))
        value = cast(spec, type, expression(generator, type, depth));
    if (sums_exactly)
        value = fitted(spec, binary(spec, MULTIPLY, value, real(spec, 0.25)), array->fed);
    /* A scan for the latest value carries it only across identities. */
    if (is_scan(array) && array->rule && chance(&generator->dice, 60))
        value = choice(spec, condition(generator, 1, 1), cast(spec, type, value),
                       cast(spec, type, array->rule->parts[0]));
    Node *target = array->cell                                        ? array->cell
                   : array->reducer == FOLD || array->reducer == LAST ? table_cell(generator, array)
                   : is_scan(array) ? own_element(generator, array, NULL)
                                    : element(generator, array, NULL);
    return new_feed(generator, target, value);
}

/* Arguments lie between 1/8 and 7/8, where every function is defined and well conditioned. */
static Node *rough_value(Generator *generator, Type type) {
    Spec *spec = generator->spec;
    if (generator->pass->rank > 1 && type.scalar == F32 && type.lanes % 3 == 1 &&
        chance(&generator->dice, 40))
        return sampling(generator, type);
    Operation operation = between(&generator->dice, RSQRT, HYPOT);
    Node *arguments[2] = {0};
    for (int i = 0; i < spelling(operation)->operands; i++) {
        Node *bits = reinterpret(spec, U8, expression(generator, (Type){I32, type.lanes}, 1));
        arguments[i] = with(spec, with(spec, cast(spec, type, bits), ADD, 43), DIVIDE, 344);
    }
    return binary(spec, operation, arguments[0], arguments[1]);
}

static Node *output_of(Generator *generator, Array *array, Node *layer) {
    if (array->reducer) return feed_of(generator, array);
    Node *target = own_element(generator, array, layer);
    if (array->set) return change(generator, target);
    return assignment(generator, target,
                      array->rough
                          ? rough_value(generator, array->type)
                          : value_of(generator, array->type, between(&generator->dice, 1, 3)));
}

Node *optional_output(Generator *generator) {
    Dice *dice = &generator->dice;
    if (!generator->sink_count) return NULL;
    Array *array = generator->sinks[between(dice, 0, generator->sink_count - 1)];
    if (array->reducer >= SCAN || (!array->reducer && !array->set)) return NULL;
    int layer = array->reducer ? 0 : between(dice, 0, layers_of(generator, array) - 1);
    return output_of(generator, array, integer(generator->spec, layer));
}

/* A feed for a new count, which a list needs unless every point feeds it. */
static Node *count_feed(Generator *generator) {
    Spec *spec = generator->spec;
    Array *count = new_array(generator, OUT, (Type){U32, 1}, 0, NULL);
    count->reducer = FOLD;
    count->hidden = true;
    return new_statement(generator, FEED, element(generator, count, NULL),
                         fitted(spec, integer(spec, 1), count->type), NULL);
}

static Node *required_output(Generator *generator, Array *sink, Node *layer) {
    Dice *dice = &generator->dice;
    bool everywhere = is_scan(sink) || (!sink->reducer && !sink->set);
    Node *loop =
        !everywhere && !is_list(sink) && chance(dice, 10) ? begin_any_loop(generator) : NULL;
    Node *output = output_of(generator, sink, layer);
    if (chance(dice, sink->reducer == LIST     ? 80
                     : sink->reducer == SORTED ? 50
                     : everywhere              ? 12
                                               : 30))
        output = new_statement(generator, IF, condition(generator, 1, 1), output,
                               everywhere || chance(dice, 20) ? output_of(generator, sink, layer)
                                                              : NULL);
    Node *fence = sink->reducer == SORTED && generator->pass->row ? generator->ragged.fence : NULL;
    bool skips = output->kind == IF && !output->parts[2];
    if (is_list(sink) && sink->rank == 1 && sink->role == OUT && (skips || fence))
        (skips ? output->parts[1] : output)->next = count_feed(generator);
    if (fence) output = new_statement(generator, IF, fence, output, NULL);
    return loop ? end_loop(generator, loop, output) : output;
}

void add_required_output(Generator *generator, Block *block, Array *sink) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    int layers = sink->reducer ? 1 : layers_of(generator, sink);
    if (layers > 1 && chance(dice, 50)) {
        int first = between(dice, 0, 1);
        Node *loop = begin_loop(generator, integer(spec, first), integer(spec, layers), false);
        Node *output = required_output(generator, sink, variable(spec, loop->variable));
        append(block, end_loop(generator, loop, output));
        layers = first;
    }
    while (layers--) append(block, required_output(generator, sink, integer(spec, layers)));
    /* Within a point, the later feed wins. */
    if (sink->reducer == LAST && chance(dice, 40))
        append(block, required_output(generator, sink, NULL));
    if (sink->reducer || sink->rough || sink->image) return;
    sink->set = true;
    if (chance(dice, 25))
        declare_value(generator, block, FIXED, own_element(generator, sink, NULL));
}
