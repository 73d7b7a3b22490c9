/* One row of a window: the words at `centre`, and some on either side. */
INLINE void load_window(u32 *words, global const u8 *centre, int before, int count, int after,
                        int alignment) {
    if (alignment < 4) {
        /* Nothing writes a window's array, and the rim leaves room to read whole words around it.
         */
        const int skipped = (size_t)centre & 3;
        global const u32 *whole = (global const u32 *)(centre - skipped) - before;
        UNROLL for (int i = 0; i < before + count + after; i++) words[i] =
            FUNNEL(whole[i], whole[i + 1], skipped);
    } else if (alignment == 4) {
        load_words(words, centre - 4 * before, before + count + after, alignment);
    } else {
        load_words(words, centre - 4 * before, before, 4);
        load_words(words + before, centre, count, alignment);
        load_words(words + before + count, centre + 4 * count, after, 4);
    }
}
