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

INLINE void SELF_feed(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at, SELF_Value value) {
    if (TOTALS) SELF_count(&state->prefix, walk, at, value);
    else state->values[at.slot][at.column] = value;
}

INLINE void SELF_put(const SELF_Given *given, Point at, const SELF_Value *values, int count, SELF_Value offset) {
    const i64 *pitch = given->result.pitch, outer[3] = {at.volume, at.plane, at.row};
    global u8 *to = given->result.data + at.column * sizeof(SELF_Value);
    UNROLL for (int axis = 0; axis < RANK - 1; axis++) to += outer[4 - RANK + axis] * pitch[axis];
#if !CPU
    if (count == RUN && RUN * sizeof(SELF_Value) % 4 == 0) {
        u32 words[RUN * sizeof(SELF_Value) / 4 + 1];
        EACH_COLUMN(k, RUN) SELF_pack(words, k, SELF_join(offset, values[k]));
        store_words(to, words, RUN * sizeof(SELF_Value) / 4, ALIGNED(RUN * sizeof(SELF_Value), sizeof(SELF_Lane)));
        return;
    }
#endif
    VECTORIZE EACH_COLUMN(k, count) ((global SELF_Value *)to)[k] = SELF_join(offset, values[k]);
}

INLINE void SELF_step(const SELF_Given *given, SELF_State *state, const Walk *walk) {
#if TOTALS
    SELF_tick(&state->prefix.tally, walk);
#else
    SELF_Value runs[RUNS];
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        SELF_Value running = SELF_identity();
        EACH_COLUMN(k, walk->counts[slot]) {
            const SELF_Value next = SELF_join(running, state->values[slot][k]);
            state->values[slot][k] = SELF_EXCLUSIVE ? running : next;
            running = next;
        }
        runs[slot] = running;
    }
    SELF_spread(&state->prefix, walk, runs);
    UNROLL for (int slot = 0; slot < RUNS; slot++)
        SELF_put(given, walk->corners[slot], state->values[slot], walk->counts[slot], runs[slot]);
    SYNC();
#endif
}

INLINE void SELF_finish(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SELF_close(&state->prefix, walk, given->totals);
}
