#if !LOOKS_BACK
/* Scans along rows, where the order of joining makes no difference. */
typedef struct {
    SELF(Prefix) prefix;
    SELF(Value) values[RUNS][RUN];
} SELF(State);

INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {}

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(open)(&state->prefix, walk, given->totals);
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Value) value) {
    if (TOTALS) SELF(count)(&state->prefix, walk, at, value);
    else state->values[at.slot][at.column] = value;
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
#if !TOTALS && CPU
    /* One work-item has the whole chunk, so the carry is known before its run. */
    global SELF(Value) *to = (global SELF(Value) *)SELF(address)(given, walk->corners[0]);
    if (walk->corners[0].column == 0 && SELF(BY_ROWS)) state->prefix.carry = SELF(nothing)();
    const SELF(Value) carry = state->prefix.carry.value;
    const int count = walk->counts[0];
    SELF(Value) running = SELF(identity)();
    PREFETCH((global u8 *)(to + 2 * RUN), count * (int)sizeof(SELF(Value)));
    UNROLL_BY_8 for (int k = 0; k < count; k++) {
        const SELF(Value) next = SELF(join)(running, state->values[0][k]);
        to[k] = SELF(join)(carry, SELF(EXCLUSIVE) ? running : next);
        running = next;
    }
    SELF(absorb)(&state->prefix.carry, running);
#elif !TOTALS
    SELF(Value) runs[RUNS];
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        SELF(Value) running = SELF(identity)();
        EACH_COLUMN (k, walk->counts[slot]) {
            const SELF(Value) next = SELF(join)(running, state->values[slot][k]);
            state->values[slot][k] = SELF(EXCLUSIVE) ? running : next;
            running = next;
        }
        runs[slot] = running;
    }
    SELF(spread)(&state->prefix, walk, runs);
    UNROLL for (int slot = 0; slot < RUNS; slot++)
        SELF(put)(SELF(address)(given, walk->corners[slot]), state->values[slot],
                  walk->counts[slot], runs[slot]);
    SYNC();
#endif
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(close)(&state->prefix, walk, given->totals);
}
#endif
