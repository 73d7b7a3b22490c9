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

#if !CPU
INLINE void visit_block(CONTEXT, Block *block, Point corner, int slot) {
    UNROLL for (int row = 0; row < ROWS; row++) {
        UNROLL for (int column = 0; column < RUN; column++)
            visit(IN_CONTEXT, block, (Place){corner, row, column, slot, LOADED});
    }
    store_all(IN_CONTEXT, block, corner);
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
    int k = from;
#if INDEPENDENT
    VECTORIZE
#else
    for (; k + 8 <= to; k += 8) {
        UNROLL for (int copy = 0; copy < 8; copy++)
            visit(IN_CONTEXT, 0, (Place){corner, 0, k + copy, 0, INSIDE, copy});
    }
#endif
    for (; k < to; k++) visit(IN_CONTEXT, 0, (Place){corner, 0, k, 0, INSIDE});
    for (k = 0; WINDOWS && k < count - (to - from); k++)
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
        if (whole[slot]) load_all(IN_CONTEXT, &blocks[slot], corner);
    }
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        if (whole[slot]) {
            visit_block(IN_CONTEXT, &blocks[slot], walk->corners[slot], slot);
        } else if (walk->counts[slot]) {
            EACH_COLUMN (k, walk->counts[slot])
                visit(IN_CONTEXT, 0, (Place){walk->corners[slot], 0, k, slot, RIM});
        }
    }
    step_all(IN_CONTEXT);
}
#endif
#endif
