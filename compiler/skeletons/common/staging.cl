/* A block at an odd address takes several narrow stores. With STAGED, a group first gathers its
 * tile in local memory, and then stores whole words side by side. An array's place there follows
 * `earlier` bytes for each point; its elements have `size` bytes. */
INLINE local Word *staging_of(const Walk *walk, int earlier, int size, int row) {
    const int points = (earlier * ROWS + size * row) * GROUP + size * (walk->item - walk->right);
    return (local Word *)walk->exchange + points * (RUN * RUNS) / 4;
}

INLINE void stage_words(const Walk *walk, Point corner, int earlier, int size, int row,
                        const u32 *words) {
    const int count = RUN * size / 4, block = (u32)(corner.column - walk->tile.column) / RUN;
    local Word *to = staging_of(walk, earlier, size, row) + block * count;
    UNROLL for (int i = 0; i < count; i += count % 2 ? 1 : 2) {
        if (count % 2) to[i] = words[i];
        else *(local TwoWords *)(to + i) = (uint2)(words[i], words[i + 1]);
    }
}

/* One of 32 sharers stores its part of a row, which starts at `to`. As in `store_skewed`, the bytes
 * before the first whole word and after the last are four. */
INLINE void store_staged(const Walk *walk, global u8 *to, int earlier, int size, int row,
                         int sharer) {
    const int first = (int)max(walk->low.column - walk->tile.column, 0L) * size / 4,
              end = (int)min(walk->high.column - walk->tile.column, (i64)walk->side * RUNS * RUN) *
                    size / 4;
    const int skipped = (size_t)to & 3;
    local const Word *words = staging_of(walk, earlier, size, row);
    global Word *whole = (global Word *)(to - skipped);
    UNROLL_BY_8 for (int word = first + 1 + sharer; word < end; word += 32) {
        whole[word] = FUNNEL(words[word - 1], words[word], 4 - skipped);
    }
    const int byte = 4 * (sharer < 4 - skipped ? first : end - 1) + sharer;
    if (sharer < 4 && first < end) to[byte] = ((local const u8 *)words)[byte];
}
