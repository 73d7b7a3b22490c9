/* Cell `key * CELL_STRIDE + channel` counts a key: a bin, or with SELF(BYTES) the sample itself,
 * which is binned only when it is spilled. */
typedef struct {
    View result;
    SELF(Bins) bins;
    i64 length, cells, depth;
    global SELF(Amount) *partials;
    global u32 *arrivals;
} SELF(Given);

INLINE global SELF(Count) *SELF(counts)(const SELF(Given) *given, u32 channel) {
    return (global SELF(Count) *)(given->result.data + channel * given->result.pitch[0]);
}

INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {
    for (i64 bin = walk->group * GROUP + walk->item; bin < given->length;
         bin += walk->groups * GROUP)
        for (u32 channel = 0; channel < SELF(LANES); channel++)
            SELF(counts)(given, channel)[bin] = 0;
}

INLINE void SELF(spill)(const SELF(Given) *given, u32 cell, SELF(Amount) amount) {
    const u32 key = cell / CELL_STRIDE, channel = cell % CELL_STRIDE;
    const int bin = SELF(BYTES) ? SELF(bin)(&given->bins, (SELF(Sample))key) : key;
    if (bin >= 0 && channel < SELF(LANES)) SELF(ADD)(SELF(counts)(given, channel) + bin, amount);
}

/* A small input is done in one kernel, since a launch costs more than its counting. Each group adds
 * its count and one arrival to a word that is zero between launches. The add that completes the
 * arrivals also returns the total, so no group waits, or reads what another wrote. */
INLINE void SELF(submit)(const SELF(Given) *given, const Walk *walk, u32 cell,
                         SELF(Amount) amount) {
    if (!given->arrivals) {
        if (amount) SELF(spill)(given, cell, amount);
        return;
    }
    const u32 key = cell / CELL_STRIDE, channel = cell % CELL_STRIDE, added = amount << 8 | 1;
    const u32 all = atomic_add(given->arrivals + cell, added) + added;
    if ((all & 255) != walk->groups) return;
    atomic_xchg(given->arrivals + cell, 0);
    if (channel < SELF(LANES))
        SELF(counts)(given,
                     channel)[SELF(BYTES) ? SELF(index)(&given->bins, (SELF(Sample))key) : key] =
            all >> 8;
}
