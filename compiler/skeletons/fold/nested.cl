/* A feed under a condition or in a loop. A CPU's masked stores are slow, so it joins a point's
 * values in a variable, and feeds that once. */
INLINE void SELF(feed_nested)(const SELF(Given) *given, SELF(State) *state, const Walk *walk,
                              Place at, SELF(Value) *joined, SELF(Fed) fed) {
    if (CPU) *joined = SELF(join)(*joined, fed);
    else SELF(feed)(given, state, walk, at, fed);
}
