#if SORTING == SELF(NUMBER)
/* A row of up to SHORT_ROW records is sorted where it fits, by finding each one's rank. */
typedef struct {
    SELF(Order) orders[2][SHORT_ROW];
    u16 sources[2][SHORT_ROW];
} SELF(Ranks);

#if CPU
/* Ranks 16 records side by side. Equal ones keep their order. */
INLINE void SELF(rank_block)(local const SELF(Order) *orders, int count, int first, int *ranks) {
    SELF(Order) own[16];
    UNROLL for (int k = 0; k < 16; k++) own[k] = orders[first + k], ranks[k] = 0;
    ONE_BY_ONE for (int other = 0; other < count; other++) {
        const SELF(Order) order = orders[other];
        UNROLL for (int k = 0; k < 16; k++) ranks[k] +=
            (order < own[k]) | ((order == own[k]) & (other - first < k));
    }
}

INLINE void SELF(sort_short_rows)(const SELF(Sorter) *sorter, const Walk *walk,
                                  local SELF(Ranks) *room, long4 cut) {
    const i64 share = cover(sorter->sizes.x, walk->groups);
    for (i64 index = walk->group * share; index < min((walk->group + 1) * share, sorter->sizes.x);
         index++) {
        const SELF(Row) row = SELF(row)(sorter, index);
        global const SELF(Fed) *records = sorter->records + row.start;
        const int count = row.count <= SHORT_ROW ? row.count : 0;
        VECTORIZE for (int k = 0; k < count; k++) room->orders[0][k] = SELF(order)(records[k]);
        for (int first = 0, ranks[16]; first < count; first += 16) {
            SELF(rank_block)(room->orders[0], count, first, ranks);
            ONE_BY_ONE for (int k = 0; k < min(count - first, 16); k++)
                SELF(deliver)(sorter, row, ranks[k], records[first + k]);
        }
    }
    SELF(pad)(sorter, walk);
}
#else
/* Among `count` orders. Equal ones keep their order. */
INLINE int SELF(rank_among)(local const SELF(Order) *orders, int count, int own) {
    const SELF(Order) order = orders[own];
    int rank = 0;
    for (int k = 0; k < count; k++) rank += k < own ? orders[k] <= order : orders[k] < order;
    return rank;
}

/* Where an order goes as its sorted block of `width` merges with the one beside it. */
INLINE int SELF(rank_in_pair)(local const SELF(Order) *orders, int width, int own) {
    const SELF(Order) order = orders[own];
    const bool is_later = own & width;
    local const SELF(Order) *others = orders + ((own & -width) ^ width);
    int rank = 0;
    for (int step = width / 2; step; step /= 2) {
        const SELF(Order) other = others[rank + step - 1];
        if (is_later ? other <= order : other < order) rank += step;
    }
    rank += is_later ? others[rank] <= order : others[rank] < order;
    return (own & -2 * width) + (own & (width - 1)) + rank;
}

/* The row that has place `k` of a batch. It has no records if it is long, or past the last. */
INLINE SELF(Row) SELF(short_row)(const SELF(Sorter) *sorter, i64 first, int bits, int k) {
    const i64 index = first + (k >> bits);
    const SELF(Row) row = SELF(row)(sorter, min(index, sorter->sizes.x - 1));
    return (SELF(Row)){row.start, index < sorter->sizes.x && row.count <= SHORT_ROW ? row.count : 0,
                       row.result};
}

/* A group takes a batch of rows, each padded to a power of two. Blocks of 16 are ranked by
 * counting, and then merged in pairs. */
INLINE void SELF(sort_short_rows)(const SELF(Sorter) *sorter, const Walk *walk,
                                  local SELF(Ranks) *room, long4 cut) {
    const int bits = 32 - clz((u32)clamp(sorter->sizes.y, 1L, (i64)SHORT_ROW) - 1),
              together = SHORT_ROW >> bits;
    i64 first = walk->group * together;
    do {
        const u32 only = SELF(short_row)(sorter, first, bits, 0).count;
        const int length = together > 1 ? 1 << bits : 1 << (32 - clz(max(only, 1u) - 1)),
                  used = together * length, block = min(length, 16), mask = (1 << bits) - 1;
        int bank = 1;
        for (int k = walk->item; k < used; k += GROUP) {
            const SELF(Row) row = SELF(short_row)(sorter, first, bits, k);
            room->orders[0][k] =
                (k & mask) < row.count ? SELF(order)(sorter->records[row.start + (k & mask)]) : -1;
        }
        SYNC();
        for (int k = walk->item; k < used; k += GROUP) {
            const int rank = (k & -block) + SELF(rank_among)(room->orders[0] + (k & -block), block,
                                                             k & (block - 1));
            room->orders[1][rank] = room->orders[0][k], room->sources[1][rank] = k;
        }
        SYNC();
        int width = block;
        do { /* a loop with a barrier in it is one that always runs */
            for (int k = walk->item; k < used && width < length; k += GROUP) {
                const int rank = SELF(rank_in_pair)(room->orders[bank], width, k);
                room->orders[!bank][rank] = room->orders[bank][k],
                room->sources[!bank][rank] = room->sources[bank][k];
            }
            bank ^= width < length;
            SYNC();
        } while ((width *= 2) < length);
        for (int k = walk->item; k < used; k += GROUP) {
            const SELF(Row) row = SELF(short_row)(sorter, first, bits, k);
            if ((k & mask) < row.count)
                SELF(deliver)(sorter, row, k & mask,
                              sorter->records[row.start + (room->sources[bank][k] & mask)]);
        }
        SYNC();
        first += walk->groups * together;
    } while (first < sorter->sizes.x);
    SELF(pad)(sorter, walk);
}
#endif
#endif
