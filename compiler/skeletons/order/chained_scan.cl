#if LOOKS_BACK
/* A scan in one sweep; see order/look_back.cl. */
typedef struct {
    SELF(Value) values[RUNS][RUN];
} SELF(State);

INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {
    SELF(clear_posts)(given, walk);
}

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        EACH_COLUMN (k, RUN) state->values[slot][k] = SELF(identity)();
    }
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Value) value) {
    state->values[at.slot][at.column] = value;
}

/* Scans the runs of a warp's lanes in place, starting from `carry`. Returns where they end. */
INLINE SELF(Value) SELF(scan_lanes)(const Walk *walk, SELF(Value) *values, SELF(Value) carry) {
    SELF(Value) end = SELF(identity)();
    EACH_COLUMN (k, RUN) {
        const SELF(Value) next = SELF(join)(end, values[k]);
        values[k] = SELF(EXCLUSIVE) ? end : next;
        end = next;
    }
    UNROLL for (int distance = 1; distance < WARP_LANES; distance *= 2) {
        const SELF(Value) other = SELF(shuffle)(end, FROM_BELOW, distance);
        if (LANE_OF(walk) >= distance) end = SELF(join)(other, end);
    }
    end = SELF(join)(carry, end);
    const SELF(Value) before = SELF(shuffle)(end, FROM_BELOW, 1);
    EACH_COLUMN (k, RUN) {
        values[k] = SELF(join)(LANE_OF(walk) ? before : carry, values[k]);
        if (sizeof(SELF(Value)) == 4 && SELF(LANES) == 1) PIN(*(Word *)&values[k]);
    }
    return SELF(shuffle)(end, FROM_LANE, WARP_LANES - 1);
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(Value) own = SELF(identity)(), all, before;
    UNROLL for (int slot = 0; slot < RUNS; slot++) own =
        SELF(scan_lanes)(walk, state->values[slot], own);
    const SELF(Value) warps = SELF(rank_warps)(walk, own, &all);
    SELF(look_back)(given, walk, all);
    if (SELF(await)(walk, &before)) {
        UNROLL for (int slot = 0; slot < RUNS; slot++)
            SELF(put)(SELF(address)(given, walk->corners[slot]), state->values[slot],
                      walk->counts[slot], SELF(join)(before, warps));
    }
    SELF(start)(given, state, walk);
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {}
#endif
