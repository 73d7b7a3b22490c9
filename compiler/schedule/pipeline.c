/* Decides whether some passes can form a pipeline. */
#include "schedule/pipeline.h"

#include "ir/node.h"
#include "schedule/margins.h"
#include "schedule/rings.h"
#include "schedule/sinks.h"
#include "transform/transform.h"

enum { MOST_HALVINGS = 2 };

/* A kernel of its own would load it in words, where a pipeline has only single reads. */
static bool is_bulky(const Facts *facts, const Access *access) {
    int rank = facts->pass->rank;
    unsigned depends = 0, plane = rank > 1 ? 3U << (rank - 2) : 1;
    for (int axis = 0; axis < access->array->rank; axis++) depends |= access->indices[axis].depends;
    return !access->feed &&
           (access->writes || ((depends & plane) == plane && !(depends & ON_STATE)));
}

const char *pipeline_obstacle(Arena *arena, const Facts *facts) {
    const Pass *pass = facts->pass;
    if (!pass->rank || !facts->written) return "makes no rows";
    if (pass->is_ragged) return "has ragged rows";
    if (pass->purpose) return format(arena, "runs %s", pass->purpose);
    const Expression *columns = pass->bounds[pass->rank - 1];
    if (is_constant(columns) && integer_value(columns) < LEAST_STRIP_COLUMNS)
        return "has short rows";
    if (pass->owned) return "stores lines or blocks";
    if (has_layout(pass)) return "has a layout";
    for (int i = 0; i < facts->reductions.count; i++)
        if (!suits_strips(&facts->reductions.items[i], pass->rank))
            return format(arena, "feeds '%s', which needs a traversal of its own",
                          facts->reductions.items[i].array->name);
    if (uses_images(facts) || facts->binnings.count || pass->measure.private_bytes)
        return "uses an image, bins or a private array";
    if (facts->loops.has_others || !is_unrolled(pass->measure))
        return "has loops that are too long to unroll";
    if (facts->read & facts->written) return "updates an array in place";
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        if (is_bulky(facts, access) && !find_course(arena, facts, access, &(Course){0}))
            return format(arena, "does not go through '%s' a row at a time", access->array->name);
    }
    return NULL;
}

/* The pass follows the latest one whose results it reads. */
Pace pace_of(Arena *arena, const Facts *const *passes, const Pace *paces, int index) {
    const Facts *facts = passes[index];
    for (int maker = index - 1; maker >= 0 && maker > index - MOST_STAGES; maker--) {
        for (int i = 0; i < facts->accesses.count && passes[maker]->written & facts->read; i++) {
            const Access *access = &facts->accesses.items[i];
            Course course;
            if (passes[maker]->written & set_of(access->array) && facts->pass->rank &&
                find_course(arena, facts, access, &course))
                return (Pace){paces[maker].rows - course.rows.level,
                              paces[maker].columns + course.columns.level};
        }
    }
    return index ? paces[index - 1] : (Pace){0};
}

bool doubles_columns(const Pipeline *pipeline, int stage) {
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        if (pipeline->passes[stage]->read & set_of(ring->array) &&
            ring->pace.columns > pipeline->paces[stage].columns)
            return true;
    }
    return false;
}

bool has_own_grid(Arena *arena, const Pipeline *pipeline, int stage) {
    const Pass *last = last_stage(pipeline)->pass;
    return !same_bounds(arena, pipeline->passes[stage]->pass, last, last->rank);
}

/* Only a read relates the rows and columns of two grids that differ. */
static bool grids_agree(Arena *arena, const Pipeline *pipeline, int stage, ArraySet made) {
    const Pass *pass = pipeline->passes[stage]->pass, *before = pipeline->passes[stage - 1]->pass;
    return pass->rank == before->rank &&
           same_bounds(arena, pass, before,
                       pipeline->passes[stage]->read & made ? pass->rank - 2 : pass->rank);
}

static const char *add_stages(Arena *arena, Pipeline *pipeline) {
    ArraySet used = 0, made = 0;
    for (int stage = 0; stage < pipeline->count; stage++) {
        const Facts *facts = pipeline->passes[stage];
        if (stage && pipeline->passes[stage - 1]->reductions.count)
            return "the other feeds a reducer";
        if (stage && !grids_agree(arena, pipeline, stage, made)) return "their grids differ";
        if (used & facts->written) return "it overwrites an array that the other uses";
        pipeline->paces[stage] = pace_of(arena, pipeline->passes, pipeline->paces, stage);
        if (!add_rings(arena, pipeline, stage))
            return "it reads the other's results far from its own point, or in other planes";
        used |= facts->read | facts->written;
        made |= facts->written;
    }
    return NULL;
}

static Pace *pace_at(Pipeline *pipeline, int place) {
    return place < pipeline->count ? &pipeline->paces[place]
                                   : &pipeline->rings.items[place - pipeline->count]->pace;
}

/* Counts the paces from the coarsest rows and the finest columns. */
static bool settle_paces(Pipeline *pipeline) {
    int count = pipeline->count + pipeline->rings.count;
    Pace least = {0}, *extreme = &pipeline->extreme;
    for (int i = 0; i < count; i++) {
        Pace pace = *pace_at(pipeline, i);
        if (pace.rows < least.rows) least.rows = pace.rows;
        if (pace.columns < least.columns) least.columns = pace.columns;
    }
    for (int i = 0; i < count; i++) {
        Pace *pace = pace_at(pipeline, i);
        *pace = (Pace){pace->rows - least.rows, pace->columns - least.columns};
        if (pace->rows > extreme->rows) extreme->rows = pace->rows;
        if (pace->columns > extreme->columns) extreme->columns = pace->columns;
    }
    return extreme->rows <= MOST_HALVINGS && extreme->columns <= MOST_HALVINGS;
}

/* A border that wraps needs the far side of the grid. A strip has that only if it can treat the
 * whole grid as repeating, which no other border or grid allows. */
static bool settle_wrapping(Arena *arena, Pipeline *pipeline) {
    for (int i = 0; i < pipeline->rings.count; i++)
        pipeline->wraps |=
            !pipeline->rings.items[i]->is_loaded && pipeline->rings.items[i]->border == BORDER_WRAP;
    for (int i = 0; i < pipeline->rings.count && pipeline->wraps; i++) {
        Ring *ring = pipeline->rings.items[i];
        if ((ring->border && ring->border != BORDER_WRAP) || ring->pace.rows ||
            ring->pace.columns || !spans_grid(arena, ring->array, last_stage(pipeline)->pass))
            return false;
        ring->border = ring->is_loaded ? BORDER_WRAP : BORDER_NONE;
    }
    return !pipeline->wraps || !(pipeline->extreme.rows | pipeline->extreme.columns);
}

/* A launch takes a pipeline with loops only once their bounds have earned a variant, and no result
 * may change when they do. */
static bool keeps_its_bits(const Pipeline *pipeline) {
    const Facts *last = last_stage(pipeline);
    bool is_specialized = false, rounds = false;
    for (int i = 0; i < pipeline->count; i++)
        is_specialized |= !!pipeline->passes[i]->loops.repeats;
    for (int i = 0; i < last->reductions.count; i++)
        rounds |= rounds_by_order(last->reductions.items[i].array);
    return !is_specialized || !rounds;
}

Pipeline *lay_out_pipeline(Arena *arena, const Facts *const *passes, int count, ArraySet wanted,
                           const char **obstacle) {
    Pipeline *pipeline = NEW(arena, Pipeline);
    *pipeline = (Pipeline){passes, count, .wraps = false};
    *obstacle = add_stages(arena, pipeline);
    if (*obstacle) return NULL;
    *obstacle = !settle_paces(pipeline) ? "the sizes of their arrays are too far apart"
                : !settle_wrapping(arena, pipeline)
                    ? "a temp whose border wraps cannot be fused with other borders or sizes"
                : !keeps_its_bits(pipeline)
                    ? "its float sum would round differently once a loop's range is specialized"
                    : NULL;
    if (*obstacle) return NULL;
    measure_margins(arena, pipeline);
    for (int i = 0; i < pipeline->rings.count; i++) {
        Ring *ring = pipeline->rings.items[i];
        ring->is_stored =
            !ring->is_loaded && (ring->array->role != ROLE_TEMP || wanted & set_of(ring->array));
        if (ring->is_loaded || ring->is_stored) pipeline->in_memory |= set_of(ring->array);
    }
    return pipeline;
}
