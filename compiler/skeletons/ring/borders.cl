/* Completes the row that a stage has just made: its neighbours' columns, and its BORDER. */
typedef SELF(Held) SELF(Exchange)[SELF(RATE)][SELF(LINES)][CPU ? 1 : SELF(COLUMNS) *GROUP];

/* Where in the strip the value of a column is. */
INLINE int SELF(source)(const Strip *strip, int column) {
    if (SELF(BORDER) != NO_BORDER) column = in_grid(SELF(BORDER), column, strip->width);
    return clamp(column - strip->origin, 0, SELF(COLUMNS) *GROUP - 1);
}

INLINE bool SELF(pads)(int i, int n) { return SELF(BORDER) == CONSTANT_BORDER && (u32)i >= (u32)n; }

#if CPU
INLINE void SELF(spread)(const Given *given, SELF(Ring) *ring, local SELF(Exchange) *exchange,
                         const Strip *strip, Step step) {
    const int first = strip->origin - SELF(BEFORE),
              end = strip->origin + strip->count + SELF(AFTER);
    if (SELF(BORDER) == NO_BORDER || (first >= 0 && end <= strip->width)) return;
    UNROLL for (int line = 0; line < SELF(LINES); line++) {
        SELF(Held) *held = SELF(line)(ring, step.turn, 0, line);
        ONE_BY_ONE for (int i = -SELF(BEFORE); i < SELF(AFTER) + COARSEST - 1; i++) {
            const int column = i < 0 ? i : strip->width + i, k = column - strip->origin;
            if (k < -SELF(BEFORE) || k >= SELF(COLUMNS) + SELF(AFTER)) continue;
            held[k] = SELF(pads)(column, strip->width) ? SELF(outside)(given, line)
                                                       : held[SELF(source)(strip, column)];
        }
    }
}
#else
#if SHUFFLES
INLINE void SELF(shuffle)(SELF(Held) *held) {
    UNROLL for (int k = -SELF(BEFORE); k < SELF(COLUMNS) + SELF(AFTER); k++) {
        const int own = k & (SELF(COLUMNS) - 1), distance = (k - own) / SELF(COLUMNS);
        union {
            SELF(Held) held;
            u32 words[sizeof(SELF(Held)) / 4];
        } value = {held[own]};
        if (!distance) continue;
        EACH_HELD (i, sizeof value / 4) value.words[i] = from_item(value.words[i], distance);
        held[k] = value.held;
    }
}
#endif

/* In the exchange, neighbouring work-items use neighbouring banks. */
INLINE void SELF(spread)(const Given *given, SELF(Ring) *ring, local SELF(Exchange) *exchange,
                         const Strip *strip, Step step) {
#if SELF(BEFORE) || SELF(AFTER) || COARSEST > 1
#if SHUFFLES
    if (step.is_inside) {
        EACH_HELD (line, SELF(LINES)) SELF(shuffle)(SELF(line)(ring, 0, 0, line));
        return;
    }
#endif
    EACH_HELD (line, SELF(LINES)) {
        const SELF(Held) *held = SELF(line)(ring, 0, 0, line);
        EACH_HELD (k, SELF(COLUMNS))
            exchange[0][step.phase][line][k * GROUP + strip->item] = held[k];
    }
    SYNC();
    EACH_HELD (k, SELF(SPAN)) {
        const int column = strip->first - SELF(BEFORE) + k;
        const u32 source = SELF(source)(strip, column),
                  place = source % SELF(COLUMNS) *GROUP + source / SELF(COLUMNS);
        EACH_HELD (line, SELF(LINES)) {
            const SELF(Held) held = exchange[0][step.phase][line][place];
            ring->lines[0][line][k] =
                SELF(pads)(column, strip->width) ? SELF(outside)(given, line) : held;
        }
    }
#endif
}
#endif

INLINE void SELF(copy_row)(SELF(Ring) *ring, u32 turn, bool copies, int to, int from) {
    if (CPU && !copies) return;
    EACH_HELD (line, SELF(LINES))
        EACH_HELD (k, SELF(SPAN)) {
            SELF(Held) *old = SELF(line)(ring, turn, to, line) + k - SELF(START);
            const SELF(Held) other = SELF(line)(ring, turn, from, line)[k - SELF(START)],
                             kept = *old;
            *old = copies ? other : kept;
        }
}

/* A row below the grid is a copy of an earlier one. One above it is filled in when the row that it
 * copies has been made, which is before any point in the grid reads it. */
INLINE void SELF(extend)(const Given *given, SELF(Ring) *ring, const Strip *strip, Step step) {
    const int row = step.row + SELF(LEAD), height = strip->height;
    if (SELF(BORDER) == NO_BORDER || SELF(DEPTH) == 1 || step.is_inside ||
        (row >= SELF(DEPTH) - 1 && row < height))
        return;
    if (SELF(BORDER) == CONSTANT_BORDER) {
        if (!SELF(pads)(row, height)) return;
        EACH_HELD (line, SELF(LINES))
            EACH_HELD (k, SELF(SPAN))
                SELF(line)(ring, step.turn, 0, line)[k - SELF(START)] = SELF(outside)(given, line);
        return;
    }
    const int source = SELF(BORDER) == CLAMP_BORDER ? row - 1 : in_grid(SELF(BORDER), row, height);
    EACH_HELD (i, SELF(DEPTH) - 1) {
        const int age = i + 1;
        SELF(copy_row)(ring, step.turn,
                       row - age < 0 && in_grid(SELF(BORDER), row - age, height) == row, age, 0);
        if (SELF(BORDER) != CLAMP_BORDER || age == 1)
            SELF(copy_row)(ring, step.turn, row >= height && row - age == source, 0, age);
    }
}

INLINE void SELF(complete)(const Given *given, SELF(Ring) *ring, local SELF(Exchange) *exchange,
                           const Strip *strip, Step step) {
    if (!is_due(strip, step, SELF(LEAD), SELF(ABOVE))) return;
    SELF(spread)(given, ring, exchange, strip, step);
    SELF(extend)(given, ring, strip, step);
}
