/* Whether `count` elements from `first` on lie among `length`. */
INLINE bool is_within(i64 first, int count, i64 length) {
    return first >= 0 && first <= length - count;
}

/* Only its address tells how a segment is aligned. Its lanes have `size` bytes. */
INLINE void load_segment(u32 *words, global const u8 *from, int count, int size) {
    const int widest = min(4 * (count & -count), 16);
    if (((size_t)from & (widest - 1)) == 0) load_words(words, from, count, widest, 0);
    else load_words(words, from, count, min(size, 4), -1);
}
