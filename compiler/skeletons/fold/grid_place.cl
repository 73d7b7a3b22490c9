/* An extreme's place is that of its point in the whole grid. */
INLINE SELF(Value) SELF(lift)(const Walk *walk, Place at, SELF(Fed) fed) {
    return SELF(placed)((SELF(Lane) *)&fed, ordinal_of(RANK, walk, at));
}
