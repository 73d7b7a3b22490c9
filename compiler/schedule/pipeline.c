/* Finds a pipeline's rings, and how far ahead of the others each stage must run. */
#include "schedule/pipeline.h"

#include "analyse/work.h"
#include "ir/node.h"
#include "transform/transform.h"

enum { MOST_PLANES = 16 };

Amount exactly(int64_t value) { return (Amount){value, NULL}; }

const Formula *amount_formula(Arena *arena, Amount amount) {
    return amount.formula ? amount.formula : number_formula(arena, amount.value);
}

static Amount joined(Arena *arena, int64_t value, const char *pattern, Amount left, Amount right) {
    if (!left.formula && !right.formula) return exactly(value);
    return (Amount){
        value, formula(arena, pattern, amount_formula(arena, left), amount_formula(arena, right))};
}

Amount plus(Arena *arena, Amount left, Amount right) {
    if (!left.formula && !left.value) return right;
    if (!right.formula && !right.value) return left;
    return joined(arena, left.value + right.value, "%f + %f", left, right);
}

Amount times(Arena *arena, Amount left, Amount right) {
    return joined(arena, left.value * right.value, "%f * %f", left, right);
}

static Amount minus(Arena *arena, Amount left, Amount right) {
    return joined(arena, left.value - right.value, "%f - %f", left, right);
}

static Amount most(Arena *arena, Amount left, Amount right) {
    if (left.formula && right.formula && same_formula(left.formula, right.formula)) return left;
    return joined(arena, left.value > right.value ? left.value : right.value, "max(%f, %f)", left,
                  right);
}

/* A name keeps the formulas of a long chain short. */
static Amount named(Arena *arena, Amount amount, const char *label, const char *word) {
    if (amount.formula)
        amount.formula = named_formula(arena, format(arena, "$%s%s", label, word), amount.formula);
    return amount;
}

static bool has_extent(Arena *arena, const Array *array, int axis, const Expression *bound) {
    return same_formula(spec_formula(arena, array->extents[axis]), spec_formula(arena, bound));
}

static bool spans_grid(Arena *arena, const Array *array, const Pass *pass) {
    return has_extent(arena, array, array->rank - 2, pass->bounds[pass->rank - 2]) &&
           has_extent(arena, array, array->rank - 1, pass->bounds[pass->rank - 1]);
}

static bool is_proven(const Access *access) { return access->stream || access->node->proven; }

/* An offset that the launch gives is a constant only in a kernel that it specializes for loops. */
static bool follows(const Index *index, int grid_axis, const Loops *loops) {
    return index->offsets.grid_axis == grid_axis && index->offsets.scale == 1 &&
           (!index->parameters.count || loops->repeats);
}

/* Whether the access goes along with the grid's rows and columns, in planes that need no border. */
static bool suits_ring(Arena *arena, const Facts *facts, const Access *access) {
    const Array *array = access->array;
    const Pass *pass = facts->pass;
    int outer = array->rank - 2;
    if (access->kind > ACCESS_READ || outer < 0 || !is_near(access) ||
        !follows(&access->indices[outer], pass->rank - 2, &facts->loops) ||
        !follows(&access->indices[outer + 1], pass->rank - 1, &facts->loops))
        return false;
    for (int axis = 0; axis < outer; axis++) {
        Offsets offsets = access->indices[axis].offsets;
        const Expression *extent = array->extents[axis];
        if (offsets.scale && !is_own_axis(&access->indices[axis], offsets.grid_axis)) return false;
        if (is_proven(access)) continue;
        if (offsets.scale ? !has_extent(arena, array, axis, pass->bounds[offsets.grid_axis])
                          : !is_constant(extent) || offsets.high >= integer_value(extent))
            return false;
    }
    return is_proven(access) || !is_periodic(array->border) || spans_grid(arena, array, pass);
}

/* A kernel of its own would load it in words, where a pipeline has only single reads. */
static bool is_bulky(const Facts *facts, const Access *access) {
    unsigned depends = 0, plane = 3U << (facts->pass->rank - 2);
    for (int axis = 0; axis < access->array->rank; axis++) depends |= access->indices[axis].depends;
    return access->writes || ((depends & plane) == plane && !(depends & ON_STATE));
}

const char *pipeline_obstacle(Arena *arena, const Facts *facts) {
    const Pass *pass = facts->pass;
    if (pass->rank < 2 || !facts->written) return "makes no rows";
    const Expression *columns = pass->bounds[pass->rank - 1];
    if (is_constant(columns) && integer_value(columns) < LEAST_STRIP_COLUMNS)
        return "has short rows";
    if (has_layout(pass)) return "has a layout";
    if (facts->reductions.count) return "feeds a reducer";
    if (uses_images(facts) || facts->binnings.count || pass->measure.private_bytes)
        return "uses an image, bins or a private array";
    if (facts->loops.has_others || !is_unrolled(pass->measure))
        return "has loops that are too long to unroll";
    if (facts->read & facts->written) return "updates an array in place";
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        if (is_bulky(facts, access) && !suits_ring(arena, facts, access))
            return format(arena, "does not go through '%s' a row at a time", access->array->name);
    }
    return NULL;
}

static bool has_same_planes(const Ring *ring, const Access *access) {
    for (int axis = 0; axis + 2 < ring->array->rank; axis++)
        if (ring->outer[axis].grid_axis != access->indices[axis].offsets.grid_axis) return false;
    return true;
}

static Ring *find_ring(const Pipeline *pipeline, int stage, const Access *access) {
    for (int i = 0; i < pipeline->rings.count; i++) {
        Ring *ring = pipeline->rings.items[i];
        if (ring->array == access->array &&
            (!ring->is_loaded || (ring->stage == stage && has_same_planes(ring, access))))
            return ring;
    }
    return NULL;
}

int ring_for(Arena *arena, const Pipeline *pipeline, int stage, const Access *access) {
    if (!suits_ring(arena, pipeline->passes[stage], access)) return -1;
    const Ring *ring = find_ring(pipeline, stage, access);
    int place = 0;
    while (pipeline->rings.items[place] != ring) place++;
    return place;
}

static Ring *add_ring(Arena *arena, Pipeline *pipeline, int stage, const Access *access) {
    const Array *array = access->array;
    Ring *ring = NEW(arena, Ring);
    *ring =
        (Ring){array,
               access->writes ? format(arena, "%sring_", array->label)
                              : format(arena, "%sring%d_", array->label, pipeline->rings.count + 1),
               stage, .is_loaded = !access->writes};
    for (int axis = 0; axis + 2 < array->rank; axis++)
        ring->outer[axis] = access->indices[axis].offsets;
    APPEND(arena, pipeline->rings, ring);
    return ring;
}

static int widen_planes(Ring *ring, const Access *access) {
    int64_t planes = 1;
    for (int axis = 0; axis + 2 < ring->array->rank; axis++) {
        Offsets *held = &ring->outer[axis], offsets = access->indices[axis].offsets;
        if (offsets.low < held->low) held->low = offsets.low;
        if (offsets.high > held->high) held->high = offsets.high;
        planes *= held->high - held->low + 1;
    }
    return planes > MOST_PLANES ? MOST_PLANES + 1 : (int)planes;
}

/* False unless each array that a stage stores is in a ring, with every plane that others read. */
static bool add_rings(Arena *arena, Pipeline *pipeline, int stage) {
    const Facts *facts = pipeline->passes[stage];
    int stores[MAX_PARAMETERS] = {0};
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        if (!suits_ring(arena, facts, access)) {
            for (int k = 0; k < stage; k++)
                if (pipeline->passes[k]->written & set_of(access->array)) return false;
            pipeline->in_memory |= set_of(access->array);
            continue;
        }
        Ring *ring = find_ring(pipeline, stage, access);
        if (!ring) ring = add_ring(arena, pipeline, stage, access);
        int planes = widen_planes(ring, access);
        if (!has_same_planes(ring, access) || planes > MOST_PLANES ||
            (ring->stage < stage && planes != ring->planes))
            return false;
        ring->planes = planes;
        stores[access->array->index] += access->writes;
        if (!access->writes && !is_proven(access)) ring->border = access->array->border;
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

/* A border that wraps needs the far side of the grid. A strip has that only if it can treat the
 * whole grid as repeating, which no other border allows. */
static bool settle_wrapping(Arena *arena, Pipeline *pipeline) {
    for (int i = 0; i < pipeline->rings.count; i++)
        pipeline->wraps |=
            !pipeline->rings.items[i]->is_loaded && pipeline->rings.items[i]->border == BORDER_WRAP;
    for (int i = 0; i < pipeline->rings.count && pipeline->wraps; i++) {
        Ring *ring = pipeline->rings.items[i];
        if ((ring->border && ring->border != BORDER_WRAP) ||
            !spans_grid(arena, ring->array, pipeline->passes[0]->pass))
            return false;
        ring->border = ring->is_loaded ? BORDER_WRAP : BORDER_NONE;
    }
    return true;
}

/* How far an index reaches back and ahead. Past the grid's edge, a reflection turns it round. */
static void measure_index(Arena *arena, const Ring *ring, Offsets offsets, Amount *back,
                          Amount *ahead) {
    *back = exactly(offsets.low < 0 ? -offsets.low : 0);
    *ahead = exactly(offsets.high > 0 ? offsets.high : 0);
    if (offsets.stretch.low) {
        *back = (Amount){TYPICAL_REACH, formula(arena, "max(0 - %f, 0)", offsets.stretch.low)};
        *ahead = (Amount){TYPICAL_REACH, formula(arena, "max(%f, 0)", offsets.stretch.high)};
    }
    if (!ring->is_loaded && is_periodic(ring->border)) *back = *ahead = most(arena, *back, *ahead);
}

static void widen_margins(Arena *arena, Margins *margins, Margins other) {
    *margins = (Margins){
        most(arena, margins->above, other.above), most(arena, margins->below, other.below),
        most(arena, margins->left, other.left), most(arena, margins->right, other.right)};
}

static void note_read(Arena *arena, Ring *ring, Margins reader, const Access *access) {
    Margins own;
    const Index *indices = access->indices + ring->array->rank - 2;
    measure_index(arena, ring, indices[0].offsets, &own.above, &own.below);
    measure_index(arena, ring, indices[1].offsets, &own.left, &own.right);
    widen_margins(
        arena, &ring->needed,
        (Margins){plus(arena, reader.above, own.above), plus(arena, reader.below, own.below),
                  plus(arena, reader.left, own.left), plus(arena, reader.right, own.right)});
    Amount behind = minus(arena, own.above, reader.below);
    ring->behind = ring->is_read ? most(arena, ring->behind, behind) : behind;
    ring->before = most(arena, ring->before, own.left);
    ring->after = most(arena, ring->after, own.right);
    ring->is_read = true;
}

/* From the last stage back, each is needed wherever the later ones read what it makes. */
static void measure_stage(Arena *arena, Pipeline *pipeline, int stage) {
    const Facts *facts = pipeline->passes[stage];
    const char *label = format(arena, "stage%d_", stage + 1);
    Margins needed = {0};
    for (int i = 0; i < pipeline->rings.count; i++)
        if (pipeline->rings.items[i]->stage == stage)
            widen_margins(arena, &needed, pipeline->rings.items[i]->needed);
    needed = (Margins){
        named(arena, needed.above, label, "above"), named(arena, needed.below, label, "below"),
        named(arena, needed.left, label, "left"), named(arena, needed.right, label, "right")};
    pipeline->left = most(arena, pipeline->left, needed.left);
    pipeline->right = most(arena, pipeline->right, needed.right);
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        if (!access->writes && suits_ring(arena, facts, access))
            note_read(arena, find_ring(pipeline, stage, access), needed, access);
    }
    for (int i = 0; i < pipeline->rings.count; i++) {
        Ring *ring = pipeline->rings.items[i];
        if (ring->stage != stage) continue;
        if (ring->is_loaded)
            pipeline->reach = most(arena, pipeline->reach, most(arena, ring->before, ring->after));
        else ring->needed = needed;
        ring->depth = exactly(1);
        if (ring->is_read)
            ring->depth = plus(arena, plus(arena, ring->needed.below, ring->behind), exactly(1));
        pipeline->warm_up =
            most(arena, pipeline->warm_up, plus(arena, ring->needed.above, ring->needed.below));
    }
}

Pipeline *lay_out_pipeline(Arena *arena, const Facts *const *passes, int count, ArraySet wanted,
                           const char **obstacle) {
    Pipeline *pipeline = NEW(arena, Pipeline);
    *pipeline = (Pipeline){passes, count, .wraps = false};
    ArraySet used = 0;
    for (int stage = 0; stage < count; stage++) {
        const Pass *pass = passes[stage]->pass, *first = passes[0]->pass;
        *obstacle = pass->rank != first->rank || !same_bounds(arena, pass, first, pass->rank)
                        ? "their grids differ"
                    : used & passes[stage]->written ? "it overwrites an array that the other uses"
                    : !add_rings(arena, pipeline, stage)
                        ? "it reads the other's results far from its own point"
                        : NULL;
        if (*obstacle) return NULL;
        used |= passes[stage]->read | passes[stage]->written;
    }
    *obstacle = "a temp whose border wraps cannot be fused with other borders";
    if (!settle_wrapping(arena, pipeline)) return NULL;
    for (int stage = count - 1; stage >= 0; stage--) measure_stage(arena, pipeline, stage);
    for (int i = 0; i < pipeline->rings.count; i++) {
        Ring *ring = pipeline->rings.items[i];
        ring->is_stored =
            !ring->is_loaded && (ring->array->role != ROLE_TEMP || wanted & set_of(ring->array));
        if (ring->is_loaded || ring->is_stored) pipeline->in_memory |= set_of(ring->array);
    }
    *obstacle = NULL;
    return pipeline;
}
