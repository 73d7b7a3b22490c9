#if SORTING == SELF(NUMBER)
/* Long rows are sorted a digit at a time, from the lowest. Few rows are cut into chunks: one kernel
 * counts each chunk's values of the digit, a second sums those counts along the row, and a third
 * moves the records. A row in one chunk needs only the third. `cut` is the range of digits. */

/* A chunk's counts. Those of the whole row follow its last chunk's. */
INLINE global u32 *SELF(counts_of)(const SELF(Sorter) *sorter, i64 row, i64 chunk) {
    return sorter->counts + (row * (sorter->sizes.w + 1) + chunk) * 256;
}

/* Once the counts are summed. */
INLINE i64 SELF(records_before)(const SELF(Sorter) *sorter, i64 row, i64 chunk) {
    global const FourWords *counts = (global const FourWords *)SELF(counts_of)(sorter, row, chunk);
    uint4 sums = 0;
    UNROLL_BY_8 for (int k = 0; k < 256 / 4; k++) sums += counts[k];
    return sums.x + sums.y + sums.z + sums.w;
}

INLINE SELF(Stretch) SELF(stretch)(const SELF(Sorter) *sorter, i64 unit, int digit) {
    const i64 chunks = sorter->sizes.w, index = chunks > 1 ? unit / chunks : unit,
              chunk = unit - index * chunks;
    const SELF(Row) row = SELF(row)(sorter, index);
    const i64 count = row.count > SHORT_ROW ? row.count : 0,
              share = chunks > 1 ? cover(count, chunks * SORT_TILE) * SORT_TILE : count;
    i64 first = min(chunk * share, count), end = min(first + share, count);
    /* The body has chosen the first digit's chunks; see sort/first_digit.cl. */
    if (SELF(counted) &&digit == 0 && count) {
        first = SELF(records_before)(sorter, index, chunk);
        end = SELF(records_before)(sorter, index, chunk + 1);
    }
    return (SELF(Stretch)){row,
                           first,
                           end,
                           digit,
                           (digit % 2 ? sorter->spare : sorter->records) + row.start,
                           (digit % 2 ? sorter->records : sorter->spare) + row.start};
}

INLINE void SELF(count_digits)(const SELF(Sorter) *sorter, const Walk *walk,
                               local SELF(Digits) *room, long4 cut) {
    const i64 chunks = sorter->sizes.w, unit = walk->group;
    const SELF(Stretch) stretch = SELF(stretch)(sorter, unit, cut.x);
    SELF(count_stretch)(&stretch, walk, room);
    EACH_VALUE (value)
        SELF(counts_of)(sorter, unit / chunks, unit % chunks)[value] = room->totals[value];
}

/* TEAM work-items share each value of a row, and take a part of its chunks each. */
INLINE void SELF(sum_digits)(const SELF(Sorter) *sorter, const Walk *walk, local SELF(Digits) *room,
                             long4 cut) {
    const int part = walk->item / TEAMS;
    i64 k = walk->group * TEAMS + walk->item % TEAMS;
    do {
        global u32 *counts = SELF(counts_of)(sorter, k / 256, 0) + k % 256;
        const int chunks = SELF(row)(sorter, k / 256).count > SHORT_ROW ? sorter->sizes.w : 0,
                  share = cover(chunks, TEAM), first = part * share,
                  end = min(first + share, chunks);
        u32 sum = 0;
        UNROLL_BY_8 for (int chunk = first; chunk < end && TEAM > 1; chunk++) sum +=
            counts[chunk * 256];
        room->totals[walk->item] = sum;
        SYNC();
        sum = 0;
        for (int other = walk->item - TEAMS; other >= 0; other -= TEAMS) sum += room->totals[other];
        SYNC();
        for (int chunk = first; chunk < end; chunk += 8) {
            u32 own[8]; /* so that the loads are in flight together */
            UNROLL for (int step = 0; step < 8; step++) own[step] =
                chunk + step < end ? counts[(chunk + step) * 256] : 0;
            UNROLL for (int step = 0; step < 8; sum += own[step++]) if (chunk + step < end)
                counts[(chunk + step) * 256] = sum;
        }
        if (part == TEAM - 1) counts[sorter->sizes.w * 256] = sum;
        k += walk->groups * TEAMS;
    } while (k < sorter->sizes.x * 256);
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
        /* Only NVIDIA's compiler is trusted with barriers under a condition. */
        if ((!CPU && WARP_LANES == 1) || stretch.first < stretch.end) {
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
