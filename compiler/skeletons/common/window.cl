/* One row of a window: the words at `centre`, and some on either side. */
INLINE void load_window(u32 *words, global const u8 *centre, int before, int count, int after,
                        int alignment) {
    if (alignment <= 4) {
        load_words(words, centre - 4 * before, before + count + after, alignment);
    } else {
        load_words(words, centre - 4 * before, before, 4);
        load_words(words + before, centre, count, alignment);
        load_words(words + before + count, centre + 4 * count, after, 4);
    }
}
