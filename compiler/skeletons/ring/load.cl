/* Fills a ring from the array VIEW, which has RANK axes. `SELF(plane_start)` finds each plane in
 * it. */
#if RANK == 1
/* The only row is 0. A GPU's request for row 1 means the next strip. */
#define ARRAY_ROWS 1
#define PITCH (CPU ? 0 : (GPU_WIDE >> SELF(SHIFT))*SELF(SIZE))
#else
#define ARRAY_ROWS (int)SELF(VIEW).shape[SELF(RANK) - 2]
#define PITCH (int)SELF(VIEW).pitch[SELF(RANK) - 2]
#endif

INLINE global const u8 *SELF(row_start)(const Given *given, const Strip *strip, int plane,
                                        int row) {
    return SELF(plane_start)(given, strip, plane) + row * (i64)PITCH;
}

/* One lane of any column of a row that may itself lie outside the array. */
INLINE SELF(Lane)
    SELF(bordered)(const Given *given, global const u8 *start, int row, int column, int lane) {
    const int height = ARRAY_ROWS, width = SELF(VIEW).shape[SELF(RANK) - 1];
    const SELF(Lane) found = ((
        global const SELF(Lane) *)start)[in_grid(SELF(BORDER), column, width) * SELF(LANES) + lane];
    const bool pads =
        SELF(BORDER) == CONSTANT_BORDER && ((u32)row >= (u32)height || (u32)column >= (u32)width);
    return pads ? SELF(outside)(given, lane) : found;
}

#if CPU
INLINE void SELF(request)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {}

INLINE void SELF(load_row)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    const int row = step.row + SELF(LEAD), height = ARRAY_ROWS,
              width = SELF(VIEW).shape[SELF(RANK) - 1], origin = strip->origin;
    const int first = -SELF(BEFORE),
              end = strip->right + (HALO_RIGHT >> SELF(SHIFT))+SELF(AFTER) - origin;
    const bool pads = SELF(BORDER) == CONSTANT_BORDER && (u32)row >= (u32)height;
    const int from = clamp(-origin, first, end),
              to = pads ? from : clamp(width - origin, from, end);
    if (!is_due(strip, step, SELF(LEAD), SELF(ABOVE))) return;
    ROLLED for (int plane = 0; plane < SELF(PLANES); plane++) {
        global const u8 *start =
            SELF(row_start)(given, strip, plane, in_grid(SELF(BORDER), row, height));
        global const SELF(Lane) *lanes =
            (global const SELF(Lane) *)start + origin * (i64)SELF(LANES);
        VECTORIZE for (int k = from; k < to; k++) {
            UNROLL for (int lane = 0; lane < SELF(LANES); lane++)
                SELF(line)(ring, step.turn, 0, plane * SELF(LANES) + lane)[k] =
                    lanes[k * SELF(LANES) + lane];
        }
        ONE_BY_ONE for (int i = first; i < end - (to - from); i++) {
            const int k = i < from ? i : i + to - from;
            UNROLL for (int lane = 0; lane < SELF(LANES); lane++)
                SELF(line)(ring, step.turn, 0, plane * SELF(LANES) + lane)[k] =
                    SELF(bordered)(given, start, row, origin + k, lane);
        }
    }
}
#else
#define SKEWED (ALIGNMENT < 4 && sizeof(SELF(Lane)) < 4)

INLINE global const u8 *SELF(first_word)(const Given *given, const Strip *strip, int plane,
                                         int row) {
    return SELF(row_start)(given, strip, plane, row) + strip->first * (RowBytes)SELF(SIZE) -
           4 * SELF(WORDS_BEFORE);
}

/* At an odd address, a strip with room on both sides loads the whole words around its own. It
 * shifts them when it uses them, and so need not wait for them here. */
INLINE void SELF(request_words)(u32 *words, global const u8 *from, bool is_inside) {
    const int before = SELF(WORDS_BEFORE), own = SELF(OWN_WORDS), after = SELF(WORDS_AFTER),
              lane = sizeof(SELF(Lane)), alignment = ALIGNED(4 * own, lane);
    if (SKEWED && is_inside) {
        load_words(words, from - SKIPPED(from, -1), SELF(LOADED_WORDS) + 1, 4, 0);
    } else if (SKEWED) {
        load_words(words, from, SELF(LOADED_WORDS), 1, -1);
    } else {
        load_words(words, from, before, min(alignment, ALIGNED(4 * before, lane)), 0);
        load_words(words + before, from + 4 * before, own, alignment, 0);
        load_words(words + before + own, from + 4 * (before + own), after,
                   min(alignment, ALIGNED(4 * after, lane)), 0);
    }
}

/* Starts to load the row for `step`, which is used a step later. */
INLINE void SELF(request)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    const int row = step.row + SELF(LEAD), height = ARRAY_ROWS,
              width = SELF(VIEW).shape[SELF(RANK) - 1], first = strip->first;
    const int source = step.is_inside ? row : in_grid(SELF(BORDER), row, height);
    const RowBytes size = SELF(SIZE), before = first * size,
                   after = (width - first - SELF(COLUMNS))*size;
    const bool pads = SELF(BORDER) == CONSTANT_BORDER && source != row,
               is_whole = step.is_inside || (!pads && SELF(WORDS_BEFORE) * 4 <= before &&
                                             SELF(WORDS_AFTER) * 4 <= after);
    EACH_HELD (plane, SELF(PLANES)) {
        u32 *words = ring->next[step.phase][plane];
        if (is_whole) {
            SELF(request_words)(words, SELF(first_word)(given, strip, plane, source),
                                step.is_inside);
            continue;
        }
        global const u8 *start = SELF(row_start)(given, strip, plane, source);
        words[0] = 0;
        EACH_HELD (i, SELF(LOADED_LANES)) {
            const int column = first - SELF(BEFORE) + i / SELF(LANES);
            SELF(PACK)(words, SELF(FIRST_LANE) + i,
                       SELF(bordered)(given, start, row, column, i % SELF(LANES)));
        }
    }
}

INLINE void SELF(load_row)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    SELF(turn)(ring);
    EACH_HELD (plane, SELF(PLANES)) {
        u32 *words = ring->next[step.phase][plane];
        if (SKEWED && step.is_inside) {
            const int skipped =
                SKIPPED(SELF(first_word)(given, strip, plane, step.row + SELF(LEAD)), -1);
            EACH_HELD (i, SELF(LOADED_WORDS)) words[i] = FUNNEL(words[i], words[i + 1], skipped);
        }
        EACH_HELD (i, SELF(LOADED_LANES)) {
            ring->lines[0][plane * SELF(LANES) + i % SELF(LANES)][i / SELF(LANES)] =
                SELF(UNPACK)(words, SELF(FIRST_LANE) + i);
        }
    }
    if (RANK > 1 || step.is_inside)
        SELF(request)(given, ring, strip,
                      (Step){step.row + SELF(RATE), 0, step.is_inside, step.phase});
}
#undef SKEWED
#endif
#undef ARRAY_ROWS
#undef PITCH

INLINE Strip SELF(strip)(const Strip *strip) {
    return strip_at_pace(strip, SELF(RATE), SELF(SHIFT), INT_MAX, INT_MAX);
}

INLINE void SELF(start)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    const Strip own = SELF(strip)(strip);
    EACH_HELD (phase, SELF(RATE))
        SELF(request)(given, ring, &own, step_at_pace(step, SELF(RATE), phase));
}

INLINE void SELF(load)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    const Strip own = SELF(strip)(strip);
    EACH_HELD (phase, SELF(RATE))
        SELF(load_row)(given, ring, &own, step_at_pace(step, SELF(RATE), phase));
}
