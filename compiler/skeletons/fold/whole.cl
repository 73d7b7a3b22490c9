/* Folds the whole grid into one value: each group offers one partial. */
typedef SELF_Tally SELF_State;

INLINE void SELF_start(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SELF_clear(state);
}

INLINE void SELF_feed(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                      SELF_Fed fed) {
    SELF_add(state, at, SELF_lift(walk, at, fed));
}

INLINE void SELF_step(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SELF_tick(state, walk);
}

INLINE void SELF_finish(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    const SELF_Value value = SELF_across(walk, SELF_settle(state, RUN), 1);
    if (walk->item == 0) SELF_offer(given, 0, walk->group, value);
}
