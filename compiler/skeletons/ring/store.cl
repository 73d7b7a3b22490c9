/* Stores the strip's own part of a ring's newest row in the array VIEW. */
INLINE SELF(Lane) SELF(newest)(SELF(Ring) *ring, Step step, int plane, int k, int lane) {
    return SELF(line)(ring, step.turn, 0, plane * SELF(LANES) + lane)[k];
}

INLINE void SELF(store_run)(global SELF(Lane) *to, SELF(Ring) *ring, const Strip *strip, Step step,
                            int plane) {
    const int lanes = SELF(LANES), count = strip->right - strip->first;
#if CPU
    VECTORIZE for (int k = HALO_LEFT >> SELF(SHIFT); k < count; k++) {
        UNROLL for (int lane = 0; lane < lanes; lane++) {
            to[k * lanes + lane] = SELF(newest)(ring, step, plane, k, lane);
        }
    }
#else
    const bool is_whole = step.is_inside || count >= SELF(COLUMNS);
    u32 words[SELF(OWN_WORDS)];
    EACH_HELD (i, SELF(COLUMNS) *lanes) {
        const SELF(Lane) value = SELF(newest)(ring, step, plane, i / lanes, i % lanes);
        SELF(PACK)(words, i, value);
        if (!is_whole && i < count * lanes) to[i] = value;
    }
    const int alignment = ALIGNED(sizeof words, sizeof *to);
    if (is_whole) store_words((global u8 *)to, words, SELF(OWN_WORDS), alignment, -1);
#endif
}

INLINE void SELF(store)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    const int row = step.row + SELF(LEAD), first = strip->first,
              pitch = RANK > 1 ? SELF(VIEW).pitch[max(SELF(RANK) - 2, 0)] : 0;
    if (row < strip->top || row >= strip->bottom) return;
    if (!CPU && (first < strip->left || first >= strip->right)) return;
    EACH_HELD (plane, SELF(PLANES)) {
        global u8 *start = SELF(plane_start)(given, strip, plane) + (i64)row * pitch;
        SELF(store_run)((global SELF(Lane) *)(start + first * (i64)SELF(SIZE)), ring, strip, step,
                        plane);
    }
}
