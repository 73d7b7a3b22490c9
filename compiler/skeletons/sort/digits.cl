#if SORTING == SELF(NUMBER)
/* What a group does with a stretch of a long row, for one byte of the keys' orders: a *digit*. On a
 * GPU, a *team* of work-items ranks its own part of each tile of records. */
#define TEAM (GROUP < 32 ? GROUP : 32)
#define TEAMS (GROUP / TEAM)
#define SORT_TILE (GROUP * ITEMS)
#define EACH_VALUE(value) for (int value = walk->item; value < 256; value += GROUP)

typedef struct {
    u32 totals[256], sixteens[16]; /* of records with each value of the digit */
    u32 places[256]; /* in the row, of the next record with each value */
#if !CPU
    u32 shifts[256]; /* from a place in the sorted tile to that in the row */
    u16 counts[TEAMS][256];
    SELF(Fed) sorted[SORT_TILE];
#endif
#if !CPU && WARP_LANES == 1
    u32 masks[TEAMS][256]; /* the members whose record has each value */
    u16 ranks[SORT_TILE];
#endif
} SELF(Digits);

typedef struct {
    SELF(Row) row;
    i64 first, end; /* in that */
    int digit;
    global SELF(Fed) *from, *to; /* the row's records, before and after */
} SELF(Stretch);

INLINE int SELF(value_of)(const SELF(Stretch) *stretch, SELF(Fed) record) {
    return SELF(order)(record) >> 8 * stretch->digit & 255;
}

#if CPU
/* Finds the values of the next 256 records, in a loop that vectorizes. Returns how many there are.
 */
INLINE int SELF(find_values)(const SELF(Stretch) *stretch, i64 first, u8 *values) {
    const int count = min(stretch->end - first, 256L);
    VECTORIZE for (int k = 0; k < count; k++) values[k] =
        SELF(value_of)(stretch, stretch->from[first + k]);
    return count;
}

INLINE void SELF(count_stretch)(const SELF(Stretch) *stretch, const Walk *walk,
                                local SELF(Digits) *room) {
    u8 values[256];
    EACH_VALUE (value) room->totals[value] = 0;
    for (i64 first = stretch->first; first < stretch->end; first += 256) {
        const int count = SELF(find_values)(stretch, first, values);
        UNROLL_BY_8 for (int k = 0; k < count; k++) room->totals[values[k]]++;
    }
}

INLINE void SELF(add_lower_totals)(const Walk *walk, local SELF(Digits) *room) {
    for (u32 value = 0, lower = 0; value < 256; lower += room->totals[value++])
        room->places[value] += lower;
}

INLINE void SELF(scatter_stretch)(const SELF(Sorter) *sorter, const SELF(Stretch) *stretch,
                                  const Walk *walk, local SELF(Digits) *room) {
    u8 values[256];
    const bool is_last = stretch->digit == SELF(DIGITS) - 1;
    for (i64 first = stretch->first; first < stretch->end; first += 256) {
        global const SELF(Fed) *from = stretch->from + first;
        const int count = SELF(find_values)(stretch, first, values);
        /* The hardware cannot follow 256 streams of stores. */
        UNROLL_BY_8 for (int k = 0; k < (is_last ? 0 : count); k++) {
            global SELF(Fed) *to = stretch->to + room->places[values[k]]++;
            PREFETCH((global u8 *)to + 64, 1);
            *to = from[k];
        }
        UNROLL_BY_8 for (int k = 0; k < (is_last ? count : 0); k++) {
            const u32 place = room->places[values[k]]++;
            PREFETCH((global u8 *)(stretch->row.result + place) + 64, 1);
            SELF(deliver)(sorter, stretch->row, place, from[k]);
        }
    }
}
#else
INLINE void SELF(count_stretch)(const SELF(Stretch) *stretch, const Walk *walk,
                                local SELF(Digits) *room) {
    EACH_VALUE (value) room->totals[value] = 0;
    SYNC();
    UNROLL_BY_8 for (i64 k = stretch->first + walk->item; k < stretch->end; k += GROUP)
        atomic_inc(&room->totals[SELF(value_of)(stretch, stretch->from[k])]);
    SYNC();
}

INLINE void SELF(sum_sixteens)(const Walk *walk, local SELF(Digits) *room) {
    SYNC();
    for (int part = walk->item; part < 16; part += GROUP) {
        u32 sum = 0;
        UNROLL for (int k = 0; k < 16; k++) sum += room->totals[16 * part + k];
        room->sixteens[part] = sum;
    }
    SYNC();
}

INLINE u32 SELF(lower_totals)(local const SELF(Digits) *room, int value) {
    u32 sum = 0;
    UNROLL for (int k = 0; k < 15; k++) sum +=
        (k < value / 16 ? room->sixteens[k] : 0) +
        (k < value % 16 ? room->totals[(value & -16) + k] : 0);
    return sum;
}

INLINE void SELF(add_lower_totals)(const Walk *walk, local SELF(Digits) *room) {
    SELF(sum_sixteens)(walk, room);
    EACH_VALUE (value) room->places[value] += SELF(lower_totals)(room, value);
    SYNC();
}

/* Adds to each of a work-item's values 256 times its rank among the team's equal ones. */
#if WARP_LANES > 1
INLINE void SELF(rank_in_teams)(const Walk *walk, local SELF(Digits) *room, u32 *values) {
    const u32 lower = (1u << LANE_OF(walk)) - 1;
    UNROLL for (int round = 0; round < ITEMS; round++) {
        const u32 equals = lanes_with_byte(values[round]), before = popcount(equals & lower);
        volatile local u16 *count = &room->counts[WARP_OF(walk)][values[round]];
        const u32 earlier = *count;
        SYNC_WARP();
        if (!before) *count = earlier + popcount(equals);
        SYNC_WARP();
        values[round] += (earlier + before) << 8;
    }
    SYNC();
}
#else
INLINE void SELF(rank_in_teams)(const Walk *walk, local SELF(Digits) *room, u32 *values) {
    const int team = walk->item / TEAM;
    const u32 member = 1u << walk->item % TEAM;
    local u16 *ranks = room->ranks + walk->item;
    UNROLL for (int round = 0; round < ITEMS; round++) ranks[round * GROUP] = values[round];
    for (int value = walk->item % TEAM; value < 256; value += TEAM) room->masks[team][value] = 0;
    SYNC();
    int round = 0;
    ROLLED do {
        const int value = ranks[round * GROUP];
        atomic_or(&room->masks[team][value], member);
        SYNC();
        const u32 equals = room->masks[team][value], earlier = room->counts[team][value];
        ranks[round * GROUP] = earlier + popcount(equals & (member - 1));
        SYNC();
        if (!(equals & (member - 1)))
            room->counts[team][value] = earlier + popcount(equals), room->masks[team][value] = 0;
        SYNC();
    }
    while (++round < ITEMS)
        ;
    UNROLL for (int k = 0; k < ITEMS; k++) values[k] += ranks[k * GROUP] << 8;
}
#endif

/* Turns the teams' counts into their first places in the sorted tile. */
INLINE void SELF(place_teams)(const Walk *walk, local SELF(Digits) *room) {
    EACH_VALUE (value) {
        u32 total = 0;
        UNROLL for (int team = 0; team < TEAMS; team++) total += room->counts[team][value];
        room->totals[value] = total;
    }
    SELF(sum_sixteens)(walk, room);
    EACH_VALUE (value) {
        u32 place = SELF(lower_totals)(room, value);
        room->shifts[value] = room->places[value] - place;
        room->places[value] += room->totals[value];
        UNROLL for (int team = 0; team < TEAMS; team++) {
            const u32 count = room->counts[team][value];
            room->counts[team][value] = place;
            place += count;
        }
    }
    SYNC();
}

/* Only the stores are under a condition, so that the loads of several records overlap. */
INLINE void SELF(store_tile)(const SELF(Sorter) *sorter, const SELF(Stretch) *stretch,
                             const Walk *walk, local const SELF(Digits) *room, int count,
                             bool is_last) {
    enum { IN_FLIGHT = 4 };
    const u32 kept = min(sorter->sizes.z, (i64)UINT_MAX);
    u32 item = walk->item;
    PIN(item); /* or each round would keep its own place in a register */
    UNROLL for (int first = 0; first < ITEMS; first += IN_FLIGHT) {
        SELF(Fed) records[IN_FLIGHT];
        u32 places[IN_FLIGHT];
        UNROLL for (int k = 0; k < IN_FLIGHT; k++) {
            const u32 source = min(first + k, ITEMS - 1) * GROUP + item;
            records[k] = room->sorted[source];
            places[k] = room->shifts[SELF(value_of)(stretch, records[k])] + source;
            PIN(places[k]);
        }
        UNROLL for (int k = 0; k < IN_FLIGHT; k++) {
            if ((first + k) * GROUP >= count - (int)item) continue;
            if (!is_last) stretch->to[places[k]] = records[k];
            else if (places[k] < kept) stretch->row.result[places[k]] = SELF(item_of)(records[k]);
        }
    }
}

/* Each tile is sorted in local memory first, so that neighbours store side by side. Past the end of
 * the stretch, it is filled up with the last value. */
INLINE void SELF(scatter_stretch)(const SELF(Sorter) *sorter, const SELF(Stretch) *stretch,
                                  const Walk *walk, local SELF(Digits) *room) {
    const int team = (u32)walk->item / TEAM, member = (u32)walk->item % TEAM,
              first = team * TEAM * ITEMS + member;
    const bool is_last = stretch->digit == SELF(DIGITS) - 1;
    i64 tile = stretch->first;
    do {
        const int count = clamp(stretch->end - tile, 0L, (i64)SORT_TILE);
        global const SELF(Fed) *from = stretch->from + tile + first;
        SELF(Fed) records[ITEMS];
        u32 values[ITEMS];
        UNROLL for (int round = 0; round < ITEMS; round++) {
            if (round * TEAM < count - first) records[round] = from[round * TEAM];
        }
        UNROLL for (int round = 0; round < ITEMS; round++) values[round] =
            round * TEAM < count - first ? SELF(value_of)(stretch, records[round]) : 255;
        /* The orders of floats would otherwise take so many registers that one group fills a unit.
         */
        UNROLL for (int round = 0; round < ITEMS * SELF(ARE_FLOATS); round++) PIN(values[round]);
        UNROLL for (int value = 0; value < 256; value += TEAM) room->counts[team][value + member] =
            0;
        SYNC();
        SELF(rank_in_teams)(walk, room, values);
        SELF(place_teams)(walk, room);
        UNROLL for (int round = 0; round < ITEMS; round++) {
            if (round * TEAM < count - first)
                room->sorted[room->counts[team][values[round] & 255] + (values[round] >> 8)] =
                    records[round];
        }
        SYNC();
        /* The last digit leaves the records in their final order. */
        if (is_last) SELF(store_tile)(sorter, stretch, walk, room, count, true);
        else SELF(store_tile)(sorter, stretch, walk, room, count, false);
        SYNC();
        tile += SORT_TILE;
    } while (tile < stretch->end);
}
#endif
#endif
