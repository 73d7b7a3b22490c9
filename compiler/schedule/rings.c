#include "schedule/rings.h"

#include "ir/node.h"

enum { MOST_PLANES = 16, FURTHEST_OFFSET = 1 << 16 };

static int inner_axes(const Pass *pass) { return pass->rank > 1 ? 2 : 1; }

bool spans_grid(Arena *arena, const Array *array, const Pass *pass) {
    for (int k = 1; k <= inner_axes(pass); k++)
        if (!spans(arena, pass, array, array->rank - k, pass->rank - k)) return false;
    return true;
}

static bool is_proven(const Access *access) { return access->stream || access->node->proven; }

static bool is_bounded(Offsets offsets) {
    return offsets.low >= -FURTHEST_OFFSET && offsets.high <= FURTHEST_OFFSET;
}

/* An outer axis picks planes by constants, or beside the strip's own. It has no padding. */
static bool picks_planes(Arena *arena, const Pass *pass, const Access *access, int axis) {
    const Array *array = access->array;
    const Expression *extent = array->extents[axis];
    Offsets offsets = access->indices[axis].offsets;
    if (access->indices[axis].kind != INDEX_AFFINE || offsets.stretch.low || !is_bounded(offsets))
        return false;
    if (!offsets.scale)
        return offsets.low >= 0 &&
               (is_proven(access) || (is_constant(extent) && offsets.high < integer_value(extent)));
    if (offsets.scale > 1 || offsets.grid_axis >= pass->rank - inner_axes(pass)) return false;
    return is_proven(access) ||
           (spans(arena, pass, array, axis, offsets.grid_axis) &&
            (array->border != BORDER_CONSTANT || !(offsets.low | offsets.high)));
}

/* An offset that the launch gives is a constant only in a kernel that it specializes for loops. */
static bool follows(Arena *arena, const Facts *facts, const Access *access, int from_end,
                    Motion *motion) {
    int axis = access->array->rank - from_end;
    return find_motion(arena, access, axis, facts->pass->rank - from_end, motion) &&
           is_bounded(motion->offsets) &&
           (!access->indices[axis].parameters.count || facts->loops.repeats);
}

bool find_course(Arena *arena, const Facts *facts, const Access *access, Course *course) {
    int outer = access->array->rank - inner_axes(facts->pass);
    *course = (Course){0};
    if (access->kind > ACCESS_READ || outer < 0 || outer > MOST_OUTER_AXES) return false;
    for (int axis = 0; axis < outer; axis++)
        if (!picks_planes(arena, facts->pass, access, axis)) return false;
    return follows(arena, facts, access, 1, &course->columns) &&
           (facts->pass->rank < 2 || follows(arena, facts, access, 2, &course->rows));
}

static Pace pace_along(Pace stage, const Course *course) {
    return (Pace){stage.rows + course->rows.level, stage.columns - course->columns.level};
}

static bool moves_alike(const Pipeline *pipeline, int stage, const Ring *ring, const Access *access,
                        const Course *course) {
    Pace pace = pace_along(pipeline->paces[stage], course);
    for (int axis = 0; axis < ring->outer_axes; axis++)
        if (ring->outer[axis].grid_axis != access->indices[axis].offsets.grid_axis) return false;
    return ring->pace.rows == pace.rows && ring->pace.columns == pace.columns;
}

int ring_for(const Pipeline *pipeline, int stage, const Access *access, const Course *course) {
    int place = 0;
    for (; place < pipeline->rings.count; place++) {
        const Ring *ring = pipeline->rings.items[place];
        if (ring->array == access->array &&
            (!ring->is_loaded ||
             (ring->stage == stage && moves_alike(pipeline, stage, ring, access, course))))
            break;
    }
    return place;
}

static void add_ring(Arena *arena, Pipeline *pipeline, int stage, const Access *access,
                     const Course *course) {
    const Array *array = access->array;
    Ring *ring = NEW(arena, Ring);
    *ring =
        (Ring){array,
               access->writes ? format(arena, "%sring_", array->label)
                              : format(arena, "%sring%d_", array->label, pipeline->rings.count + 1),
               stage,
               .is_loaded = !access->writes,
               .pace = pace_along(pipeline->paces[stage], course),
               .outer_axes = array->rank - inner_axes(pipeline->passes[stage]->pass)};
    for (int axis = 0; axis < ring->outer_axes; axis++)
        ring->outer[axis] = access->indices[axis].offsets;
    APPEND(arena, pipeline->rings, ring);
}

static int widen_planes(Ring *ring, const Access *access) {
    int64_t planes = 1;
    for (int axis = 0; axis < ring->outer_axes; axis++) {
        Offsets *held = &ring->outer[axis], offsets = access->indices[axis].offsets;
        if (offsets.low < held->low) held->low = offsets.low;
        if (offsets.high > held->high) held->high = offsets.high;
        planes *= held->high - held->low + 1;
    }
    return planes > MOST_PLANES ? MOST_PLANES + 1 : (int)planes;
}

/* A border is made of elements that the ring holds anyway, provided that each point's own place is
 * in the array, and that one reflection is enough. */
static void require_border(Arena *arena, Pipeline *pipeline, const Pass *pass, const Ring *ring,
                           const Course *course) {
    const Array *array = ring->array;
    if (ring->is_loaded && !is_periodic(ring->border)) return;
    for (int k = 1; k <= inner_axes(pass); k++) {
        int level = k == 1 ? course->columns.level : course->rows.level;
        const Expression *bound = pass->bounds[pass->rank - k];
        Amount extent = {0, spec_formula(arena, array->extents[array->rank - k])};
        if (level || !spans(arena, pass, array, array->rank - k, pass->rank - k))
            add_formula_once(arena, &pipeline->conditions,
                             formula(arena, "%f <= %f", spec_formula(arena, bound),
                                     rescaled(arena, extent, -level).formula));
    }
    for (int axis = 0; axis < ring->outer_axes; axis++) {
        Offsets held = ring->outer[axis];
        if (held.scale && (held.low || held.high))
            add_formula_once(arena, &pipeline->conditions,
                             formula(arena, "%f > %l", spec_formula(arena, array->extents[axis]),
                                     held.high > -held.low ? held.high : -held.low));
    }
}

static bool join_ring(Arena *arena, Pipeline *pipeline, int stage, const Access *access,
                      const Course *course) {
    int place = ring_for(pipeline, stage, access, course);
    if (place == pipeline->rings.count) add_ring(arena, pipeline, stage, access, course);
    Ring *ring = pipeline->rings.items[place];
    int planes = widen_planes(ring, access);
    if (!moves_alike(pipeline, stage, ring, access, course) || planes > MOST_PLANES ||
        (ring->stage < stage && planes != ring->planes))
        return false;
    ring->planes = planes;
    if (access->writes || is_proven(access)) return true;
    ring->border = access->array->border;
    require_border(arena, pipeline, pipeline->passes[stage]->pass, ring, course);
    return true;
}

bool add_rings(Arena *arena, Pipeline *pipeline, int stage) {
    const Facts *facts = pipeline->passes[stage];
    int stores[MAX_PARAMETERS] = {0};
    ArraySet made = 0;
    for (int i = 0; i < stage; i++) made |= pipeline->passes[i]->written;
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        Course course;
        if (find_course(arena, facts, access, &course)) {
            if (!join_ring(arena, pipeline, stage, access, &course)) return false;
            stores[access->array->index] += access->writes;
        } else {
            if (made & set_of(access->array)) return false;
            pipeline->in_memory |= set_of(access->array);
        }
    }
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        if (ring->stage == stage && !ring->is_loaded &&
            (stores[ring->array->index] != ring->planes ||
             !spans_grid(arena, ring->array, facts->pass)))
            return false;
    }
    return true;
}
