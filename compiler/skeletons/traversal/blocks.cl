#ifdef SPECIALIZED
#define IN_BLOCK (SPECIALIZED ? LOADED : INSIDE)
#else
#define IN_BLOCK LOADED
#endif

/* Whether the blocks of a step do, so that the first can speak for all. */
#if ROWS > 1 || TRAVERSAL == CHUNKS || TRAVERSAL == PANELS || DOWNWARD
#define SHARE_A_ROW 0
#else
#define SHARE_A_ROW 1
#endif

#if !CPU
INLINE void visit_row(CONTEXT, Block *block, Point corner, int row, int slot) {
#if HOISTS_ROWS
#if HOISTS_COLUMNS
    enter_row(IN_CONTEXT, corner, row, RUN);
#else
    if (slot == 0 || !SHARE_A_ROW) enter_row(IN_CONTEXT, corner, row, RUN);
#endif
#endif
#if SWAR
    UNROLL for (int column = 0; column < RUN / 2; column++)
        visit_pair(IN_CONTEXT, block, (Place){corner, row, column, slot, LOADED});
#else
    UNROLL for (int column = 0; column < RUN; column++)
        visit(IN_CONTEXT, block, (Place){corner, row, column, slot, IN_BLOCK});
#endif
}

INLINE void visit_block(CONTEXT, Block *block, Point corner, int slot) {
    if (TRAVERSAL != PANELS && (slot == 0 || !DOWNWARD)) enter_columns(IN_CONTEXT, corner, RUN);
#if ROLLS && ROWS > 1
    /* Its rows share only what is hoisted, and written out they would overflow the instruction
     * cache. Each is on its way from memory while the one before is visited. */
    ROLLED for (int row = 0; row < ROWS; row++, corner = moved(corner, 1, 0)) {
        Block next;
        load_all(IN_CONTEXT, &next, moved(corner, row + 1 < ROWS, 0));
        visit_row(IN_CONTEXT, block, corner, 0, slot);
        store_row(IN_CONTEXT, block, corner, 0);
        pass_on(block, &next);
    }
#else
    UNROLL for (int row = 0; row < ROWS; row++) visit_row(IN_CONTEXT, block, corner, row, slot);
    UNROLL for (int row = 0; row < ROWS; row++) store_row(IN_CONTEXT, block, corner, row);
#endif
}

INLINE void visit_boundary(CONTEXT, Point corner, int slot, int count) {
    if (TRAVERSAL != PANELS) enter_columns(IN_CONTEXT, corner, count);
    enter_row(IN_CONTEXT, corner, 0, count);
    EACH_COLUMN (k, count) visit(IN_CONTEXT, 0, (Place){corner, 0, k, slot, BOUNDARY});
}

#if TRAVERSAL == CHUNKS || TRAVERSAL == PANELS
/* One step: all loads first, so that they are in flight together. */
INLINE void visit_runs(CONTEXT) {
    Block blocks[RUNS];
    bool whole[RUNS];
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        const Point corner = walk->corners[slot];
        whole[slot] = walk->counts[slot] == RUN;
#if WINDOWS
        whole[slot] = whole[slot] && is_inner_row(walk, corner) &&
                      corner.column >= walk->low.column && corner.column + RUN <= walk->high.column;
#endif
        if (whole[slot]) load_all(IN_CONTEXT, &blocks[slot], corner);
    }
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        if (whole[slot]) visit_block(IN_CONTEXT, &blocks[slot], walk->corners[slot], slot);
        else if (walk->counts[slot])
            visit_boundary(IN_CONTEXT, walk->corners[slot], slot, walk->counts[slot]);
    }
    step_all(IN_CONTEXT);
}
#endif
#endif
