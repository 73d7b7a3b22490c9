/* Folds down columns: each column offers one partial for each panel that it crosses. With
 * SELF_abreast, no two work-items of a group share a column. */
typedef struct {
    SELF_Value recent[RUN];
    SELF_Total totals[RUN];
    int steps;
} SELF_State;

INLINE void SELF_start(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    EACH_COLUMN (k, RUN) state->recent[k] = SELF_identity(), state->totals[k] = SELF_nothing();
    state->steps = 0;
}

INLINE void SELF_feed(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                      SELF_Fed fed) {
    if (SELF_SERIAL) SELF_absorb(&state->totals[at.column], fed);
    else state->recent[at.column] = SELF_join(state->recent[at.column], fed);
}

INLINE void SELF_settle(SELF_State *state, int count) {
    VECTORIZE EACH_COLUMN (k, count) {
        SELF_absorb(&state->totals[k], state->recent[k]);
        state->recent[k] = SELF_identity();
    }
}

INLINE void SELF_step(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    if (SELF_ROUNDS && ++state->steps % SETTLING == 0)
        SELF_settle(state, CPU ? walk->counts[0] : RUN);
}

INLINE void SELF_turn(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    const i64 columns = walk->extent.column, first = walk->corners[0].column;
    const i64 level = walk->panel / walk->across, stack = level / walk->share;
    const int count = CPU ? walk->counts[0] : RUN;
    const bool is_whole = given->merging.y == 1;
    const i64 offset =
        is_whole ? cell_offset(given->shape, given->strides, stack * columns + first) : 0;
    SELF_settle(state, count);
    EACH_COLUMN (k, count) {
        const SELF_Value value = SELF_abreast
                                     ? state->totals[k].value
                                     : SELF_across(walk, state->totals[k].value, walk->side);
        if (walk->item < walk->side && first + k < columns) {
            if (is_whole)
                SELF_write((global SELF_Result *)(given->result + offset + k * given->strides.w),
                           value);
            else given->partials[level * columns + first + k] = value;
        }
        state->totals[k] = SELF_nothing();
    }
}
