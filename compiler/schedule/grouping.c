#include "schedule/grouping.h"

#include "analyse/work.h"

#include <math.h>

enum {
    MOST_STEP_COST = 2000, /* of a work-item's unrolled code, which a driver must build */
    TYPICAL_ROWS = 128, /* of a strip */
    ARRAY_BYTES = 96, /* among a kernel's arguments */
    SINK_BYTES = 96, /* besides those of its array */
    GRID_BYTES = 32,
    SCALAR_BYTES = 16
};

/* Instructions that a device runs while it moves one byte. */
static const double costs_per_byte[FAMILY_COUNT] = {8, 12};

static int column_words(const Ring *ring) {
    Type element = ring->array->element;
    return ring->planes * element.lanes * (scalar_size(element.scalar) > 4 ? 2 : 1);
}

int exchanged_words(const Pipeline *pipeline) {
    int words = 0;
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        if (!ring->is_loaded && ring->is_read) words += column_words(ring) << ring->pace.rows;
    }
    return words;
}

Amount ring_registers(Arena *arena, const Pipeline *pipeline, int run) {
    Amount total = {0};
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        /* The oldest row ends as the newest begins, but a load is a step ahead. */
        Amount rows = plus(arena, ring->depth, exactly((ring->is_loaded << ring->pace.rows) - 1)),
               columns = plus(arena, plus(arena, ring->before, ring->after),
                              exactly(run >> ring->pace.columns));
        total = plus(arena, total,
                     times(arena, times(arena, rows, columns), exactly(column_words(ring))));
    }
    return total;
}

Amount ring_bytes(Arena *arena, const Pipeline *pipeline) {
    Amount total = {0};
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        int bytes = ring->planes * type_size(ring->array->element);
        total =
            plus(arena, total,
                 rescaled(arena, times(arena, ring->depth, exactly(bytes)), -ring->pace.columns));
    }
    for (int i = 0; i < last_stage(pipeline)->reductions.count; i++)
        total = plus(arena, total,
                     exactly(type_size(last_stage(pipeline)->reductions.items[i].array->fed)));
    return total;
}

/* Of points, at one step and in one of the strip's columns. */
static double density(Pace pace) { return ldexp(1, pace.rows - pace.columns); }

/* An array that several stages load comes from a cache after the first time, and so do the planes
 * beside a strip's own. */
static double moved_bytes(const Pipeline *pipeline) {
    double bytes = 0;
    ArraySet counted = 0;
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        int64_t size = type_size(ring->array->element);
        for (int axis = 0; axis < ring->outer_axes; axis++)
            if (!ring->outer[axis].scale)
                size *= ring->outer[axis].high - ring->outer[axis].low + 1;
        if (pipeline->in_memory & ~counted & set_of(ring->array))
            bytes += (double)size * density(ring->pace);
        counted |= set_of(ring->array);
    }
    return bytes;
}

static int64_t halo_items(const Pipeline *pipeline, int run) {
    return (pipeline->left.value + run - 1) / run + (pipeline->right.value + run - 1) / run;
}

/* The bytes of the widest move of a run; 0 unless each array's part of it is whole words. */
static int widest_move(const Pipeline *pipeline, int run) {
    int widest = 0;
    if (!(run >> pipeline->extreme.columns)) return 0;
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        int bytes = (run >> ring->pace.columns) * type_size(ring->array->element);
        if (!(pipeline->in_memory & set_of(ring->array))) continue;
        if (bytes % 4) return 0;
        if (bytes > widest) widest = bytes;
    }
    return widest ? widest : 4;
}

int shorter_run(const Pipeline *pipeline, int run) {
    return run == LONGEST_STRIP_RUN && widest_move(pipeline, run / 2) ? run / 2 : run;
}

/* The longest run that fills whole words and leaves registers for enough warps; 0 if none does. */
static int choose_gpu_run(Arena *arena, const Pipeline *pipeline) {
    enum { WIDEST_MOVE = 16 };
    for (int run = LONGEST_STRIP_RUN; widest_move(pipeline, run); run /= 2) {
        int64_t registers = ring_registers(arena, pipeline, run).value;
        if (shorter_run(pipeline, run) < run &&
            (widest_move(pipeline, run) > WIDEST_MOVE || registers > FEW_STRIP_REGISTERS))
            continue;
        if (registers <= MOST_STRIP_REGISTERS && run * pipeline->work <= MOST_STEP_COST)
            return halo_items(pipeline, run) <= MOST_HALO_ITEMS ? run : 0;
    }
    return 0;
}

/* A ring turns without a move if the loop is unrolled by its depth. */
static int choose_unrolled_steps(const Pipeline *pipeline) {
    enum { MOST_UNROLLED = 4 };
    int64_t steps = 1;
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        int64_t turns = ((ring->depth.value - 1) >> ring->pace.rows) + 1;
        if (turns > steps) steps = turns;
    }
    if (steps > MOST_UNROLLED) steps = MOST_UNROLLED;
    while (steps > 1 && steps * pipeline->gpu_run * pipeline->work > MOST_STEP_COST) steps--;
    return (int)steps;
}

static bool fits_arguments(Arena *arena, const Pipeline *pipeline) {
    int bytes = SINK_BYTES * last_stage(pipeline)->reductions.count;
    for (int i = 0; i < pipeline->count; i++)
        bytes += GRID_BYTES * has_own_grid(arena, pipeline, i);
    for (ArraySet arrays = pipeline->in_memory; arrays; arrays &= arrays - 1) bytes += ARRAY_BYTES;
    for (int i = 0; i < pipeline->count; i++)
        for (int k = 0; k < pipeline->passes[i]->scalars.count; k++)
            bytes += type_size(pipeline->passes[i]->scalars.items[k]->type) > SCALAR_BYTES / 2
                         ? 4 * SCALAR_BYTES
                         : SCALAR_BYTES / 2;
    return bytes <= SPARE_ARGUMENT_BYTES;
}

/* The share of its work that is not done twice; 0 if the family has no room for it. */
static double efficiency(Arena *arena, const Pipeline *pipeline, Family family) {
    double rows = (double)TYPICAL_ROWS / (double)(TYPICAL_ROWS + pipeline->warm_up.value);
    int64_t halo = pipeline->left.value + pipeline->right.value;
    if (!fits_arguments(arena, pipeline)) return 0;
    if (family == FAMILY_CPU)
        return ring_bytes(arena, pipeline).value * LEAST_CPU_STRIP > MOST_RING_BYTES ||
                       2 * halo > LEAST_CPU_STRIP
                   ? 0
                   : sqrt(rows) * (1 - (double)halo / (2 * LEAST_CPU_STRIP));
    int run = pipeline->gpu_run;
    if (!run) return 0;
    /* Short runs shuffle more for each point, and many registers leave few warps. */
    double registers = (double)ring_registers(arena, pipeline, run).value / MOST_STRIP_REGISTERS;
    return rows * (1 - (double)halo_items(pipeline, run) / STRIP_GROUP) * (run < 4 ? 0.8 : 1) *
           (1 - 0.3 * registers * registers);
}

/* For one step of one column. A device computes while it waits for memory, though not perfectly. */
static double time_of(Arena *arena, const Pipeline *pipeline, Family family) {
    double share = pipeline->count > 1 ? efficiency(arena, pipeline, family) : 1;
    if (share <= 0) return INFINITY;
    double moving = costs_per_byte[family] * moved_bytes(pipeline),
           computing = (double)pipeline->work / share;
    return fmax(moving, computing) + fmin(moving, computing) / 2;
}

/* Passes that share nothing gain nothing. */
static bool is_connected(const Pipeline *pipeline) {
    ArraySet written = 0;
    for (int i = 0; i + 1 < pipeline->count; i++) written |= pipeline->passes[i]->written;
    return pipeline->count == 1 || pipeline->passes[pipeline->count - 1]->read & written;
}

/* The best way to run the passes from one on. */
typedef struct Choice {
    double time;
    Pipeline *first; /* NULL if that pass runs alone */
} Choice;

typedef struct Grouper {
    Arena *arena;
    Graph passes;
    int64_t *works; /* of each pass; 0 if it can be in no pipeline */
    Pace *paces; /* of each pass, beside the first */
    ArraySet *wanted; /* by each pass and those after it */
    Choice *choices[FAMILY_COUNT];
} Grouper;

static void choose_from(const Grouper *grouper, int first) {
    Arena *arena = grouper->arena;
    const char *obstacle = NULL;
    for (int family = 0; family < FAMILY_COUNT; family++)
        grouper->choices[family][first] = (Choice){grouper->choices[family][first + 1].time, NULL};
    for (int end = first + 1; end <= grouper->passes.count && end - first <= MOST_STAGES; end++) {
        if (!grouper->works[end - 1]) return;
        Pipeline *pipeline = lay_out_pipeline(arena, grouper->passes.items + first, end - first,
                                              grouper->wanted[end], &obstacle);
        if (!pipeline) return;
        for (int i = first; i < end; i++)
            pipeline->work +=
                (int64_t)ceil((double)grouper->works[i] * density(pipeline->paces[i - first]));
        if (!is_connected(pipeline)) continue;
        pipeline->gpu_run = choose_gpu_run(arena, pipeline);
        pipeline->unrolled_steps = choose_unrolled_steps(pipeline);
        for (int family = 0; family < FAMILY_COUNT; family++) {
            Choice *choices = grouper->choices[family];
            double time = time_of(arena, pipeline, (Family)family) *
                              density(grouper->paces[first]) / density(pipeline->paces[0]) +
                          choices[end].time;
            /* Of equal cuts, the one whose parts are alike shares the most code. */
            if (pipeline->count == 1 || time < choices[first].time * (1 + 1e-9))
                choices[first] = (Choice){time, pipeline->count > 1 ? pipeline : NULL};
        }
    }
}

Pipelines choose_pipelines(Arena *arena, Graph passes, const bool *taken, ArraySet kept) {
    int count = passes.count, next[FAMILY_COUNT] = {0};
    Grouper grouper = {arena,
                       passes,
                       NEW_ARRAY(arena, int64_t, count),
                       NEW_ARRAY(arena, Pace, count),
                       NEW_ARRAY(arena, ArraySet, count + 1),
                       {NEW_ARRAY(arena, Choice, count + 1), NEW_ARRAY(arena, Choice, count + 1)}};
    Pipelines pipelines = {0};
    if (count < 2) return pipelines;
    grouper.wanted[count] = kept;
    for (int i = 0; i < count; i++)
        grouper.paces[i] = pace_of(arena, passes.items, grouper.paces, i);
    for (int i = count - 1; i >= 0; i--) {
        const Facts *pass = passes.items[i];
        if (!taken[i] && !pipeline_obstacle(arena, pass)) grouper.works[i] = unrolled_work(pass);
        grouper.wanted[i] = grouper.wanted[i + 1] | pass->read | pass->written;
        choose_from(&grouper, i);
    }
    for (int i = 0; i < count; i++) {
        for (int family = 0; family < FAMILY_COUNT; family++) {
            if (next[family] != i) continue;
            Pipeline *pipeline = grouper.choices[family][i].first;
            next[family] += pipeline ? pipeline->count : 1;
            if (pipeline && !pipeline->families) APPEND(arena, pipelines, pipeline);
            if (pipeline) pipeline->families |= 1U << family;
            if (pipeline && !pipeline->gpu_run)
                pipeline->gpu_run = 1 << pipeline->extreme.columns; /* for the formulas */
        }
    }
    return pipelines;
}

const char *why_apart(Arena *arena, Graph passes, int index) {
    const Facts *const *pair = passes.items + index - (index > 0);
    const char *obstacle = NULL;
    if (!index || !(pair[0]->written & pair[1]->read) || pair[0]->reductions.count ||
        !pair[0]->pass->rank)
        return NULL;
    for (int i = 0; i < 2; i++) {
        obstacle = pipeline_obstacle(arena, pair[i]);
        if (obstacle)
            return format(arena, "pass %d %s", pair[i]->pass->origins.items[0] + 1, obstacle);
    }
    lay_out_pipeline(arena, pair, 2, 0, &obstacle);
    return obstacle ? obstacle : "the halo and the rings would cost more than storing its input";
}
