#include "schedule/sharing.h"

#include "ir/compare.h"
#include "ir/node.h"
#include "schedule/pipeline.h"

static bool same_array(Arena *arena, const Array *left, const Array *right) {
    bool same = same_type(declared_type(left), declared_type(right)) && left->rank == right->rank &&
                left->is_image == right->is_image && left->border == right->border &&
                same_expression(left->outside, right->outside);
    for (int axis = 0; same && axis < left->rank; axis++)
        same = same_formula(spec_formula(arena, left->extents[axis]),
                            spec_formula(arena, right->extents[axis]));
    return same;
}

/* A border matters only to an array that is read off its points. */
static bool same_use(Arena *arena, const Kernel *left, const Kernel *right, int place) {
    Array one = *left->facts->arrays.items[place], other = *right->facts->arrays.items[place];
    if (!(left->facts->gathered & set_of(&one)))
        one.border = other.border, one.outside = other.outside;
    return is_in_memory(left, &one) == is_in_memory(right, &other) &&
           same_array(arena, &one, &other);
}

/* A first look, which allocates nothing: most pairs of a long op's kernels end here. */
static bool same_patterns(Streams left, Streams right) {
    bool same = left.count == right.count;
    for (int i = 0; same && i < left.count; i++)
        same = same_pattern(&left.items[i]->pattern, &right.items[i]->pattern,
                            left.items[i]->array->rank);
    return same;
}

static bool is_same_kernel(Arena *arena, const Kernel *left, const Kernel *right) {
    const Facts *one = left->facts, *other = right->facts;
    Renaming renaming = {arena, {0}};
    if (left->is_rival || left->count != right->count || one->pass->is_ragged ||
        other->pass->is_ragged || !left->pipeline != !right->pipeline || one->reductions.count ||
        one->binnings.count || has_twin_views(one) || has_twin_views(other) ||
        has_layout(one->pass) || has_layout(other->pass) ||
        one->pass->guard != other->pass->guard || one->arrays.count != other->arrays.count ||
        one->pass->measure.nodes != other->pass->measure.nodes ||
        one->pass->rank != other->pass->rank ||
        !same_patterns(one->pass->streams, other->pass->streams) ||
        !same_bounds(arena, one->pass, other->pass, one->pass->rank) ||
        (left->pipeline && left->pipeline->families != right->pipeline->families))
        return false;
    for (int i = 0; i < one->arrays.count; i++) {
        if (!same_use(arena, left, right, i)) return false;
        rename_array(&renaming, one->arrays.items[i], other->arrays.items[i]);
    }
    if (!left->pipeline) return same_pass(&renaming, one->pass, other->pass);
    for (int i = 0; i < left->count; i++)
        if (!same_pass(&renaming, left->pipeline->passes[i]->pass,
                       right->pipeline->passes[i]->pass))
            return false;
    return true;
}

/* It looks only so far back, which keeps the time for a long op linear. */
const Kernel *find_same_kernel(Kernels earlier, const Kernel *kernel) {
    enum { FURTHEST = 128 };
    Arena scratch = {0};
    const Kernel *found = NULL;
    for (int i = earlier.count - 1; i >= 0 && i >= earlier.count - FURTHEST && !found; i--) {
        const Kernel *original = earlier.items[i]->same ? earlier.items[i]->same : earlier.items[i];
        if (is_same_kernel(&scratch, original, kernel)) found = original;
    }
    arena_free(&scratch);
    return found;
}
