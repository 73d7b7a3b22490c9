/* Stencils, written in the several ways that people write them. */
#include "generate/generator.h"

typedef struct Stencil {
    Array *source, *weights[4]; /* for each axis, or none */
    Array *grid; /* weights of the last two axes together, or none */
    Node *radius; /* known only at launch */
    Array *taps; /* an input with the weights for that radius, or none */
    int low[4], high[4], stride;
    const int *levels;
    int lean; /* how it picks between two elements of a source that is half as long */
    bool enlarges, unrolled, subtotals, counts, tent;
    Operation combine;
    Type total;
} Stencil;

static Node *weight_index(Generator *generator, const Stencil *stencil, Node *offset, int axis) {
    Spec *spec = generator->spec;
    return offset->kind == LITERAL ? integer(spec, offset->low - stencil->low[axis])
                                   : with(spec, offset, ADD, -stencil->low[axis]);
}

static Node *weighted(Generator *generator, const Stencil *stencil, Node *value, Node *offset,
                      int axis) {
    Spec *spec = generator->spec;
    Node *weight = NULL;
    if (stencil->taps && offset->kind != LITERAL)
        weight = element(generator, stencil->taps,
                         (Node *[]){binary(spec, ADD, offset, stencil->radius)});
    else if (stencil->weights[axis] && offset->kind == LITERAL && stencil->tent)
        weight = integer(spec, stencil->weights[axis]->contents[offset->low - stencil->low[axis]]);
    else if (stencil->weights[axis] && stencil->tent)
        weight = cast(spec, (Type){I32, 1},
                      binary(spec, SUBTRACT, integer(spec, stencil->high[axis] + 1),
                             unary(spec, ABS, offset)));
    else if (stencil->weights[axis])
        weight = element(generator, stencil->weights[axis],
                         (Node *[]){weight_index(generator, stencil, offset, axis)});
    return weight ? binary(spec, MULTIPLY, weight, value) : value;
}

static Node *under_point(Generator *generator, const Stencil *stencil, int axis) {
    Spec *spec = generator->spec;
    Node *own = axis_value(generator, axis);
    int level = stencil->levels[axis];
    if (level >= 0) return level ? with(spec, own, MULTIPLY, 1 << level) : own;
    if (stencil->lean == 0) return with(spec, own, DIVIDE, 1 << -level);
    if (stencil->lean < 3)
        return with(spec, shifted(generator, own, stencil->lean == 1 ? 1 : -1),
                    stencil->tent ? DIVIDE : SHIFT_RIGHT, stencil->tent ? 2 : 1);
    Node *odd = with(spec, axis_value(generator, axis), REMAINDER, 2);
    return binary(spec, ADD, shifted(generator, with(spec, own, DIVIDE, 2), -1),
                  with(spec, odd, MULTIPLY, 2));
}

static Node *tap(Generator *generator, const Stencil *stencil, Node *const *offsets) {
    Spec *spec = generator->spec;
    int rank = stencil->source->rank;
    Node *indices[4];
    for (int axis = 0; axis < rank; axis++) {
        Node *own = under_point(generator, stencil, axis),
             *offset = extent_value(generator, offsets[axis]);
        if (stencil->stride > 1 && axis + 2 >= rank)
            own = stencil->enlarges ? with(spec, own, DIVIDE, stencil->stride)
                                    : binary(spec, MULTIPLY, integer(spec, stencil->stride), own);
        indices[axis] = offset->kind == LITERAL ? shifted(generator, own, (int64_t)offset->low)
                                                : binary(spec, ADD, own, offset);
    }
    Node *value = element(generator, stencil->source, indices);
    if (stencil->counts) value = cast(spec, stencil->total, with(spec, value, UNEQUAL, 0));
    if (stencil->grid) {
        Node *at[] = {weight_index(generator, stencil, offsets[rank - 2], rank - 2),
                      weight_index(generator, stencil, offsets[rank - 1], rank - 1)};
        value = binary(spec, MULTIPLY, value, element(generator, stencil->grid, at));
    }
    for (int axis = rank - 1; axis >= (stencil->subtotals ? rank - 1 : 0); axis--)
        value = weighted(generator, stencil, value, offsets[axis], axis);
    return value;
}

static void accumulate(Generator *generator, const Stencil *stencil, Block *block, Variable *total,
                       Node *term) {
    Node *target = variable(generator->spec, total);
    append(block,
           assignment(generator, target, binary(generator->spec, stencil->combine, target, term)));
}

static void add_axis(Generator *generator, const Stencil *stencil, Block *block, Variable *total,
                     Node **offsets, int axis);

static void add_offset(Generator *generator, const Stencil *stencil, Block *block, Variable *total,
                       Node **offsets, int axis) {
    Spec *spec = generator->spec;
    int rank = stencil->source->rank;
    if (axis + 1 == rank) {
        accumulate(generator, stencil, block, total, tap(generator, stencil, offsets));
    } else if (stencil->subtotals && axis + 2 == rank) {
        Variable *row = declare_value(generator, block, MUTABLE,
                                      fitted(spec, integer(spec, 0), stencil->total));
        add_axis(generator, stencil, block, row, offsets, axis + 1);
        accumulate(generator, stencil, block, total,
                   weighted(generator, stencil, variable(spec, row), offsets[axis], axis));
    } else {
        add_axis(generator, stencil, block, total, offsets, axis + 1);
    }
}

static void add_axis(Generator *generator, const Stencil *stencil, Block *block, Variable *total,
                     Node **offsets, int axis) {
    Spec *spec = generator->spec;
    int low = stencil->low[axis], high = stencil->high[axis];
    if (stencil->unrolled || low == high) {
        for (int offset = low; offset <= high; offset++) {
            if (low < high && chance(&generator->dice, 10)) continue;
            offsets[axis] = integer(spec, offset);
            add_offset(generator, stencil, block, total, offsets, axis);
        }
        return;
    }
    Node *loop =
        stencil->radius
            ? begin_loop(generator, unary(spec, NEGATE, stencil->radius), stencil->radius, true)
            : begin_loop(generator, integer(spec, low), integer(spec, high), true);
    Block body = {0};
    offsets[axis] = variable(spec, loop->variable);
    if (chance(&generator->dice, 6))
        append(&body,
               new_statement(generator, IF, condition(generator, 1, 1),
                             new_statement(generator, PICK(&generator->dice, BREAK, CONTINUE), NULL,
                                           NULL, NULL),
                             NULL));
    add_offset(generator, stencil, &body, total, offsets, axis);
    append(block, end_loop(generator, loop, body.first));
}

static void choose_weights(Generator *generator, Stencil *stencil) {
    Dice *dice = &generator->dice;
    int rank = stencil->source->rank, most = PICK(dice, 2, 6, 6, 20, 127),
        least = PICK(dice, 0, 1, -most), shape[4];
    Scalar scalar = is_real(stencil->total.scalar) ? F32 : PICK(dice, I32, I32, I32, U8, I16);
    for (int axis = 0; axis < rank; axis++)
        shape[axis] = stencil->high[axis] - stencil->low[axis] + 1;
    if (rank > 1 && chance(dice, 25)) {
        stencil->grid = new_constant(generator, scalar, 2, shape + rank - 2, least, most);
        return;
    }
    for (int axis = 0; axis < rank; axis++) {
        if (shape[axis] == 1) continue;
        bool shared = axis && shape[axis - 1] == shape[axis] && chance(dice, 60);
        stencil->weights[axis] =
            shared ? stencil->weights[axis - 1]
                   : new_constant(generator, scalar, 1, shape + axis, least, most);
    }
}

Node *new_radius(Generator *generator, int most) {
    return new_parameter(generator, (Type){PICK(&generator->dice, I32, I16), 1}, -1, most);
}

static void choose_taps(Generator *generator, Stencil *stencil) {
    Node *count = shifted(generator, with(generator->spec, stencil->radius, MULTIPLY, 2), 1);
    stencil->taps =
        new_array(generator, IN, (Type){is_real(stencil->total.scalar) ? F32 : I8, 1}, 1, &count);
    if (stencil->radius->type.scalar == I32) give_border(generator, stencil->taps);
}

Node *add_filter(Generator *generator, Block *block, Filter filter) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    int rank = generator->pass->rank, radius = PICK(dice, 1, 1, 1, 2, 2, 3), taps = 1;
    Stencil stencil = {.source = filter.source,
                       .radius = filter.radius,
                       .stride = filter.stride,
                       .levels = filter.levels,
                       .enlarges = chance(dice, 50),
                       .subtotals = chance(dice, 40),
                       .counts = chance(dice, 10),
                       .tent = chance(dice, 25),
                       .combine = chance(dice, 85) ? ADD : PICK(dice, MIN, MAX, SUBTRACT)};
    for (int axis = rank - 1; axis >= 0; axis--) {
        if (taps > 9 || filter.skips[axis]) continue;
        stencil.low[axis] = chance(dice, 85) ? -radius : between(dice, rank == 1 ? -9 : -4, 0);
        stencil.high[axis] = chance(dice, 85) ? radius : between(dice, 0, rank == 1 ? 9 : 4);
        taps *= stencil.high[axis] - stencil.low[axis] + 1;
    }
    for (int axis = 0; axis < rank; axis++)
        if (filter.levels[axis] < 0) stencil.lean = between(dice, 0, 3);
    stencil.total = stencil.source->type;
    if (chance(dice, 12)) stencil.total.scalar = PICK(dice, F32, U32, I64, U16);
    else if (bytes_of(stencil.total.scalar) < 4 && (stencil.combine == ADD || chance(dice, 50)))
        stencil.total.scalar = I32;
    stencil.unrolled = !stencil.radius && taps <= 9 && chance(dice, 35);
    if (stencil.radius && chance(dice, 50)) choose_taps(generator, &stencil);
    if (!stencil.radius && chance(dice, 65)) choose_weights(generator, &stencil);
    Node *start = integer(spec, stencil.combine == MIN ? 127 : PICK(dice, 0, 0, 0, 4, 100)),
         *offsets[4];
    Variable *total = declare_value(generator, block, MUTABLE, fitted(spec, start, stencil.total));
    add_axis(generator, &stencil, block, total, offsets, 0);
    Node *result = variable(spec, total);
    if (chance(dice, 25)) return result;
    if (is_real(stencil.total.scalar) || chance(dice, 50))
        result = with(spec, result, DIVIDE, PICK(dice, taps, taps, 16, 273));
    else result = with(spec, result, SHIFT_RIGHT, between(dice, 1, 8));
    return chance(dice, 70) ? cast(spec, stencil.source->type, result) : result;
}

Node *add_stencil(Generator *generator, Block *block) {
    Dice *dice = &generator->dice;
    int rank = generator->pass->rank;
    Filter filter = {.stride =
                         chance(dice, 75) ? 1 : PICK(dice, 2, 2, 2, PICK(dice, 3, 4, 5, 8, 16))};
    filter.source = bordered_source(generator, rank, chance(dice, filter.stride > 1 ? 80 : 10));
    if (chance(dice, 18)) filter.radius = new_radius(generator, rank > 1 ? 3 : 70);
    for (int axis = 0; axis < rank; axis++) filter.skips[axis] = rank > 1 && chance(dice, 12);
    return add_filter(generator, block, filter);
}
