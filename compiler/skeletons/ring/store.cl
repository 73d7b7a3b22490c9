/* Stores the strip's own part of a ring's newest row in the array VIEW. */
INLINE void SELF(store)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    const int row = step.row + SELF(LEAD), first = strip->first;
    if (row < strip->top || row >= strip->bottom ||
        (!CPU && (first < strip->left || first >= strip->right)))
        return;
    EACH_HELD(plane, SELF(PLANES)) {
        global SELF(Lane) *to =
            (global SELF(Lane) *)(SELF(plane_start)(given, strip, plane) +
                                  row * (i64)(int)SELF(VIEW).pitch[SELF(RANK) - 2]) +
            first * (i64)SELF(LANES);
#if CPU
        VECTORIZE for (int k = HALO_LEFT; k < strip->right - first; k++) {
#else
        if (step.is_inside || first + RUN <= strip->right) {
            u32 words[SELF(OWN_WORDS)];
            EACH_HELD(i, RUN * SELF(LANES))
            SELF(PACK)(
                words, i,
                SELF(line)(ring, 0, 0, plane * SELF(LANES) + i % SELF(LANES))[i / SELF(LANES)]);
            store_words((global u8 *)to, words, SELF(OWN_WORDS),
                        ALIGNED(4 * SELF(OWN_WORDS), sizeof *to), -1);
            continue;
        }
        EACH_COLUMN (k, strip->right - first) {
#endif
            UNROLL for (int lane = 0; lane < SELF(LANES); lane++) to[k * SELF(LANES) + lane] =
                SELF(line)(ring, step.turn, 0, plane * SELF(LANES) + lane)[k];
        }
    }
}
