typedef SELF_Lane SELF_Result;

INLINE SELF_Value SELF_lift(const Walk *walk, Place at, SELF_Fed fed) { return fed; }

/* Lane by lane, since Rusticl crashes on copying a struct whose address was cast from bytes. */
INLINE void SELF_write(global SELF_Result *result, SELF_Value value) {
    if (SELF_ACCUMULATES) {
        SELF_Value held;
        UNROLL for (int lane = 0; lane < SELF_LANES; lane++)((SELF_Lane *)&held)[lane] =
            result[lane];
        value = SELF_join(held, value);
    }
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++) result[lane] = ((SELF_Lane *)&value)[lane];
}
