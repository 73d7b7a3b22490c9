/* A value's place in the list is the count of those fed before it. */
typedef struct {
    global SELF_Fed *result;
    i64 room;
    global SELF_Value *totals;
} SELF_Given;

typedef SELF_Fed MAY_ALIAS SELF_Staged;

typedef struct {
    SELF_Prefix prefix;
    SELF_Fed items[RUNS][RUN];
    u32 fed[RUNS][RUN];
} SELF_State;

INLINE void SELF_prepare(const SELF_Given *given, const Walk *walk) {
    const SELF_Fed zero = {0};
    for (i64 k = walk->group * GROUP + walk->item; k < given->room; k += walk->groups * GROUP)
        given->result[k] = zero;
}

INLINE void SELF_start(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SELF_open(&state->prefix, walk, given->totals);
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        EACH_COLUMN (k, RUN) state->fed[slot][k] = 0;
    }
}

INLINE void SELF_feed(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                      SELF_Fed item) {
    if (TOTALS) SELF_count(&state->prefix, walk, at, 1);
    else state->items[at.slot][at.column] = item, state->fed[at.slot][at.column] = 1;
}

/* Items close ranks in local memory, and leave it in one stretch. */
INLINE void SELF_step(const SELF_Given *given, SELF_State *state, const Walk *walk) {
#if !TOTALS
    local SELF_Staged *stretch = (local SELF_Staged *)walk->exchange;
    const i64 first = state->prefix.carry.value;
    SELF_Value runs[RUNS];
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        u32 count = 0;
        VECTORIZE EACH_COLUMN (k, RUN) count += state->fed[slot][k];
        runs[slot] = count;
    }
    SELF_spread(&state->prefix, walk, runs);
    SYNC();
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        int place = runs[slot] - first;
        EACH_COLUMN (k, walk->counts[slot]) {
            if (CPU || state->fed[slot][k])
                stretch[place] = state->items[slot][k]; /* a CPU would mispredict */
            place += state->fed[slot][k];
        }
        VECTORIZE EACH_COLUMN (k, RUN) state->fed[slot][k] = 0;
    }
    SYNC();
    const int count = max(min(state->prefix.carry.value, given->room) - first, 0L);
    VECTORIZE for (int k = walk->item; k < count; k += GROUP) given->result[first + k] = stretch[k];
    SYNC();
#endif
}

INLINE void SELF_finish(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SELF_close(&state->prefix, walk, given->totals);
}
