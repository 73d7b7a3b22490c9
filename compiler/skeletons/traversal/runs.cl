/* ---- Traversals. Each calls the chosen pass's `visit`, and its hooks named `..._all`. */
#define TILES 0
#define CHUNKS 1
#define PANELS 2

INLINE Point point_of(long4 axes) { return (Point){axes.x, axes.y, axes.z, axes.w}; }

/* The point in `column` of a row that is counted through all outer axes. */
INLINE Point locate(Point extent, i64 row, i64 column) {
    if (RANK <= 2 || row < extent.row) return (Point){0, 0, RANK < 2 ? 0 : row, column};
    const i64 plane = row / extent.row;
    if (RANK == 3) return (Point){0, plane, row % extent.row, column};
    return (Point){plane / extent.plane, plane % extent.plane, row % extent.row, column};
}

/* These work out what the first `count` points of a run share with other rows, or with each other.
 */
INLINE void enter_columns(CONTEXT, Point corner, int count) {
#if HOLDS_COLUMNS
    EACH_COLUMN (k, count) hold_column(IN_CONTEXT, (Place){corner, 0, k});
#endif
}

INLINE void enter_row(CONTEXT, Point corner, int row, int count) {
#if HOLDS_ROWS
    hold_row(IN_CONTEXT, (Place){corner, row}, count);
#endif
}

#if !CPU
INLINE void load_block(CONTEXT, Block *block, Point corner) {
    if (FIXED) load_all(IN_CONTEXT, block, corner);
}

/* Stores wait for the last row, so that rows share their loads; but tall blocks that hold their
 * columns' values need the registers. */
INLINE void visit_block(CONTEXT, Block *block, Point corner, int slot) {
    if (TRAVERSAL != PANELS) enter_columns(IN_CONTEXT, corner, RUN);
    UNROLL for (int row = 0; row < ROWS; row++) {
        enter_row(IN_CONTEXT, corner, row, RUN);
        UNROLL for (int column = 0; column < RUN; column++)
            visit(IN_CONTEXT, block, (Place){corner, row, column, slot, FIXED ? LOADED : INSIDE});
        if (FIXED && HOLDS_COLUMNS) store_row(IN_CONTEXT, block, corner, row);
    }
    UNROLL for (int row = 0; row < ROWS && FIXED && !HOLDS_COLUMNS; row++)
        store_row(IN_CONTEXT, block, corner, row);
}

INLINE void visit_rim(CONTEXT, Point corner, int slot, int count) {
    if (TRAVERSAL != PANELS) enter_columns(IN_CONTEXT, corner, count);
    enter_row(IN_CONTEXT, corner, 0, count);
    EACH_COLUMN (k, count) visit(IN_CONTEXT, 0, (Place){corner, 0, k, slot, RIM});
}
#endif

#if TRAVERSAL != TILES
INLINE bool is_inner_row(const Walk *walk, Point at) {
    return !WINDOWS || (at.row >= walk->low.row && at.row < walk->high.row &&
                        at.plane >= walk->low.plane && at.plane < walk->high.plane &&
                        at.volume >= walk->low.volume && at.volume < walk->high.volume);
}

#if CPU
/* One step: a run's inner points in a tight loop, then those on the rim. */
INLINE void visit_runs(CONTEXT) {
    const Point corner = walk->corners[0];
    const int count = walk->counts[0];
    int from = 0, to = is_inner_row(walk, corner) ? count : 0;
    if (WINDOWS) {
        to = clamp(walk->high.column - corner.column, 0L, (i64)to);
        from = clamp(walk->low.column - corner.column, 0L, (i64)to);
    }
    if (PAIRS) to &= -2, from = min(from + from % 2, to);
#if PREFETCHES
    Point later = corner;
    if (TRAVERSAL == PANELS && walk->extent.column > RUN) later.row++;
    else if (TRAVERSAL == PANELS) later.row += 2 * RUN / walk->extent.column;
    else later.column += 2 * RUN;
    prefetch_all(IN_CONTEXT, later);
#endif
    enter_row(IN_CONTEXT, corner, 0, count);
    int k = from;
#if !SERIAL
    /* Points that are visited at once must not share a private array that stays in memory. */
#if INDEPENDENT
    VECTORIZE
#else
    VECTORIZE_IF_SAFE
#endif
    for (k = from >> PAIRS; k < to >> PAIRS; k++) {
        visit(IN_CONTEXT, 0, (Place){corner, 0, (1 + PAIRS) * k, 0, INSIDE, 0, k});
        if (PAIRS) visit(IN_CONTEXT, 0, (Place){corner, 0, 2 * k + 1, 0, INSIDE, 0, k});
    }
#else
    for (; k + 8 <= to; k += 8) {
        UNROLL for (int copy = 0; copy < 8; copy++)
            visit(IN_CONTEXT, 0, (Place){corner, 0, k + copy, 0, INSIDE, copy});
    }
    for (; k < to; k++) visit(IN_CONTEXT, 0, (Place){corner, 0, k, 0, INSIDE});
#endif
    for (k = 0; (WINDOWS || PAIRS) && k < count - (to - from); k++)
        visit(IN_CONTEXT, 0, (Place){corner, 0, k < from ? k : k + to - from, 0, RIM});
    step_all(IN_CONTEXT);
}
#else
/* One step: all loads first, so that they are in flight together. */
INLINE void visit_runs(CONTEXT) {
    Block blocks[RUNS];
    bool whole[RUNS];
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        const Point corner = walk->corners[slot];
        whole[slot] = walk->counts[slot] == RUN && is_inner_row(walk, corner) &&
                      (!WINDOWS || (corner.column >= walk->low.column &&
                                    corner.column + RUN <= walk->high.column));
        if (whole[slot]) load_block(IN_CONTEXT, &blocks[slot], corner);
    }
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        if (whole[slot]) {
            visit_block(IN_CONTEXT, &blocks[slot], walk->corners[slot], slot);
        } else if (walk->counts[slot]) {
            visit_rim(IN_CONTEXT, walk->corners[slot], slot, walk->counts[slot]);
        }
    }
    step_all(IN_CONTEXT);
}
#endif
#endif
