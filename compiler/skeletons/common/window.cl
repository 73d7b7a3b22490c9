/* One row of a window: the words at `centre`, and some on either side. */
INLINE void load_window(u32 *words, global const u8 *centre, int before, int count, int after,
                        int alignment, int skew) {
    if (alignment < 4 && skew != 0) {
        /* Nothing writes a window's array, and the boundary leaves room for whole words around it.
         */
        const int skipped = SKIPPED(centre, skew);
        global const Word *whole = (global const Word *)(centre - skipped) - before;
        UNROLL for (int i = 0; i < before + count + after; i++) words[i] =
            FUNNEL(whole[i], whole[i + 1], skipped);
    } else {
        load_words(words, centre - 4 * before, before, min(alignment, 4 * (before & -before)), 0);
        load_words(words + before, centre, count, alignment, 0);
        load_words(words + before + count, centre + 4 * count, after,
                   min(alignment, 4 * (after & -after)), 0);
    }
}

/* These put the bytes that were packed into `halo` just after a run's last word, and just before
 * its first. */
INLINE void attach_right(u32 *end, const u32 *halo, int bytes) {
    UNROLL for (int i = 0; i < WORDS(bytes); i++) end[i] = halo[i];
}

INLINE void attach_left(u32 *start, const u32 *halo, int bytes) {
    UNROLL for (int i = 0; i < WORDS(bytes); i++) start[i - WORDS(bytes)] =
        bytes % 4 ? FUNNEL(i ? halo[i - 1] : 0, halo[i], bytes % 4) : halo[i];
}
