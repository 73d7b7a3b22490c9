/* Reads, in the forms that the manual says are proved in range, or through a border. */
#include "generate/generator.h"

Node *element(Generator *generator, Array *array, Node *const *indices) {
    Node *node = new_node(generator->spec, READ, array->type, NULL, NULL, NULL);
    node->array = array;
    for (int axis = 0; indices && axis < array->rank; axis++)
        node->parts[axis] = settled(generator->spec, indices[axis]);
    return node;
}

Node *axis_value(Generator *generator, int axis) {
    return variable(generator->spec, generator->pass->axes[axis]);
}

static Node *some_counter(Generator *generator) {
    int first = between(&generator->dice, 0, 999);
    for (int i = 0; i < generator->visible; i++) {
        Variable *candidate = generator->scope[(first + i) % generator->visible];
        if (candidate->binding == COUNTER) return variable(generator->spec, candidate);
    }
    return NULL;
}

Node *shifted(Generator *generator, Node *node, int64_t offset) {
    return offset ? with(generator->spec, node, offset < 0 ? SUBTRACT : ADD,
                         offset < 0 ? -offset : offset)
                  : node;
}

static Node *any_whole(Generator *generator, int depth) {
    Type type = {any_integer(generator), 1};
    Node *counter = some_counter(generator);
    if (depth > 0) return expression(generator, type, depth - 1);
    if (counter) return counter;
    return cast(generator->spec, type, integer(generator->spec, between(&generator->dice, 0, 9)));
}

Node *free_index(Generator *generator, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *index = any_whole(generator, chance(dice, 60) ? depth : 0);
    if (chance(dice, 30))
        index = with(spec, index, PICK(dice, MULTIPLY, DIVIDE, REMAINDER), PICK(dice, 2, 3, 7, 37));
    return shifted(generator, index, PICK(dice, 0, 0, 0, 1, -1, 2, -3, -1000));
}

Node *index_below(Generator *generator, int length, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *counter = some_counter(generator);
    if (counter && counter->variable->low < counter->variable->high &&
        counter->variable->high - counter->variable->low < length)
        return shifted(generator, counter, -counter->variable->low);
    Node *index = any_whole(generator, depth);
    if (length >= 256 && chance(dice, 70)) return cast(spec, (Type){U8, 1}, index);
    switch (between(dice, 0, 3)) {
    case 0: return fixed_extent(generator, between(dice, 0, length - 1));
    case 1: return with(spec, index, BIT_AND, length - 1);
    case 2:
        return with(spec, reinterpret(spec, PICK(dice, U8, U16, U32), index), REMAINDER, length);
    default: return operate(spec, CLAMP, index, integer(spec, 0), integer(spec, length - 1));
    }
}

Node *index_along(Generator *generator, int axis, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *own = axis_value(generator, axis);
    Node *last = with(spec, generator->pass->bounds[axis], SUBTRACT, 1);
    switch (between(dice, 0, 19)) {
    case 0: return binary(spec, SUBTRACT, last, own);
    case 1: return with(spec, own, DIVIDE, between(dice, 2, 3));
    case 2: return binary(spec, MIN, shifted(generator, own, between(dice, 1, 3)), last);
    case 3: return with(spec, shifted(generator, own, -between(dice, 1, 3)), MAX, 0);
    case 4:
        return operate(spec, CLAMP, cast(spec, own->type, free_index(generator, depth)),
                       integer(spec, 0), last);
    case 5: return chance(dice, 50) ? last : integer(spec, 0);
    default: return own;
    }
}

int grid_axis(const Generator *generator, const Node *extent) {
    for (int axis = 0; generator->pass && axis < generator->pass->rank; axis++)
        if (generator->pass->bounds[axis] == extent) return axis;
    return -1;
}

static bool is_size(const Node *extent) {
    return extent->variable && extent->variable->binding == SIZE;
}

static Node *read_of(Generator *generator, Array *array, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *indices[4] = {0}, *guard = NULL;
    bool own = chance(dice, 45);
    for (int i = 0; i < array->rank; i++) {
        Node *extent = array->extents[i];
        int axis = grid_axis(generator, extent);
        if (axis >= 0 && (own || array->border) && (own || chance(dice, 80))) {
            indices[i] =
                shifted(generator, axis_value(generator, axis), own ? 0 : between(dice, -3, 3));
        } else if (array->border) {
            indices[i] = free_index(generator, depth);
        } else if (extent->kind == LITERAL) {
            indices[i] = index_below(generator, (int)extent->low, depth);
        } else if (axis >= 0 && chance(dice, 85)) {
            indices[i] = index_along(generator, axis, depth);
        } else {
            Node *base = axis >= 0 ? axis_value(generator, axis) : any_whole(generator, 0);
            /* Any other extent may be negative, and would be huge if compared as a u64. */
            if (base->type.scalar == U64 && !is_size(extent))
                base = cast(spec, (Type){I64, 1}, base);
            indices[i] = shifted(generator, base, between(dice, -2, 2));
            Node *inside = binary(spec, AND, with(spec, indices[i], AT_LEAST, 0),
                                  binary(spec, LESS, indices[i], extent));
            guard = guard ? binary(spec, AND, guard, inside) : inside;
        }
    }
    Node *read = element(generator, array, indices);
    return guard ? choice(spec, guard, read, integer(spec, between(dice, 0, 9))) : read;
}

/* An input whose axes are multiples of the grid's, such as `a[2 * y + 1]` of `[2 * h]`. */
static Node *strided_read(Generator *generator, Type type) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *extents[4], *indices[4];
    for (int axis = 0; axis < generator->pass->rank; axis++) {
        int stride = between(dice, 1, axis + 2 < generator->pass->rank ? 1 : 3),
            extra = between(dice, 0, 2);
        Node *bound = generator->pass->bounds[axis];
        extents[axis] = bound->kind == LITERAL
                            ? fixed_extent(generator, (int)bound->low * stride + extra)
                            : shifted(generator, with(spec, bound, MULTIPLY, stride), extra);
        indices[axis] =
            shifted(generator, with(spec, axis_value(generator, axis), MULTIPLY, stride),
                    between(dice, 0, stride - 1 + extra));
    }
    return element(generator, new_array(generator, IN, type, generator->pass->rank, extents),
                   indices);
}

/* `a[y * w + x]` of `[h * w]`, along the last two axes. */
static Node *flattened_read(Generator *generator, Type type) {
    Spec *spec = generator->spec;
    int row = generator->pass->rank - 2;
    Node *width = generator->pass->bounds[row + 1],
         *extent = binary(spec, MULTIPLY, generator->pass->bounds[row], width);
    Node *index = binary(spec, ADD, binary(spec, MULTIPLY, axis_value(generator, row), width),
                         axis_value(generator, row + 1));
    Array *array = new_array(generator, IN, type, 1, &extent);
    array->hidden = true; /* a test against a product of sizes proves nothing */
    return element(generator, array, &index);
}

static Node *read_of_new_input(Generator *generator, Type type, int depth) {
    Dice *dice = &generator->dice;
    int rank = generator->pass->rank, form = between(dice, 0, 19),
        axis = rank ? between(dice, 0, rank - 1) : 0;
    Node *extents[4] = {0}, *const *bounds = generator->pass->bounds;
    if (form < 2) return strided_read(generator, type);
    if (form == 9 && rank > 1 && is_size(bounds[rank - 1]) && is_size(bounds[rank - 2]))
        return flattened_read(generator, type);
    for (int i = 0; i < rank; i++) extents[i] = bounds[form < 4 ? rank - 1 - i : i];
    if (form == 4 && rank) extents[axis] = extents[--rank];
    if (form == 5 && rank) extents[axis] = new_size(generator);
    if ((form == 6 || !rank) && rank < 4) {
        extents[rank++] = extents[axis];
        extents[chance(dice, 50) || rank == 1 ? axis : rank - 1] =
            fixed_extent(generator, between(dice, 1, 4));
    }
    if (form == 7 || form == 8) {
        rank = form - 7;
        extents[0] = chance(dice, 70) ? fixed_extent(generator, PICK(dice, 5, 16, 256, 256))
                                      : new_size(generator);
    }
    Array *array = new_array(generator, IN, type, rank, extents);
    if (rank && chance(dice, 35)) give_border(generator, array);
    maybe_image(generator, array);
    return read_of(generator, array, depth + (form == 8));
}

bool is_sink(const Generator *generator, const Array *array) {
    for (int i = 0; i < generator->sink_count; i++)
        if (generator->sinks[i] == array) return true;
    return false;
}

bool is_readable(const Generator *generator, const Array *array) {
    return array->role <= TEMP && !array->rough && !array->hidden && !is_sink(generator, array);
}

Node *any_read(Generator *generator, Type wish, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    if (generator->private_count && chance(dice, 35))
        return read_of(generator,
                       generator->privates[between(dice, 0, generator->private_count - 1)], depth);
    if (!generator->pass || chance(dice, 6)) {
        int shape[] = {between(dice, 1, 9), between(dice, 1, 3)};
        Array *table = new_constant(generator, wish.scalar, PICK(dice, 1, 1, 2), shape, -100, 127);
        if (chance(dice, 30)) give_border(generator, table);
        return read_of(generator, table, depth);
    }
    Array *chosen = NULL;
    int weights = 0;
    for (int i = 0; i < spec->array_count; i++) {
        if (!is_readable(generator, spec->arrays[i])) continue;
        int weight = spec->arrays[i]->role == IN ? 1 : 3;
        if (between(dice, 1, weights += weight) <= weight) chosen = spec->arrays[i];
    }
    if (chosen && (weights > 5 || chance(dice, 60 + 6 * weights)))
        return read_of(generator, chosen, depth);
    return read_of_new_input(generator, chance(dice, 50) ? wish : any_type(generator), depth);
}

static Node *any_trilinear(Generator *generator, int depth) {
    Spec *spec = generator->spec;
    Type type = {any_scalar(generator), 1}, real = {type.scalar == F64 ? F64 : F32, 1};
    Node *node = new_node(spec, BILINEAR, real, NULL, NULL, NULL), *extents[3];
    for (int axis = 0; axis < 3; axis++) {
        extents[axis] = axis == 1 ? new_size(generator)
                                  : fixed_extent(generator, between(&generator->dice, 1, 5));
        node->parts[axis] =
            with(spec, cast(spec, real, free_index(generator, axis ? 0 : depth)), DIVIDE, 4);
    }
    node->array = new_array(generator, IN, type, 3, extents);
    give_border(generator, node->array);
    return cast(spec, (Type){I64, 1}, with(spec, node, MULTIPLY, 64));
}

Node *any_lookup(Generator *generator, int depth) {
    if (generator->spec->seed % 4 == 2) return any_trilinear(generator, depth);
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Type type = {any_scalar(generator), 1};
    Node *key = cast(spec, type, expression(generator, type, depth)), *node = NULL;
    if (chance(dice, 60)) {
        node = new_binning(generator, type.scalar, true);
    } else {
        Node *length =
            chance(dice, 50) ? new_size(generator) : fixed_extent(generator, between(dice, 1, 20));
        node = new_node(spec, SEARCH, (Type){I64, 1}, NULL, NULL, NULL);
        node->array = new_array(generator, IN, type, 1, &length);
        node->array->sorted = true;
    }
    node->parts[0] = key;
    return node;
}
