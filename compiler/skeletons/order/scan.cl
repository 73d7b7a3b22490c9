/* Scans along rows, where the order of joining makes no difference. */
typedef struct {
    SELF_Prefix prefix;
    SELF_Value values[RUNS][RUN];
} SELF_State;

INLINE void SELF_start(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SELF_open(&state->prefix, walk, given->totals);
}

INLINE void SELF_feed(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                      SELF_Value value) {
    if (TOTALS) SELF_count(&state->prefix, walk, at, value);
    else state->values[at.slot][at.column] = value;
}

INLINE void SELF_step(const SELF_Given *given, SELF_State *state, const Walk *walk) {
#if !TOTALS && CPU
    /* One work-item has the whole chunk, so the carry is known before its run. */
    global SELF_Value *to = (global SELF_Value *)SELF_address(given, walk->corners[0]);
    if (SELF_BY_ROWS && walk->corners[0].column == 0) state->prefix.carry = SELF_nothing();
    const SELF_Value carry = state->prefix.carry.value;
    const int count = walk->counts[0];
    SELF_Value running = SELF_identity();
    PREFETCH((global u8 *)(to + 2 * RUN), count * (int)sizeof(SELF_Value));
    UNROLL_BY_8 for (int k = 0; k < count; k++) {
        const SELF_Value next = SELF_join(running, state->values[0][k]);
        to[k] = SELF_join(carry, SELF_EXCLUSIVE ? running : next);
        running = next;
    }
    SELF_absorb(&state->prefix.carry, running);
#elif !TOTALS
    SELF_Value runs[RUNS];
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        SELF_Value running = SELF_identity();
        EACH_COLUMN (k, walk->counts[slot]) {
            const SELF_Value next = SELF_join(running, state->values[slot][k]);
            state->values[slot][k] = SELF_EXCLUSIVE ? running : next;
            running = next;
        }
        runs[slot] = running;
    }
    SELF_spread(&state->prefix, walk, runs);
    UNROLL for (int slot = 0; slot < RUNS; slot++)
        SELF_put(SELF_address(given, walk->corners[slot]), state->values[slot], walk->counts[slot],
                 runs[slot]);
    SYNC();
#endif
}

INLINE void SELF_finish(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SELF_close(&state->prefix, walk, given->totals);
}
