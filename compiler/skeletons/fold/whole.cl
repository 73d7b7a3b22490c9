/* Folds the whole grid into one value: each group offers one partial. */
typedef SELF(Tally) SELF(State);

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(clear)(state);
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) fed) {
    SELF(add)(state, at, SELF(lift)(walk, at, fed));
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(tick)(state, walk);
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    const SELF(Value) value = SELF(across)(walk, SELF(settle)(state, RUN), 1);
    if (walk->item == 0) SELF(offer)(given, 0, walk->group, value);
}
