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

INLINE void SELF(turn)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(Value) value = SELF(settle)(state, walk->extent.column);
    state->total = SELF(nothing)();
    state->steps = 0;
#if SIDE > 1
    local SELF(Exchanged) *values = (local SELF(Exchanged) *)walk->exchange + walk->item;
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
    if (walk->right == 0 && walk->first < walk->end)
        SELF(offer)(given, walk->first, walk->first * walk->across + walk->piece, value);
}
