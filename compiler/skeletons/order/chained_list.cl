#if LOOKS_BACK
/* A list in one sweep; see order/look_back.cl. */
typedef struct {
    SELF(Fed) items[RUNS][RUN];
    u32 fed[RUNS]; /* a bit for each column */
#if SELF(SORTS)
    SELF(Counting) counting; /* for one batch, and so for one chunk */
#endif
} SELF(State);

INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {
    SELF(clear_result)(given, walk);
    SELF(clear_posts)(given, walk);
}

/* Clearing the items too shows the compiler that none outlives its batch. */
INLINE void SELF(clear_items)(SELF(State) *state) {
    SELF(Fed) zero;
    UNROLL for (int k = 0; k < sizeof zero; k++)((u8 *)&zero)[k] = 0;
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        state->fed[slot] = 0;
        EACH_COLUMN (k, RUN) state->items[slot][k] = zero;
    }
}

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk,
                        local SELF(Shared) *shared) {
    SELF(clear_items)(state);
#if SELF(SORTS)
    SELF(start_counting)(&given->counter, &state->counting, walk, shared);
#endif
}

/* The counts of a batch wait for the barrier that ends it. */
INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
#if SELF(SORTS)
    SELF(spill_counting)(&given->counter, &state->counting, walk, 1);
#endif
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) item) {
    state->items[at.slot][at.column] = item;
    state->fed[at.slot] |= 1 << at.column;
}

/* A warp's items close ranks in its stretch of local memory. Returns how many there are. The counts
 * of two slots share a word. */
INLINE u32 SELF(close_ranks)(const SELF(State) *state, const Walk *walk,
                             local SELF(Staged) *stretch) {
    u32 count = 0;
    UNROLL for (int pair = 0; pair < RUNS; pair += 2) {
        u32 fed = state->fed[pair] | (pair + 1 < RUNS ? state->fed[pair + 1] << 16 : 0);
        PIN(fed);
        if (!lanes_where(fed)) continue;
        const u32 own = popcount(fed & 0xffff) | popcount(fed >> 16) << 16;
        u32 end = own;
        UNROLL for (int distance = 1; distance < WARP_LANES; distance *= 2) {
            const u32 other = shuffle_word(end, FROM_BELOW, distance);
            if (LANE_OF(walk) >= distance) end += other;
        }
        const u32 all = shuffle_word(end, FROM_LANE, WARP_LANES - 1);
        UNROLL for (int part = 0; part < 2 && pair + part < RUNS; part++) {
            u32 place = count + ((end - own) >> 16 * part & 0xffff);
            EACH_COLUMN (k, RUN) {
                if (fed >> (16 * part + k) & 1) stretch[place++] = state->items[pair + part][k];
            }
            count += all >> 16 * part & 0xffff;
        }
    }
    return count;
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    local SELF(Staged) *stretch = (local SELF(Staged) *)(SELF(warp_totals)(walk) + WARPS) +
                                  WARP_OF(walk) * WARP_LANES * RUNS * RUN;
    SELF(finish)(given, state, walk);
    const i64 own = SELF(close_ranks)(state, walk, stretch);
    SELF(Value) all, before;
    const i64 warps = SELF(rank_warps)(walk, own, &all);
    SELF(look_back)(given, walk, all);
    const bool stores = SELF(await)(walk, &before);
    const i64 first = before + warps;
    const int count = stores ? clamp(given->room - first, 0L, own) : 0;
    /* Lanes start where the result's cache lines do. */
    for (int k = LANE_OF(walk) - (int)(first & (WARP_LANES - 1)); k < count; k += WARP_LANES)
        if (k >= 0) given->result[first + k] = stretch[k];
#if SELF(SORTS)
    if (stores && walk->item == 0 && walk->first + GROUP * RUNS >= walk->end)
        given->ends[0] = before + all;
#if SELF(counted)
    state->counting.chunks[0] = walk->first * RUN * state->counting.scale >> 40;
    for (int k = LANE_OF(walk); k < count; k += WARP_LANES)
        SELF(count_record)(state->counting.counts, stretch[k]);
#endif
#endif
    SELF(clear_items)(state);
}
#endif
