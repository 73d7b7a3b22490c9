/* One row of a transposed window. Neighbouring work-items are in different rows, so each load costs
 * a cache line: at a word's alignment, it pays to load the wide pieces around the words. The
 * boundary leaves room for them. */
INLINE void load_crossing(u32 *words, global const u8 *centre, int before, int count, int after,
                          int alignment, int skew) {
    if (ALIGNMENT != 4 || count % 4 || count > 16 || before || after) {
        load_window(words, centre, before, count, after, alignment, skew);
        return;
    }
    const int skipped = (size_t)centre / 4 & 3;
    u32 wide[20];
    load_words(wide, centre - 4 * skipped, count + 4, 16, 0);
    UNROLL for (int i = 0; i <= count; i++) wide[i] = skipped & 2 ? wide[i + 2] : wide[i];
    UNROLL for (int i = 0; i < count; i++) words[i] = skipped & 1 ? wide[i + 1] : wide[i];
}
