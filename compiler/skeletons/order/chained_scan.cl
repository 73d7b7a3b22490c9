#if LOOKS_BACK
/* A scan in one sweep; see order/look_back.cl. */
typedef struct {
    SELF(Run) runs[RUNS];
} SELF(State);

INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {
    SELF(clear_posts)(given, walk);
}

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        EACH_COLUMN (k, RUN) SELF(hold)(&state->runs[slot], k, SELF(identity)());
    }
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) fed) {
    SELF(hold)(&state->runs[at.slot], at.column, fed);
}

#if SELF(KEYED) &&WARP_LANES > 1
INLINE SELF(Key) SELF(shuffle_key)(SELF(Key) key, int way, int by) {
    union {
        u32 words[2];
        SELF(Key) key;
    } own = {{0, 0}};
    own.key = key;
    UNROLL for (int k = 0; 4 * k < sizeof key; k++) own.words[k] =
        shuffle_word(own.words[k], way, by);
    return own.key;
}

/* A vote finds the changes of key, so that only the elements need to be joined. Lanes with no
 * points come last of all, and what they get is never used. */
INLINE SELF(Value) SELF(scan_warp)(const Walk *walk, SELF(Value) own) {
    const int lane = LANE_OF(walk);
    const bool differs = SELF(shuffle_key)(own.last, FROM_BELOW, 1) != own.first;
    const u32 changes = lanes_where(own.kind != ONE_KEY || (lane && differs)) & ((2u << lane) - 1);
    const int reach = lane - (31 - clz(changes | 1));
    UNROLL for (int distance = 1; distance < WARP_LANES; distance *= 2) {
        const SELF(Element) other = PLAIN(shuffle)(own.element, FROM_BELOW, distance);
        if (distance <= reach) own.element = PLAIN(join)(other, own.element);
    }
    return (SELF(Value)){own.element, SELF(shuffle_key)(own.first, FROM_LANE, 0), own.last,
                         changes ? MANY_KEYS : ONE_KEY};
}
#else
INLINE SELF(Value) SELF(scan_warp)(const Walk *walk, SELF(Value) own) {
    UNROLL for (int distance = 1; distance < WARP_LANES; distance *= 2) {
        const SELF(Value) other = SELF(shuffle)(own, FROM_BELOW, distance);
        if (LANE_OF(walk) >= distance) own = SELF(join)(other, own);
    }
    return own;
}
#endif

/* Scans the runs of a warp's lanes in place, starting from `carry`. Returns where they end. */
INLINE SELF(Value)
    SELF(scan_lanes)(const Walk *walk, SELF(Run) *run, int count, SELF(Value) carry) {
    SELF(Value) end = SELF(scan_warp)(walk, SELF(scan_run)(run, count));
    end = SELF(join)(carry, end);
    const SELF(Value) before = SELF(shuffle)(end, FROM_BELOW, 1);
    SELF(precede)(run, RUN, LANE_OF(walk) ? before : carry);
    EACH_COLUMN (k, sizeof(SELF(Element)) == 4 && SELF(LANES) == 1 ? RUN : 0)
        PIN(*(Word *)&run->values[k]);
    return SELF(shuffle)(end, FROM_LANE, WARP_LANES - 1);
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(Value) own = SELF(identity)(), all, before;
    UNROLL for (int slot = 0; slot < RUNS; slot++) own =
        SELF(scan_lanes)(walk, &state->runs[slot], walk->counts[slot], own);
    const SELF(Value) warps = SELF(rank_warps)(walk, own, &all);
    SELF(look_back)(given, walk, all);
    if (SELF(await)(walk, &before)) {
        UNROLL for (int slot = 0; slot < RUNS; slot++) {
            SELF(precede)(&state->runs[slot], RUN, SELF(join)(before, warps));
            SELF(put)(SELF(address)(given, walk, walk->corners[slot]), state->runs[slot].values,
                      walk->counts[slot]);
        }
    }
    SELF(start)(given, state, walk);
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {}
#endif
