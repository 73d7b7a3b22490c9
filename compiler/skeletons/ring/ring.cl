/* The latest DEPTH rows of an array, in a work-item's own columns and BEFORE and AFTER them. The
 * newest is LEAD rows ahead of the step's, and those from ABOVE above the strip are needed. Each of
 * the LANES of each of its PLANES has lines of its own. A GPU keeps them in registers, and moves
 * them up for each new row; a CPU keeps them in its cache, and takes turns. */
enum { SELF(COLUMNS) = RUN >> SELF(SHIFT) };
#if CPU
typedef SELF(Lane) SELF(Held);
/* Lines start on a cache line, and lie in different sets of the cache. */
enum {
    SELF(START) = (SELF(BEFORE) + 31) / 32 * 32,
    SELF(SPAN) = (SELF(START) + SELF(COLUMNS) + SELF(AFTER) + 31) / 32 * 32 | 32
};
#else
typedef SELF(Register) SELF(Held);
enum { SELF(START) = SELF(BEFORE), SELF(SPAN) = SELF(BEFORE) + SELF(COLUMNS) + SELF(AFTER) };
#endif
typedef SELF(Held) MAY_ALIAS SELF(Put);
/* clang-format off */
enum {
    SELF(LINES) = SELF(PLANES) * SELF(LANES),
    SELF(SIZE) = SELF(LANES) * sizeof(SELF(Lane)),
    SELF(WORDS_BEFORE) = (SELF(BEFORE) * SELF(SIZE) + 3) / 4,
    SELF(OWN_WORDS) = WORDS(SELF(COLUMNS) * SELF(SIZE)),
    SELF(WORDS_AFTER) = (SELF(AFTER) * SELF(SIZE) + 3) / 4,
    SELF(LOADED_WORDS) = SELF(WORDS_BEFORE) + SELF(OWN_WORDS) + SELF(WORDS_AFTER),
    SELF(LOADED_LANES) = SELF(SPAN) * SELF(LANES),
    SELF(FIRST_LANE) = 4 * SELF(WORDS_BEFORE) / (int)sizeof(SELF(Lane)) - SELF(BEFORE) * SELF(LANES)
};

typedef struct {
    SELF(Held) lines[SELF(DEPTH)][SELF(LINES)][SELF(SPAN)] __attribute__((aligned(CPU ? 64 : 8)));
    u32 next[SELF(RATE)][SELF(PLANES)][SELF(LOADED_WORDS) + 1]; /* a GPU's, on their way from memory */
} SELF(Ring);
/* clang-format on */

/* Column 0 of one line of the row that was made `age` rows ago. */
INLINE SELF(Held) *SELF(line)(SELF(Ring) *ring, u32 turn, int age, int line) {
    return ring->lines[CPU ? (turn + SELF(DEPTH) - age) % SELF(DEPTH) : age][line] + SELF(START);
}

/* The offsets count from the element that lies under the point. The ring has all of the step's
 * rows. */
INLINE SELF(Element) SELF(get)(SELF(Ring) *ring, Spot at, int plane, int down, int across) {
    const int last = SELF(RATE) - 1, row = at.lead * SELF(RATE) / at.rate + down,
              k = at.shift < SELF(SHIFT) ? at.halved : at.k * (1 << (at.shift - SELF(SHIFT)));
    SELF(Element) element;
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) {
        const SELF(Held) held =
            SELF(line)(ring, at.turn / at.rate * SELF(RATE) + last, SELF(LEAD) + last - row,
                       plane * SELF(LANES) + lane)[k + across];
#ifdef __NV_CL_C_VERSION
        /* This saves a mask at each use of a short lane. */
        const SELF(Lane) ones = -1;
        if (sizeof held > sizeof ones && ones > 0) __builtin_assume((u32)held <= ones);
#endif
        ((SELF(Lane) *)&element)[lane] = held;
    }
    return element;
}

/* A CPU's compiler must think that this may change any ring. Otherwise it carries each element over
 * to the next column's point, and then cannot vectorize the loop. */
INLINE void SELF(put)(SELF(Ring) *ring, Spot at, int plane, SELF(Element) element) {
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) {
        ((SELF(Put) *)SELF(line)(ring, at.turn, 0, plane * SELF(LANES) + lane) + at.zero)[at.k] =
            ((SELF(Lane) *)&element)[lane];
    }
}

INLINE SELF(Lane) SELF(outside)(const Given *given, int line) {
    const SELF(Element) element = SELF(OUTSIDE);
    return ((const SELF(Lane) *)&element)[line % SELF(LANES)];
}

INLINE void SELF(clear)(SELF(Ring) *ring) {
    EACH_HELD (age, SELF(DEPTH))
        EACH_HELD (line, SELF(LINES))
            EACH_HELD (k, SELF(SPAN)) ring->lines[age][line][k] = 0;
}

/* Makes room for a new row. */
INLINE void SELF(turn)(SELF(Ring) *ring) {
    UNROLL for (int age = CPU ? 0 : SELF(DEPTH) - 1; age > 0; age--) {
        EACH_HELD (line, SELF(LINES))
            EACH_HELD (k, SELF(SPAN)) ring->lines[age][line][k] = ring->lines[age - 1][line][k];
    }
}
