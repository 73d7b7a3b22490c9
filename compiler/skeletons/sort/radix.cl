#if SORTING == SELF(NUMBER)
/* Long rows are sorted a digit at a time, from the lowest. Few rows are cut into chunks: one kernel
 * counts each chunk's values of the digit, a second sums those counts along the row, and a third
 * moves the records. A row in one chunk needs only the third. `cut` is the range of digits. */
INLINE SELF(Stretch) SELF(stretch)(const SELF(Sorter) *sorter, i64 unit, int digit) {
    const i64 chunks = sorter->sizes.w;
    const SELF(Row) row = SELF(row)(sorter, chunks > 1 ? unit / chunks : unit);
    const i64 count = row.count > SHORT_ROW ? row.count : 0,
              share = chunks > 1 ? cover(count, chunks * SORT_TILE) * SORT_TILE : count,
              first = chunks > 1 ? min(unit % chunks * share, count) : 0;
    return (SELF(Stretch)){row,
                           first,
                           min(first + share, count),
                           digit,
                           (digit % 2 ? sorter->spare : sorter->records) + row.start,
                           (digit % 2 ? sorter->records : sorter->spare) + row.start};
}

/* A chunk's counts. Those of the whole row follow its last chunk's. */
INLINE global u32 *SELF(counts_of)(const SELF(Sorter) *sorter, i64 row, i64 chunk) {
    return sorter->counts + (row * (sorter->sizes.w + 1) + chunk) * 256;
}

INLINE void SELF(count_digits)(const SELF(Sorter) *sorter, const Walk *walk,
                               local SELF(Digits) *room, long4 cut) {
    const i64 chunks = sorter->sizes.w, unit = walk->group;
    const SELF(Stretch) stretch = SELF(stretch)(sorter, unit, cut.x);
    SELF(count_stretch)(&stretch, walk, room);
    EACH_VALUE (value)
        SELF(counts_of)(sorter, unit / chunks, unit % chunks)[value] = room->totals[value];
}

INLINE void SELF(sum_digits)(const SELF(Sorter) *sorter, const Walk *walk, local SELF(Digits) *room,
                             long4 cut) {
    enum { AT_A_TIME = 16 }; /* loads that are in flight together */
    for (i64 k = walk->group * GROUP + walk->item; k < sorter->sizes.x * 256;
         k += walk->groups * GROUP) {
        global u32 *counts = SELF(counts_of)(sorter, k / 256, 0) + k % 256;
        const int chunks = SELF(row)(sorter, k / 256).count > SHORT_ROW ? sorter->sizes.w : 0;
        u32 sum = 0, own[AT_A_TIME];
        for (int first = 0; first < chunks; first += AT_A_TIME) {
            UNROLL for (int step = 0; step < AT_A_TIME; step++) own[step] =
                first + step < chunks ? counts[(first + step) * 256] : 0;
            UNROLL for (int step = 0; step < AT_A_TIME;
                        sum += own[step++]) if (first + step < chunks)
                counts[(first + step) * 256] = sum;
        }
        counts[sorter->sizes.w * 256] = sum;
    }
}

INLINE void SELF(scatter_digits)(const SELF(Sorter) *sorter, const Walk *walk,
                                 local SELF(Digits) *room, long4 cut) {
    const i64 chunks = sorter->sizes.w;
    i64 unit = walk->group;
    int digit = cut.x;
    do {
        const SELF(Stretch) stretch = SELF(stretch)(sorter, unit, digit),
                            uncounted = {stretch.row, stretch.first, chunks > 1 ? 0 : stretch.end,
                                         digit, stretch.from};
        if (!CPU || stretch.first < stretch.end) {
            SELF(count_stretch)(&uncounted, walk, room);
            EACH_VALUE (value) {
                room->places[value] =
                    chunks > 1 ? SELF(counts_of)(sorter, unit / chunks, unit % chunks)[value] : 0;
                if (chunks > 1)
                    room->totals[value] = SELF(counts_of)(sorter, unit / chunks, chunks)[value];
            }
            SELF(add_lower_totals)(walk, room);
            SELF(scatter_stretch)(sorter, &stretch, walk, room);
        }
#if GROUP > 1
        barrier(CLK_GLOBAL_MEM_FENCE);
#endif
        if (++digit == cut.y) digit = cut.x, unit += walk->groups;
    } while (unit < sorter->sizes.x * chunks);
}
#endif
