/* A feed under a condition or in a loop. A CPU's masked stores are slow, so it joins a point's
 * values in a variable, and feeds that once. */
INLINE void SELF_feed_nested(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                             SELF_Value *joined, SELF_Fed fed) {
    if (CPU) *joined = SELF_join(*joined, fed);
    else SELF_feed(given, state, walk, at, fed);
}
