#include "schedule/fusion.h"

#include "ir/node.h"
#include "schedule/sinks.h"
#include "schedule/windows.h"
#include "transform/transform.h"

enum { MOST_FUSED_ROWS = 8 }; /* passes */

/* A layout is for one pass, which it therefore keeps apart. */
static bool may_fuse(Arena *arena, const Facts *facts, const Pass *first) {
    const Pass *pass = facts->pass;
    return !has_layout(pass) && !pass->owned && !pass->is_ragged && !pass->purpose &&
           same_bounds(arena, pass, first, pass->rank) && !uses_images(facts) &&
           is_unrolled(pass->measure);
}

/* The arrays that it uses outside the point's own row, in a grid of that rank. */
static ArraySet used_across_rows(const Facts *facts, int rank) {
    ArraySet arrays = 0;
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        for (int axis = 0; axis < rank - 1; axis++)
            if (axis >= access->array->rank || !is_own_axis(&access->indices[axis], axis))
                arrays |= set_of(access->array);
    }
    return arrays;
}

static bool only_folds_rows(const Facts *facts) {
    for (int i = 0; i < facts->reductions.count; i++) {
        const Reduction *reduction = &facts->reductions.items[i];
        if (sink_kind(reduction, facts->pass->rank) != SINK_ROWS ||
            reduction->array->rank != facts->pass->rank - 1)
            return false;
    }
    return true;
}

int row_fusion_length(Arena *arena, Graph passes, int first) {
    const Pass *grid = passes.items[first]->pass;
    ArraySet shared = 0, strays = 0;
    int length = 0, streams = 0;
    if (grid->rank < 2 || !passes.items[first]->reductions.count) return 0;
    for (; length < MOST_FUSED_ROWS && first + length < passes.count; length++) {
        const Facts *facts = passes.items[first + length];
        if (facts->pass->rank < grid->rank - 1 || !may_fuse(arena, facts, grid)) break;
        shared |= facts->written;
        for (int i = 0; i < facts->arrays.count; i++)
            if (facts->arrays.items[i]->rank >= grid->rank)
                shared |= set_of(facts->arrays.items[i]);
        strays |= used_across_rows(facts, grid->rank);
        streams += facts->pass->streams.count;
        if (strays & shared || streams > MAX_STREAMS ||
            (facts->pass->rank < grid->rank ? facts->reductions.count : !only_folds_rows(facts)))
            break;
    }
    return length;
}
