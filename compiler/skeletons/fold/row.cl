/* Folds along rows that work-items walk from end to end: each piece of a row offers one partial. */
typedef SELF(Tally) SELF(State);

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(clear)(state);
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) fed) {
    SELF(add)(state, at, fed);
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(tick)(state, walk);
}

/* Rows are walked in the grid's order, but the partials of one cell must lie together. */
INLINE i64 SELF(reordered)(const Walk *walk, i64 row) {
    const int order[3] = {SELF(ORDER)};
    if (order[0] == 0 && order[1] == 1) return row;
    const i64 extents[3] = {walk->extent.volume, walk->extent.plane, walk->extent.row},
              plane = row / extents[2], volume = RANK < 4 ? 0 : plane / extents[1],
              at[3] = {volume, plane - volume * extents[1], row - plane * extents[2]};
    return (at[order[0]] * extents[order[1]] + at[order[1]]) * extents[order[2]] + at[order[2]];
}

INLINE void SELF(turn)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(Value) value = SELF(settle)(state, walk->extent.column);
    state->total = SELF(nothing)();
    state->steps = 0;
    local SELF(Exchanged) *values = (local SELF(Exchanged) *)walk->exchange + walk->item;
    /* Shuffles spare barriers to short rows and to fused stages. One stage on long rows has few. */
#if WARP_LANES > 1 && (SIDE <= WARP_LANES || LAST_STAGE > FIRST_STAGE)
    value = SELF(across_warp)(value, SIDE);
#if SIDE > WARP_LANES
    values[0] = value;
    SYNC();
    if (walk->right == 0) {
        UNROLL for (int k = WARP_LANES; k < SIDE; k += WARP_LANES) value =
            SELF(join)(value, values[k]);
    }
    SYNC();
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
    if (walk->right == 0) {
        UNROLL for (int k = 1; k < leaders; k++) value = SELF(join)(value, values[k]);
    }
    SYNC();
#endif
    if (walk->right == 0 && walk->first < walk->end) {
        const i64 row = SELF(reordered)(walk, walk->first);
        SELF(offer)(given, row, row * walk->across + walk->piece, value);
    }
}
