/* Filters that read each other's results, each of which has a border of its own. */
#include "generate/generator.h"

/* Ways in which a pass cannot be fused with those before it, or is seen from outside. */
typedef enum Miss { NONE, FAR_READ, OVERWRITES, OTHER_GRID, REDUCES, LAYOUT } Miss;

typedef struct Stages {
    Generator *generator;
    int rank;
    Node *sizes[3], *radius;
    Array *pictures[2 * MOST_PASSES + 1]; /* the input, and what the passes have made */
    int halvings[2 * MOST_PASSES + 2][3]; /* of each picture's axes, and then of the grid's */
    int count;
    bool wraps; /* every border does */
    bool resamples;
} Stages;

static void mix_in(Generator *generator, Block *body, Node *value) {
    Spec *spec = generator->spec;
    Node *focus = variable(spec, generator->focus);
    generator->focus =
        declare_value(generator, body, FIXED,
                      binary(spec, SUBTRACT, focus, reshaped(generator, value, focus->type)));
}

static Node *far_read(Generator *generator, Array *array) {
    Dice *dice = &generator->dice;
    Node *at[3];
    for (int axis = 0; axis < array->rank; axis++) at[axis] = axis_value(generator, axis);
    int axis = between(dice, 0, array->rank - 1);
    at[axis] = chance(dice, 50) ? shifted(generator, at[axis], PICK(dice, 19, -40, 1000))
                                : free_index(generator, 1);
    return element(generator, array, at);
}

/* Mostly along the rows or down the columns alone. */
static Node *filtered(const Stages *stages, Block *body, int picture) {
    Dice *dice = &stages->generator->dice;
    Filter filter = {stages->pictures[picture], chance(dice, 70) ? stages->radius : NULL,
                     .stride = 1};
    int rows = stages->rank - 2;
    if (rows > 0) filter.skips[0] = chance(dice, picture ? 92 : 50);
    if (rows >= 0) filter.skips[rows + between(dice, 0, 1)] = filter.radius || chance(dice, 60);
    for (int axis = 0; axis < stages->rank; axis++)
        filter.levels[axis] =
            stages->halvings[stages->count][axis] - stages->halvings[picture][axis];
    return add_filter(stages->generator, body, filter);
}

/* Halves or doubles the grid along its rows, its columns or both. */
static void resample(Stages *stages) {
    Spec *spec = stages->generator->spec;
    Dice *dice = &stages->generator->dice;
    int *halvings = stages->halvings[stages->count], spared = between(dice, 0, 8);
    bool halves = chance(dice, halvings[stages->rank - 1] > 0 ? 25 : 70);
    for (int axis = stages->rank > 2; axis < stages->rank; axis++) {
        Node *size = stages->sizes[axis];
        if (axis == spared || halvings[axis] == (halves ? 2 : -1)) continue;
        halvings[axis] += halves ? 1 : -1;
        if (!halvings[axis] && chance(dice, 80)) size = stages->pictures[0]->extents[axis];
        else if (!halves) size = with(spec, size, MULTIPLY, 2);
        else size = with(spec, chance(dice, 70) ? with(spec, size, ADD, 1) : size, DIVIDE, 2);
        stages->sizes[axis] = size;
    }
}

static Array *add_picture(Stages *stages, Role role) {
    Generator *generator = stages->generator;
    Type type = chance(&generator->dice, 60) ? generator->focus->type : stages->pictures[0]->type;
    return add_sink(generator, new_array(generator, role, type, stages->rank, stages->sizes));
}

static void remember(Stages *stages, Array *picture) {
    if (stages->wraps) picture->border = WRAPPED;
    else if (!picture->border) give_border(stages->generator, picture);
    picture->image = false;
    picture->hidden = true;
    stages->pictures[stages->count++] = picture;
    for (int axis = 0; axis < stages->rank; axis++)
        stages->halvings[stages->count][axis] = stages->halvings[stages->count - 1][axis];
}

static void add_stage(Stages *stages, Miss miss, bool is_last) {
    Generator *generator = stages->generator;
    Dice *dice = &generator->dice;
    int earlier = between(dice, 0, stages->count - 1);
    Array *latest = stages->pictures[stages->count - 1], *made[2] = {0},
          *other = stages->pictures[earlier];
    Block body = {0};
    if (stages->resamples && chance(dice, 60)) resample(stages);
    if (miss == OTHER_GRID)
        stages->sizes[stages->rank - 1] =
            derived_extent(generator, stages->sizes[stages->rank - 1]);
    begin_pass(generator, stages->rank, stages->sizes);
    bool overwrites = miss == OVERWRITES && latest != stages->pictures[0] &&
                      has_grid_shape(generator, stages->pictures[0]);
    if (overwrites) add_sink(generator, stages->pictures[0]);
    generator->focus =
        declare_value(generator, &body, FIXED, filtered(stages, &body, stages->count - 1));
    if (!overwrites && chance(dice, 40))
        mix_in(generator, &body,
               has_grid_shape(generator, other) && chance(dice, 50)
                   ? own_element(generator, other, NULL)
                   : filtered(stages, &body, earlier));
    if (chance(dice, 15))
        mix_in(generator, &body, axis_value(generator, between(dice, 0, stages->rank - 1)));
    if (miss == FAR_READ) mix_in(generator, &body, far_read(generator, latest));
    bool reduces = miss == REDUCES || (is_last && chance(dice, 40));
    if (reduces) declare_sink(generator, false);
    if (!is_last || !reduces || chance(dice, 50))
        made[0] = add_picture(stages, is_last || chance(dice, 15) ? OUT : TEMP);
    if (made[0] && chance(dice, 15)) made[1] = add_picture(stages, is_last ? OUT : TEMP);
    end_pass(generator, &body);
    if (miss == LAYOUT) choose_layout(generator);
    for (int i = 0; i < 2 && made[i]; i++) remember(stages, made[i]);
}

void generate_pipelines(Generator *generator) {
    Dice *dice = &generator->dice;
    Stages stages = {generator, PICK(dice, 1, 2, 2, 2, 2, 3), .wraps = chance(dice, 12),
                     .resamples = chance(dice, 40)};
    int count = generator->spec->pass_count = PICK(dice, 2, 2, 2, 3, 3, 4, MOST_PASSES);
    /* Enough points for a loop over a radius to be unrolled. */
    int rows = stages.rank == 1 ? 1 : stages.resamples ? 60 : PICK(dice, 14, 20, 40, 60);
    if (stages.rank > 2) stages.sizes[0] = fixed_extent(generator, between(dice, 1, 2));
    if (stages.rank > 1) stages.sizes[stages.rank - 2] = new_long_size(generator, rows);
    stages.sizes[stages.rank - 1] = new_long_size(generator, 4096 / rows + 1);
    if (chance(dice, 35)) stages.radius = new_radius(generator, PICK(dice, 2, 4, 9));
    Type type = any_type(generator);
    if (chance(dice, 60)) type.lanes = 1;
    remember(&stages, new_array(generator, IN, type, stages.rank, stages.sizes));
    for (int i = 0; i < count; i++)
        add_stage(&stages, chance(dice, 85) ? NONE : between(dice, FAR_READ, LAYOUT),
                  i + 1 == count);
}
