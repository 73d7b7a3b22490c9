#include "lower/lowering.h"

static Pass *lower_reducer(Lowering *lowering, Pass *pass, const Array *array) {
    switch (array->reducer) {
    case REDUCER_FOLD: return lower_blocks(lowering, pass, array);
    case REDUCER_POSITION: return lower_position(lowering, pass, array);
    case REDUCER_SCAN: return lower_reversal(lowering, pass, array);
    case REDUCER_SORTED: return lower_selection(lowering, pass, array);
    case REDUCER_LAST: return lower_scatter(lowering, pass, array);
    default: return pass;
    }
}

/* A pass that lowering adds runs before what is left of the spec's, so it sees the same arrays. */
Passes lower_reducers(Arena *arena, Op *op, Passes passes) {
    Lowering lowering = {.arena = arena, .op = op};
    for (int i = 0; i < passes.count; i++) {
        Pass *pass = passes.items[i];
        lowering.origin = pass;
        for (int k = 0; pass && k < pass->reducers.count; k++)
            pass = lower_reducer(&lowering, pass, pass->reducers.items[k]);
        if (pass == passes.items[i]) APPEND(arena, lowering.passes, pass);
        else if (pass) finish_pass(&lowering, pass);
    }
    return lowering.passes;
}
