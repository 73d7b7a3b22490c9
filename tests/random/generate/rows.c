/* Passes that each use what earlier ones found in the same row, as a softmax does. */
#include "generate/generator.h"

/* Ways in which a row comes to depend on others, or the passes to differ. */
typedef enum Miss { NONE, OTHER_ROW, OTHER_BOUNDS, COLUMNS, PLANES, LAYOUT } Miss;

typedef struct Rows {
    Generator *generator;
    Node *sizes[3];
    int rank;
    Array *arrays[2 * MOST_PASSES + 1]; /* the input, then the results so far */
    int count, unread; /* no pass has read those from `unread` on */
} Rows;

static Node *other_index(Generator *generator, Array *array, int axis, const Node *extent) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *own = axis_value(generator, axis), *bound = generator->pass->bounds[axis];
    if (bound == extent && chance(dice, 50))
        return binary(spec, SUBTRACT, with(spec, bound, SUBTRACT, 1), own);
    if (!array->border) give_border(generator, array);
    return shifted(generator, own, PICK(dice, -1, -1, 1, 2, -70));
}

static Node *read_in_row(const Rows *rows, Array *array, bool strays) {
    Generator *generator = rows->generator;
    Dice *dice = &generator->dice;
    const Pass *pass = generator->pass;
    if (is_sink(generator, array)) return own_element(generator, array, NULL);
    int last = rows->rank - 1, stray = strays ? between(dice, 0, last - 1) : -1;
    Node *indices[3];
    for (int i = 0; i < array->rank; i++) {
        const Node *extent = array->extents[i];
        int axis = extent == rows->sizes[last] ? last : i;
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

static Node *combined_reads(Rows *rows, Miss miss) {
    Generator *generator = rows->generator;
    Dice *dice = &generator->dice;
    Type type = rows->arrays[0]->type;
    Node *value = NULL;
    for (int i = 0; i < rows->count; i++) {
        Array *array = rows->arrays[i];
        bool wanted = array->rank <= generator->pass->rank && chance(dice, i ? 50 : 85);
        if (i < rows->unread && !wanted) continue;
        Node *read = read_in_row(rows, array, miss == OTHER_ROW && i + 1 == rows->count);
        if (read->type.lanes != type.lanes) read = reshaped(generator, read, type);
        value = value ? binary(generator->spec,
                               PICK(dice, SUBTRACT, SUBTRACT, SUBTRACT, ADD, ADD, MULTIPLY, DIVIDE),
                               value, read)
                      : read;
    }
    rows->unread = rows->count;
    return value;
}

static Array *new_result(const Rows *rows, bool folds, bool last, Miss miss) {
    Generator *generator = rows->generator;
    Dice *dice = &generator->dice;
    const Pass *pass = generator->pass;
    Role role = !last && chance(dice, 75) ? TEMP : PICK(dice, OUT, OUT, OUT, OUT, INOUT);
    Type type = chance(dice, 80) ? rows->arrays[0]->type : any_type(generator);
    int rank = !folds ? pass->rank : miss == COLUMNS || miss == PLANES ? 1 : pass->rank - 1;
    Array *array = new_array(generator, role, type, rank,
                             pass->bounds + (folds && miss == COLUMNS ? pass->rank - 1 : 0));
    array->hidden = true;
    if (!folds) return array;
    array->reducer = FOLD;
    array->combine = PICK(dice, ADD, ADD, ADD, MAX, MAX, MIN);
    return array;
}

static void add_row_pass(Rows *rows, bool per_row, bool last, Miss miss) {
    Generator *generator = rows->generator;
    Dice *dice = &generator->dice;
    int rank = rows->rank - per_row, changed = between(dice, 0, rank - 1);
    Node *bounds[] = {rows->sizes[0], rows->sizes[1], rows->sizes[2]};
    if (miss == OTHER_BOUNDS) bounds[changed] = derived_extent(generator, bounds[changed]);
    begin_pass(generator, rank, bounds);
    Array *earlier = rows->arrays[between(dice, 0, rows->count - 1)];
    bool revisits =
        rows->unread && !earlier->reducer && has_grid_shape(generator, earlier) && chance(dice, 40);
    if (revisits) add_sink(generator, earlier);
    Block body = {0};
    generator->focus = declare_value(generator, &body, FIXED, combined_reads(rows, miss));
    int results = revisits && last && earlier->role != TEMP ? 0 : PICK(dice, 1, 1, 2);
    for (int i = 0; i < results; i++) {
        bool folds = !per_row && chance(dice, last ? 15 : i ? 40 : 85);
        rows->arrays[rows->count++] = add_sink(generator, new_result(rows, folds, last, miss));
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
    Rows rows = {.generator = generator, .rank = PICK(dice, 2, 2, 2, 3), .count = 1};
    int long_axis = PICK(dice, -1, -1, rows.rank - 2, rows.rank - 1);
    for (int axis = 0; axis < rows.rank; axis++)
        rows.sizes[axis] =
            new_long_size(generator, axis == long_axis ? PICK(dice, 600, 1200, 2400) : 2);
    Type type = chance(dice, 55) ? (Type){F32, 1} : any_type(generator);
    rows.arrays[0] = new_array(generator, IN, type, rows.rank, rows.sizes);
    int full_passes = PICK(dice, 2, 2, 3, 3, 4),
        pause = chance(dice, 30) ? between(dice, 1, full_passes - 1) : -1;
    int count = generator->spec->pass_count = full_passes + (pause > 0);
    Miss miss = chance(dice, 60) ? NONE : PICK(dice, OTHER_ROW, between(dice, OTHER_ROW, LAYOUT));
    /* The last pass has nobody to pass a reducer to. */
    int missing = between(dice, 0, count - 1 - (miss == COLUMNS || miss == PLANES));
    for (int i = 0; i < count; i++)
        add_row_pass(&rows, i == pause, i + 1 == count, i == missing ? miss : NONE);
}
