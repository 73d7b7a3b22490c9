/* Fills a ring from the array VIEW, which has RANK axes. `plane_start` finds each plane in it. */
INLINE global const u8 *SELF(row_start)(const Given *given, const Strip *strip, int plane,
                                        int row) {
    return SELF(plane_start)(given, strip, plane) +
           row * (i64)(int)SELF(VIEW).pitch[SELF(RANK) - 2];
}

/* One lane of any column of a row that may itself lie outside the array. */
INLINE SELF(Lane)
    SELF(bordered)(const Given *given, global const u8 *start, int row, int column, int lane) {
    const int height = SELF(VIEW).shape[SELF(RANK) - 2], width = SELF(VIEW).shape[SELF(RANK) - 1];
    const SELF(Lane) found = ((
        global const SELF(Lane) *)start)[in_grid(SELF(BORDER), column, width) * SELF(LANES) + lane];
    const bool pads =
        SELF(BORDER) == CONSTANT_BORDER && ((u32)row >= (u32)height || (u32)column >= (u32)width);
    return pads ? SELF(outside)(given, lane) : found;
}

#if CPU
INLINE void SELF(request)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {}

INLINE void SELF(load)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    const int row = step.row + SELF(LEAD), height = SELF(VIEW).shape[SELF(RANK) - 2],
              width = SELF(VIEW).shape[SELF(RANK) - 1], origin = strip->origin;
    const int first = -SELF(BEFORE), end = strip->right + HALO_RIGHT + SELF(AFTER) - origin;
    const bool pads = SELF(BORDER) == CONSTANT_BORDER && (u32)row >= (u32)height;
    const int from = clamp(-origin, first, end),
              to = pads ? from : clamp(width - origin, from, end);
    if (!is_due(strip, step, SELF(LEAD), SELF(ABOVE))) return;
    ROLLED for (int plane = 0; plane < SELF(PLANES); plane++) {
        global const u8 *start =
            SELF(row_start)(given, strip, plane, in_grid(SELF(BORDER), row, height));
        global const SELF(Lane) *lanes =
            (global const SELF(Lane) *)start + origin * (i64)SELF(LANES);
        SELF(Held) *held = SELF(line)(ring, step.turn, 0, plane * SELF(LANES));
        VECTORIZE for (int k = from; k < to; k++) {
            UNROLL for (int lane = 0; lane < SELF(LANES); lane++) held[lane * SELF(SPAN) + k] =
                lanes[k * SELF(LANES) + lane];
        }
        ONE_BY_ONE for (int i = first; i < end - (to - from); i++) {
            const int k = i < from ? i : i + to - from;
            UNROLL for (int lane = 0; lane < SELF(LANES); lane++) held[lane * SELF(SPAN) + k] =
                SELF(bordered)(given, start, row, origin + k, lane);
        }
    }
}
#else
/* Starts to load the row for `step`, which is used a step later. */
INLINE void SELF(request)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    const int row = step.row + SELF(LEAD), height = SELF(VIEW).shape[SELF(RANK) - 2],
              width = SELF(VIEW).shape[SELF(RANK) - 1], first = strip->first;
    const int before = SELF(WORDS_BEFORE), own = SELF(OWN_WORDS), after = SELF(WORDS_AFTER),
              lane_size = sizeof(SELF(Lane)), alignment = ALIGNED(4 * own, lane_size);
    const bool is_whole =
        step.is_inside ||
        (first * SELF(SIZE) >= 4 * before && (width - first - RUN) * SELF(SIZE) >= 4 * after &&
         (SELF(BORDER) != CONSTANT_BORDER || (u32)row < (u32)height));
    EACH_HELD(plane, SELF(PLANES)) {
        global const u8 *start = SELF(row_start)(
            given, strip, plane, step.is_inside ? row : in_grid(SELF(BORDER), row, height));
        u32 *words = ring->next[plane];
        if (is_whole) {
            global const u8 *from = start + first * SELF(SIZE);
            if (before)
                load_words(words, from - 4 * before, before,
                           min(alignment, ALIGNED(4 * before, lane_size)), -1);
            load_words(words + before, from, own, alignment, -1);
            if (after)
                load_words(words + before + own, from + 4 * own, after,
                           min(alignment, ALIGNED(4 * after, lane_size)), -1);
        } else {
            words[0] = 0;
            UNROLL for (int i = -SELF(BEFORE) *SELF(LANES); i < (RUN + SELF(AFTER))*SELF(LANES);
                        i++) {
                const int counted = i + SELF(BEFORE) *SELF(LANES);
                SELF(PACK)(words, 4 * before / lane_size + i,
                           SELF(bordered)(given, start, row,
                                          first - SELF(BEFORE) + counted / SELF(LANES),
                                          counted % SELF(LANES)));
            }
        }
    }
}

INLINE void SELF(load)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    SELF(turn)(ring);
    EACH_HELD(line, SELF(LINES)) UNROLL for (int k = -SELF(BEFORE); k < RUN + SELF(AFTER); k++) {
        const int index =
            4 * SELF(WORDS_BEFORE) / (int)sizeof(SELF(Lane)) + k * SELF(LANES) + line % SELF(LANES);
        SELF(line)(ring, 0, 0, line)[k] = SELF(UNPACK)(ring->next[line / SELF(LANES)], index);
    }
    SELF(request)(given, ring, strip, (Step){step.row + 1, 0, step.is_inside});
}
#endif
