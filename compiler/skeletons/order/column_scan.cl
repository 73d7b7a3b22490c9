/* Scans down columns. A first sweep (TOTALS) leaves each panel's totals, and the second starts each
 * panel from those above it. A float sum keeps these apart from the panel's own, which then rounds
 * alike in both sweeps: each panel starts from exactly the last results of the one above. */
typedef struct {
    SELF(Value) values[RUNS][RUN];
    SELF(Total) running[RUN], above[SELF(ROUNDS) ? RUN : 1];
    bool is_open;
} SELF(State);

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    state->is_open = false;
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Value) value) {
    state->values[at.slot][at.column] = value;
}

INLINE global SELF(Value) *SELF(totals)(const SELF(Given) *given, const Walk *walk, i64 level) {
    return given->totals + level * walk->extent.column + walk->corners[0].column;
}

INLINE void SELF(open)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    const i64 level = walk->panel / walk->across;
    SELF(Total) *start = SELF(ROUNDS) ? state->above : state->running;
    EACH_COLUMN (k, RUN) state->running[k] = SELF(nothing)(), start[k] = SELF(nothing)();
    for (i64 above = level - level % walk->share; !TOTALS && above < level; above++) {
        EACH_COLUMN (k, walk->counts[0])
            SELF(absorb)(&start[k], SELF(totals)(given, walk, above)[k]);
    }
    state->is_open = true;
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    if (!state->is_open) SELF(open)(given, state, walk);
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        global u8 *to = SELF(address)(given, walk, walk->corners[slot]);
        const int count = walk->counts[slot];
        SELF(Element) results[RUN];
        VECTORIZE EACH_COLUMN (k, count) {
            const SELF(Value) fed = state->values[slot][k], before = state->running[k].value;
            SELF(absorb)(&state->running[k], fed);
            const SELF(Value) own =
                SELF(EXCLUSIVE) ? SELF(short_of)(before, fed) : state->running[k].value;
            results[k] = SELF(element)(SELF(ROUNDS) ? SELF(after)(&state->above[k], own) : own);
        }
        const int bytes = count * sizeof *results;
        if (TOTALS || stream_out(to, results, bytes)) continue;
        PREFETCH(to + given->result.pitch[RANK - 2], bytes);
        SELF(put)(to, results, count);
    }
}

INLINE void SELF(turn)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    if (TOTALS) {
        EACH_COLUMN (k, walk->counts[0])
            SELF(totals)(given, walk, walk->panel / walk->across)[k] = state->running[k].value;
    }
    state->is_open = false;
    END_STREAMING();
}
