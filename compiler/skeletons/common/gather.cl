/* A CPU's vectors gather words and nothing smaller, and do so fastest at offsets of 32 bits. With
 * WORD_GATHERS, every gathered array of small elements has a word in each row, and ends within
 * 2^31 bytes of its start. */
#if WORD_GATHERS && defined(__ENDIAN_LITTLE__)
#define GATHERS_WORDS 1
typedef u32 MAY_ALIAS __attribute__((aligned(1))) LooseWord;

/* Where the word starts that has byte `place` of a row, or else lies nearest to it. */
INLINE int start_of_words(int place, int bytes) {
    const int start = place < bytes - 4 ? place : bytes - 4;
    return start > 0 ? start : 0;
}

INLINE u32 word_at(const View *view, int offset) {
    global const u8 *from = view->data + offset;
    return VECTORIZES ? *(global const LooseWord *)from
                      : from[0] | from[1] << 8 | from[2] << 16 | (u32)from[3] << 24;
}
#endif
