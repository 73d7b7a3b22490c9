#if !LOOKS_BACK
/* Scans along rows, where the order of joining makes no difference. */
typedef struct {
    SELF(Prefix) prefix;
    SELF(Run) runs[RUNS];
} SELF(State);

INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {}

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(open)(&state->prefix, walk, given->totals);
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Value) value) {
    if (TOTALS) SELF(count)(&state->prefix, walk, at, value);
    else SELF(hold)(&state->runs[at.slot], at.column, value);
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
#if !TOTALS && CPU
    /* One work-item has the whole chunk, so the carry is known before its run. */
    global SELF(Value) *to = (global SELF(Value) *)SELF(address)(given, walk, walk->corners[0]);
    if (walk->corners[0].column == 0 && SELF(BY_ROWS)) state->prefix.carry = SELF(nothing)();
    const SELF(Value) carry = state->prefix.carry.value;
    const int count = walk->counts[0];
    SELF(Value) running = SELF(identity)();
    PREFETCH((global u8 *)(to + 2 * RUN * SELF(ONWARD)), count * (int)sizeof(SELF(Value)));
    UNROLL_BY_8 for (int k = 0; k < count; k++) {
        const SELF(Value) next = SELF(join)(running, state->runs[0].values[k]);
        to[k * SELF(ONWARD)] = SELF(join)(carry, SELF(EXCLUSIVE) ? running : next);
        running = next;
    }
    SELF(absorb)(&state->prefix.carry, running);
#elif !TOTALS
    SELF(Value) runs[RUNS];
    UNROLL for (int slot = 0; slot < RUNS; slot++) runs[slot] =
        SELF(scan_run)(&state->runs[slot], walk->counts[slot]);
    SELF(spread)(&state->prefix, walk, runs);
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        SELF(precede)(&state->runs[slot], RUN, runs[slot]);
        SELF(put)(SELF(address)(given, walk, walk->corners[slot]), state->runs[slot].values,
                  walk->counts[slot]);
    }
    SYNC();
#endif
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(close)(&state->prefix, walk, given->totals);
}
#endif
