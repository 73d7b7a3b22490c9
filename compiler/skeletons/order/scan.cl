typedef struct {
    View result;
    global SELF_Value *totals;
} SELF_Given;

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

INLINE global u8 *SELF_address(const SELF_Given *given, Point at) {
    const i64 *pitch = given->result.pitch, outer[3] = {at.volume, at.plane, at.row};
    global u8 *to = given->result.data + at.column * sizeof(SELF_Value);
    UNROLL for (int axis = 0; axis < RANK - 1; axis++) to += outer[4 - RANK + axis] * pitch[axis];
    return to;
}

#if !CPU
INLINE void SELF_put(global u8 *to, const SELF_Value *values, int count, SELF_Value offset) {
    if (count == RUN && RUN * sizeof(SELF_Value) % 4 == 0) {
        u32 words[RUN * sizeof(SELF_Value) / 4 + 1];
        EACH_COLUMN (k, RUN) SELF_pack(words, k, SELF_join(offset, values[k]));
        store_words(to, words, RUN * sizeof(SELF_Value) / 4,
                    ALIGNED(RUN * sizeof(SELF_Value), sizeof(SELF_Lane)));
    } else {
        EACH_COLUMN (k, count) ((global SELF_Value *)to)[k] = SELF_join(offset, values[k]);
    }
}
#endif

INLINE void SELF_step(const SELF_Given *given, SELF_State *state, const Walk *walk) {
#if TOTALS
    SELF_tick(&state->prefix.tally, walk);
#elif CPU
    /* One work-item has the whole chunk, so the carry is known before its run. */
    global SELF_Value *to = (global SELF_Value *)SELF_address(given, walk->corners[0]);
    if (SELF_BY_ROWS && walk->corners[0].column == 0) state->prefix.carry = SELF_nothing();
    const SELF_Value carry = state->prefix.carry.value;
    const int count = walk->counts[0];
    SELF_Value running = SELF_identity();
    UNROLL_BY_8 for (int k = 0; k < count; k++) {
        const SELF_Value next = SELF_join(running, state->values[0][k]);
        to[k] = SELF_join(carry, SELF_EXCLUSIVE ? running : next);
        running = next;
    }
    SELF_absorb(&state->prefix.carry, running);
#else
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
