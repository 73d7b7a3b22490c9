/* A value's place in the list is the count of those fed before it. */
typedef struct {
    global SELF(Fed) *result;
    i64 room;
#if SELF(SORTS)
    global i64 *ends; /* of the rows that are then sorted */
    SELF(Counter) counter;
#endif
    global SELF(Value) *totals;
    global u32 *queue; /* see order/look_back.cl */
} SELF(Given);

typedef SELF(Fed) MAY_ALIAS SELF(Staged);
#if !SELF(SORTS)
typedef int SELF(Shared); /* empty */
#endif

INLINE void SELF(clear_result)(const SELF(Given) *given, const Walk *walk) {
    const SELF(Fed) zero = {0};
    for (i64 k = walk->group * GROUP + walk->item; SELF(CLEARS) &&k < given->room;
         k += walk->groups * GROUP)
        given->result[k] = zero;
#if SELF(SORTS)
    SELF(clear_counter)(&given->counter, walk);
#endif
}

#if !LOOKS_BACK
typedef struct {
    SELF(Prefix) prefix;
    SELF(Fed) items[RUNS][RUN];
    u32 fed[RUNS][RUN];
#if SELF(SORTS)
    SELF(Counting) counting;
#endif
} SELF(State);

INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {
    SELF(clear_result)(given, walk);
}

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk,
                        local SELF(Shared) *shared) {
#if SELF(SORTS) &&!TOTALS
    SELF(start_counting)(&given->counter, &state->counting, walk, shared);
#endif
    SELF(open)(&state->prefix, walk, given->totals);
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        EACH_COLUMN (k, RUN) state->fed[slot][k] = 0;
    }
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) item) {
    if (TOTALS) SELF(count)(&state->prefix, walk, at, 1);
    else state->items[at.slot][at.column] = item, state->fed[at.slot][at.column] = 1;
#if SELF(SORTS) &&SELF(counted) &&!CPU && !TOTALS
    SELF(count_record)(SELF(counts_at)(&state->counting, walk, at.corner), item);
#endif
}

/* Items close ranks in local memory, and leave it in one stretch. */
INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
#if !TOTALS
    local SELF(Staged) *stretch = (local SELF(Staged) *)walk->exchange;
    const i64 first = state->prefix.carry.value;
    SELF(Value) runs[RUNS];
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        u32 count = 0;
        VECTORIZE EACH_COLUMN (k, RUN) count += state->fed[slot][k];
        runs[slot] = count;
    }
    const bool is_empty = CPU && !runs[0];
    SELF(spread)(&state->prefix, walk, runs);
    SYNC();
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        int place = runs[slot] - first;
        EACH_COLUMN (k, is_empty ? 0 : walk->counts[slot]) {
            if (CPU || state->fed[slot][k])
                stretch[place] = state->items[slot][k]; /* a CPU would mispredict */
            place += state->fed[slot][k];
        }
        VECTORIZE EACH_COLUMN (k, RUN) state->fed[slot][k] = 0;
#if SELF(SORTS)
        const Place past = {walk->corners[slot], 0, walk->counts[slot]};
        if (past.column && past.corner.column + past.column == walk->extent.column &&
            ordinal_of(RANK, walk, past) % given->counter.sizes.y == 0)
            given->ends[ordinal_of(RANK, walk, past) / given->counter.sizes.y - 1] = first + place;
#endif
    }
    SYNC();
    const int count = max(min(state->prefix.carry.value, given->room) - first, 0L);
    VECTORIZE for (int k = walk->item; k < count; k += GROUP) given->result[first + k] = stretch[k];
#if SELF(SORTS)
    SELF(count_run)(&state->counting, walk, given->result + first, count);
#endif
    SYNC();
#endif
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(close)(&state->prefix, walk, given->totals);
#if SELF(SORTS) &&!TOTALS
    SELF(spill_counting)(&given->counter, &state->counting, walk, 2);
#endif
}
#endif
