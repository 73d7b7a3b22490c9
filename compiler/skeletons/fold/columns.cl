/* Folds down columns: each column offers one partial for each panel that it crosses. With
 * SELF(abreast), no two work-items of a group share a column. */
typedef struct {
    SELF(Value) recent[RUN];
    SELF(Total) totals[RUN];
    int steps;
} SELF(State);

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    EACH_COLUMN (k, RUN) state->recent[k] = SELF(identity)(), state->totals[k] = SELF(nothing)();
    state->steps = 0;
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) fed) {
    if (SELF(SERIAL)) SELF(absorb)(&state->totals[at.column], fed);
    else state->recent[at.column] = SELF(join)(state->recent[at.column], fed);
}

INLINE void SELF(settle)(SELF(State) *state, int count) {
    VECTORIZE EACH_COLUMN (k, count) {
        SELF(absorb)(&state->totals[k], state->recent[k]);
        state->recent[k] = SELF(identity)();
    }
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    if (SELF(ROUNDS) &&++state->steps % SETTLING == 0)
        SELF(settle)(state, CPU ? walk->counts[0] : RUN);
}

INLINE void SELF(turn)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    const i64 columns = walk->extent.column, first = walk->corners[0].column;
    const i64 level = walk->panel / walk->across, stack = level / walk->share;
    const int count = CPU ? walk->counts[0] : RUN;
    const bool is_whole = given->merging.y == 1;
    const i64 offset =
        is_whole ? cell_offset(given->shape, given->strides, stack * columns + first) : 0;
    SELF(settle)(state, count);
    EACH_COLUMN (k, count) {
        const SELF(Value) value = SELF(abreast)
                                      ? state->totals[k].value
                                      : SELF(across)(walk, state->totals[k].value, walk->side);
        if (walk->item < walk->side && first + k < columns) {
            if (is_whole)
                SELF(write)((global SELF(Result) *)(given->result + offset + k * given->strides.w),
                            value);
            else given->partials[level * columns + first + k] = value;
        }
        state->totals[k] = SELF(nothing)();
    }
}
