/* Cell `key * SELF_STRIDE + channel` counts a key: a bin, or with SELF_BYTES the sample itself,
 * which is binned only when it is spilled. A GPU pads three channels of bytes to four. */
#define SELF_STRIDE (SELF_BYTES && SELF_LANES == 3 && !CPU ? 4 : SELF_LANES)

typedef struct {
    View result;
    SELF_Bins bins;
    i64 bin_count, cells, depth;
    global SELF_Amount *partials;
    global u32 *arrivals;
} SELF_Given;

INLINE global SELF_Count *SELF_counts(const SELF_Given *given, u32 channel) {
    return (global SELF_Count *)(given->result.data + channel * given->result.pitch[0]);
}

INLINE void SELF_prepare(const SELF_Given *given, const Walk *walk) {
    for (i64 bin = walk->group * GROUP + walk->item; bin < given->bin_count;
         bin += walk->groups * GROUP)
        for (u32 channel = 0; channel < SELF_LANES; channel++) SELF_counts(given, channel)[bin] = 0;
}

INLINE void SELF_spill(const SELF_Given *given, u32 cell, SELF_Amount amount) {
    const u32 key = cell / SELF_STRIDE, channel = cell % SELF_STRIDE;
    const int bin = SELF_BYTES ? SELF_bin(&given->bins, (SELF_Sample)key) : key;
    if (bin >= 0 && channel < SELF_LANES) SELF_ADD(SELF_counts(given, channel) + bin, amount);
}

/* A small input is done in one kernel, since a launch costs more than its counting. Each group adds
 * its count and one arrival to a word that is zero between launches. The add that completes the
 * arrivals also returns the total, so no group waits, or reads what another wrote. */
INLINE void SELF_submit(const SELF_Given *given, const Walk *walk, u32 cell, SELF_Amount amount) {
    if (!given->arrivals) {
        if (amount) SELF_spill(given, cell, amount);
        return;
    }
    const u32 key = cell / SELF_STRIDE, channel = cell % SELF_STRIDE, added = amount << 8 | 1;
    const u32 all = atomic_add(given->arrivals + cell, added) + added;
    if ((all & 255) != walk->groups) return;
    atomic_xchg(given->arrivals + cell, 0);
    if (channel < SELF_LANES)
        SELF_counts(given, channel)[SELF_BYTES ? SELF_index(&given->bins, (SELF_Sample)key) : key] =
            all >> 8;
}
