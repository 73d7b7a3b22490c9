/* Passes that each use what earlier ones found in the same row, as a softmax does. */
#include "generate/generator.h"

/* Ways in which a row comes to depend on others, or the passes to differ. */
typedef enum Miss { NONE, OTHER_ROW, OTHER_BOUNDS, COLUMNS, PLANES, LAYOUT } Miss;

typedef struct Chain {
    Generator *generator;
    Node *sizes[3];
    int rank;
    Array *arrays[2 * MOST_PASSES + 1]; /* the input, then the results so far */
    int count, unread; /* no pass has read those from `unread` on */
} Chain;

static Node *other_index(Generator *generator, Array *array, int axis, const Node *extent) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *own = axis_value(generator, axis), *bound = generator->pass->bounds[axis];
    if (bound == extent && chance(dice, 50))
        return binary(spec, SUBTRACT, with(spec, bound, SUBTRACT, 1), own);
    if (!array->border) give_border(generator, array);
    return shifted(generator, own, PICK(dice, -1, -1, 1, 2, -70));
}

static Node *read_in_row(const Chain *chain, Array *array, bool strays) {
    Generator *generator = chain->generator;
    Dice *dice = &generator->dice;
    const Pass *pass = generator->pass;
    if (is_sink(generator, array)) return own_element(generator, array, NULL);
    int last = chain->rank - 1, stray = strays ? between(dice, 0, last - 1) : -1;
    Node *indices[3];
    for (int i = 0; i < array->rank; i++) {
        const Node *extent = array->extents[i];
        int axis = extent == chain->sizes[last] ? last : i;
        bool fits = axis < pass->rank && pass->bounds[axis] == extent;
        if (!fits && !array->border) give_border(generator, array);
        if (axis >= pass->rank) indices[i] = integer(generator->spec, between(dice, 0, 3));
        else if (axis == stray || (axis == last && chance(dice, 12)))
            indices[i] = other_index(generator, array, axis, extent);
        else if (axis == last && chance(dice, 20)) indices[i] = index_along(generator, axis, 1);
        else indices[i] = axis_value(generator, axis);
    }
    return element(generator, array, indices);
}

static Node *combined_reads(Chain *chain, Miss miss) {
    Generator *generator = chain->generator;
    Dice *dice = &generator->dice;
    Type type = chain->arrays[0]->type;
    Node *value = NULL;
    for (int i = 0; i < chain->count; i++) {
        Array *array = chain->arrays[i];
        bool wanted = array->rank <= generator->pass->rank && chance(dice, i ? 50 : 85);
        if (i < chain->unread && !wanted) continue;
        Node *read = read_in_row(chain, array, miss == OTHER_ROW && i + 1 == chain->count);
        if (read->type.lanes != type.lanes) read = reshaped(generator, read, type);
        value = value ? binary(generator->spec,
                               PICK(dice, SUBTRACT, SUBTRACT, SUBTRACT, ADD, ADD, MULTIPLY, DIVIDE),
                               value, read)
                      : read;
    }
    chain->unread = chain->count;
    return value;
}

static Array *new_result(const Chain *chain, bool folds, bool last, Miss miss) {
    Generator *generator = chain->generator;
    Dice *dice = &generator->dice;
    const Pass *pass = generator->pass;
    Role role = !last && chance(dice, 75) ? TEMP : PICK(dice, OUT, OUT, OUT, OUT, INOUT);
    Type type = chance(dice, 80) ? chain->arrays[0]->type : any_type(generator);
    int rank = !folds ? pass->rank : miss == COLUMNS || miss == PLANES ? 1 : pass->rank - 1;
    Array *array = new_array(generator, role, type, rank,
                             pass->bounds + (folds && miss == COLUMNS ? pass->rank - 1 : 0));
    array->hidden = true;
    if (!folds) return array;
    array->reducer = FOLD;
    array->combine = PICK(dice, ADD, ADD, ADD, MAX, MAX, MIN);
    return array;
}

static void add_link(Chain *chain, bool per_row, bool last, Miss miss) {
    Generator *generator = chain->generator;
    Dice *dice = &generator->dice;
    int rank = chain->rank - per_row, changed = between(dice, 0, rank - 1);
    Node *bounds[] = {chain->sizes[0], chain->sizes[1], chain->sizes[2]};
    if (miss == OTHER_BOUNDS) bounds[changed] = derived_extent(generator, bounds[changed]);
    begin_pass(generator, rank, bounds);
    Array *earlier = chain->arrays[between(dice, 0, chain->count - 1)];
    bool revisits = chain->unread && !earlier->reducer && has_grid_shape(generator, earlier) &&
                    chance(dice, 40);
    if (revisits) add_sink(generator, earlier);
    Block body = {0};
    generator->focus = declare_value(generator, &body, FIXED, combined_reads(chain, miss));
    int results = revisits && last && earlier->role != TEMP ? 0 : PICK(dice, 1, 1, 2);
    for (int i = 0; i < results; i++) {
        bool folds = !per_row && chance(dice, last ? 15 : i ? 40 : 85);
        chain->arrays[chain->count++] = add_sink(generator, new_result(chain, folds, last, miss));
    }
    if (chance(dice, 20)) {
        add_statements(generator, &body, between(dice, 1, 2), 1);
        focus_on_variables(generator, &body);
    }
    end_pass(generator, &body);
    if (miss == LAYOUT) choose_layout(generator);
}

void generate_rows(Generator *generator) {
    Dice *dice = &generator->dice;
    Chain chain = {.generator = generator, .rank = PICK(dice, 2, 2, 2, 3), .count = 1};
    int long_axis = PICK(dice, -1, -1, chain.rank - 2, chain.rank - 1);
    for (int axis = 0; axis < chain.rank; axis++)
        chain.sizes[axis] =
            new_long_size(generator, axis == long_axis ? PICK(dice, 600, 1200, 2400) : 2);
    Type type = chance(dice, 55) ? (Type){F32, 1} : any_type(generator);
    chain.arrays[0] = new_array(generator, IN, type, chain.rank, chain.sizes);
    int links = PICK(dice, 2, 2, 3, 3, 4),
        pause = chance(dice, 30) ? between(dice, 1, links - 1) : -1;
    int count = generator->spec->pass_count = links + (pause > 0);
    Miss miss = chance(dice, 60) ? NONE : PICK(dice, OTHER_ROW, between(dice, OTHER_ROW, LAYOUT));
    /* The last pass has nobody to pass a reducer to. */
    int missing = between(dice, 0, count - 1 - (miss == COLUMNS || miss == PLANES));
    for (int i = 0; i < count; i++)
        add_link(&chain, i == pause, i + 1 == count, i == missing ? miss : NONE);
}
