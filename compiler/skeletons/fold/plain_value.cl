typedef SELF(Lane) SELF(Result);

INLINE SELF(Value) SELF(lift)(const Walk *walk, Place at, SELF(Fed) fed) { return fed; }

/* Lane by lane, since Rusticl crashes on copying a struct whose address was cast from bytes. */
INLINE void SELF(write)(global SELF(Result) *result, SELF(Value) value) {
    if (SELF(ACCUMULATES)) {
        SELF(Value) held;
        UNROLL for (int lane = 0; lane < SELF(LANES); lane++)((SELF(Lane) *)&held)[lane] =
            result[lane];
        value = SELF(join)(held, value);
    }
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) result[lane] =
        ((SELF(Lane) *)&value)[lane];
}
