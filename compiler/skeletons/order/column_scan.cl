/* Scans down columns. A first sweep (TOTALS) leaves each panel's totals, and the second starts each
 * panel from those above it. A float sum keeps these apart from the panel's own, which then rounds
 * alike in both sweeps: each panel starts from exactly the last results of the one above. */
typedef struct {
    SELF_Value values[RUNS][RUN];
    SELF_Total running[RUN], above[SELF_ROUNDS ? RUN : 1];
    bool is_open;
} SELF_State;

INLINE void SELF_start(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    state->is_open = false;
}

INLINE void SELF_feed(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                      SELF_Value value) {
    state->values[at.slot][at.column] = value;
}

INLINE global SELF_Value *SELF_totals(const SELF_Given *given, const Walk *walk, i64 level) {
    return given->totals + level * walk->extent.column + walk->corners[0].column;
}

INLINE void SELF_open(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    const i64 level = walk->panel / walk->across;
    SELF_Total *start = SELF_ROUNDS ? state->above : state->running;
    EACH_COLUMN (k, RUN) state->running[k] = SELF_nothing(), start[k] = SELF_nothing();
    for (i64 above = level - level % walk->share; !TOTALS && above < level; above++) {
        EACH_COLUMN (k, walk->counts[0]) SELF_absorb(&start[k], SELF_totals(given, walk, above)[k]);
    }
    state->is_open = true;
}

INLINE void SELF_step(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    if (!state->is_open) SELF_open(given, state, walk);
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        global u8 *to = SELF_address(given, walk->corners[slot]);
        const int count = walk->counts[slot];
        VECTORIZE EACH_COLUMN (k, count) {
            const SELF_Value before = state->running[k].value;
            SELF_absorb(&state->running[k], state->values[slot][k]);
            const SELF_Value own = SELF_EXCLUSIVE ? before : state->running[k].value;
            state->values[slot][k] = SELF_ROUNDS ? SELF_after(&state->above[k], own) : own;
        }
#if CPU && !TOTALS
        const int bytes = count * sizeof(SELF_Value);
        if (stream_out(to, state->values[slot], bytes)) continue;
        PREFETCH(to + given->result.pitch[RANK - 2], bytes);
        VECTORIZE EACH_COLUMN (k, count)((global SELF_Value *)to)[k] = state->values[slot][k];
#elif !TOTALS
        SELF_put(to, state->values[slot], count, SELF_identity());
#endif
    }
}

INLINE void SELF_turn(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    if (TOTALS) {
        EACH_COLUMN (k, walk->counts[0])
            SELF_totals(given, walk, walk->panel / walk->across)[k] = state->running[k].value;
    }
    state->is_open = false;
    END_STREAMING();
}
