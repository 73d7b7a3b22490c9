/* Folds along rows that work-items walk from end to end: each piece of a row offers one partial. */
typedef SELF_Tally SELF_State;

INLINE void SELF_start(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SELF_clear(state);
}

INLINE void SELF_feed(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                      SELF_Fed fed) {
    SELF_add(state, at, fed);
}

INLINE void SELF_step(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SELF_tick(state, walk);
}

INLINE void SELF_turn(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SELF_Value value = SELF_settle(state, walk->extent.column);
    state->total = SELF_nothing();
    state->steps = 0;
#if SIDE > 1
    local SELF_Exchanged *values = (local SELF_Exchanged *)walk->exchange + walk->item;
    const int leaders = SIDE > 8 ? 8 : 1;
    values[0] = value;
    SYNC();
    if (walk->right < leaders) {
        UNROLL for (int k = leaders; k < SIDE; k += leaders) value = SELF_join(value, values[k]);
        values[0] = value;
    }
    SYNC();
    if (walk->right == 0) {
        UNROLL for (int k = 1; k < leaders; k++) value = SELF_join(value, values[k]);
    }
    SYNC();
#endif
    if (walk->right == 0 && walk->first < walk->end)
        SELF_offer(given, walk->first, walk->first * walk->across + walk->piece, value);
}
