/* Folds along rows that work-items walk from end to end: each piece of a row offers one partial. */
typedef struct {
    SELF(Tally) tally;
    SELF(Value) result; /* of the row, for the stages after this one */
} SELF(State);

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(clear)(&state->tally);
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) fed) {
    SELF(add)(&state->tally, at, fed);
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(tick)(&state->tally, walk);
}

/* Rows are walked in the grid's order, but the partials of one cell must lie together. */
INLINE i64 SELF(reordered)(const Walk *walk) {
    const int order[3] = {SELF(ORDER)};
    if (order[0] == 0 && order[1] == 1) return walk->first;
    const i64 extents[3] = {walk->extent.volume, walk->extent.plane, walk->extent.row},
              at[3] = {walk->tile.volume, walk->tile.plane, walk->tile.row};
    return (at[order[0]] * extents[order[1]] + at[order[1]]) * extents[order[2]] + at[order[2]];
}

/* Only the row's first work-item needs the value, unless a later stage reads it. */
INLINE SELF(Value) SELF(join_sharers)(const Walk *walk, local SELF(Exchanged) *values,
                                      SELF(Value) value, int spacing, int end) {
    if (walk->right == 0 || LAST_STAGE > FIRST_STAGE) {
        value = values[0];
        UNROLL for (int k = spacing; k < end; k += spacing) value = SELF(join)(value, values[k]);
    }
    return value;
}

INLINE void SELF(turn)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(Value) value = SELF(settle)(&state->tally, walk->extent.column);
    state->tally.total = SELF(nothing)();
    state->tally.steps = 0;
    local SELF(Exchanged) *values = (local SELF(Exchanged) *)walk->exchange + walk->item;
    /* Shuffles spare barriers to short rows and to fused stages. One stage on long rows has few. */
#if WARP_LANES > 1 && (SIDE <= WARP_LANES || LAST_STAGE > FIRST_STAGE)
    value = SELF(across_warp)(value, SIDE);
#if SIDE > WARP_LANES
    values[0] = value;
    SYNC();
    value = SELF(join_sharers)(walk, values - walk->right, value, WARP_LANES, SIDE);
    SYNC();
#elif SIDE > 1 && LAST_STAGE > FIRST_STAGE
    value = SELF(shuffle)(value, FROM_LANE, LANE_OF(walk) - walk->right); /* all agree to the bit */
#endif
#elif SIDE > 1
    const int leaders = SIDE > 8 ? 8 : 1;
    values[0] = value;
    SYNC();
    if (walk->right < leaders) {
        UNROLL for (int k = leaders; k < SIDE; k += leaders) value = SELF(join)(value, values[k]);
        values[0] = value;
    }
    SYNC();
    value = SELF(join_sharers)(walk, values - walk->right, value, 1, leaders);
    SYNC();
#endif
    state->result = value;
    if (walk->right == 0 && walk->first < walk->end) {
        const i64 row = SELF(reordered)(walk);
        SELF(offer)(given, row, row * walk->across + walk->piece, value);
    }
}
