/* A pass of one point costs a whole launch, so neighbours that share no result become one. */
#include "transform/transform.h"

#include "ir/rewrite.h"

enum { MOST_NODES = 256 };

static bool is_single_point(const Facts *facts) {
    const Pass *pass = facts->pass;
    return !pass->rank && !pass->owned && !has_layout(pass) && !facts->reductions.count &&
           !facts->binnings.count && !facts->viewed && !uses_images(facts) &&
           pass->measure.nodes <= MOST_NODES && !pass->measure.private_bytes &&
           pass->streams.count <= MAX_STREAMS / 2 &&
           argument_bytes(facts) <= SPARE_ARGUMENT_BYTES / 2;
}

/* The test of a `break` has no guard, since it looks at the earlier tests itself. */
static bool shares_guard(const Pass *first, const Facts *second) {
    const Array *own = second->pass->guard;
    return own == first->guard || (!own && second->written & set_of(first->guard));
}

static Pass *joined(Arena *arena, const Pass *first, const Pass *second) {
    Pass *pass = empty_like(arena, first);
    pass->origins = (Numbers){0};
    for (int part = 0; part < 2; part++) {
        const Pass *own = part ? second : first;
        append_pass(arena, pass, own);
        for (int i = 0; i < own->origins.count; i++)
            APPEND_ONCE(arena, pass->origins, own->origins.items[i]);
    }
    pass->measure = measure_block(pass->body);
    return pass;
}

Passes join_single_points(Arena *arena, Passes passes) {
    Passes result = {0};
    for (int i = 0; i < passes.count; i++) {
        Pass *pass = passes.items[i],
             **last = result.count ? &result.items[result.count - 1] : NULL;
        const Facts *own = last && !pass->rank && !(*last)->rank ? analyse_pass(arena, pass) : NULL,
                    *before = own ? analyse_pass(arena, *last) : NULL;
        if (own && is_single_point(own) && is_single_point(before) && commute(before, own) &&
            shares_guard(*last, own))
            *last = joined(arena, *last, pass);
        else APPEND(arena, result, pass);
    }
    return result;
}
