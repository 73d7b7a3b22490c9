/* Asks a CPU's cache for some columns of the rows of VIEW that step `row` loads or stores. */
INLINE void SELF(prefetch)(const Given *given, const Strip *strip, int row, int column, int count) {
    const i64 pitch = SELF(VIEW).pitch[max(SELF(RANK) - 2, 0)];
    UNROLL for (int phase = 0; phase < SELF(RATE); phase++) EACH_HELD (plane, SELF(PLANES)) {
        PREFETCH(SELF(plane_start)(given, strip, plane) +
                     (row * SELF(RATE) + phase + SELF(LEAD))*pitch +
                     (column >> SELF(SHIFT))*(i64)SELF(SIZE),
                 (count >> SELF(SHIFT))*SELF(SIZE));
    }
}
