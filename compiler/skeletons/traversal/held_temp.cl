#if HOLDS_TEMP
/* A temp that is never stored. A work-item makes the rows that its columns need, TEMP_LINES of them
 * from TEMP_BACK above the point, and replaces the oldest as it moves down. */
INLINE void keep_element(State *state, u32 line, int k, TempElement element) {
    UNROLL for (int lane = 0; lane < TEMP_LANES; lane++) {
        state->lines[line][lane][k] = ((TempLane *)&element)[lane];
    }
}

INLINE void make_line(CONTEXT, Block *block, Place at, int count, int below) {
    const u32 line = TEMP_LINE(at, below);
    if (at.reach == LOADED) {
        EACH_COLUMN (k, RUN) {
            const Place place = {at.corner, at.row + below, k, 0, LOADED};
            keep_element(state, line, k, make_element(IN_CONTEXT, block, place));
        }
        return;
    }
    const index_t row = AT_ROW(at) + below;
    const Point corner = {0, 0, TEMP_ROW(row, walk->extent.row), at.corner.column};
#if CPU
    int from, to;
    find_inside(walk, corner, count, &from, &to);
    AT_ONCE for (int k = from; k < to; k++) {
        keep_element(state, line, k, make_element(IN_CONTEXT, 0, (Place){corner, 0, k, 0, INSIDE}));
    }
    ONE_BY_ONE for (int rim = 0; rim < count - (to - from); rim++) {
        const int k = rim < from ? rim : rim + to - from;
        keep_element(state, line, k, make_element(IN_CONTEXT, 0, (Place){corner, 0, k, 0, RIM}));
    }
#else
    keep_element(state, line, 0, make_element(IN_CONTEXT, 0, (Place){corner, 0, 0, 0, RIM}));
#endif
#ifdef TEMP_OUTSIDE
    EACH_COLUMN (k, row == corner.row ? 0 : count) keep_element(state, line, k, TEMP_OUTSIDE);
#endif
}

INLINE void hold_temp(CONTEXT, Block *block, Place at, int count) {
    const int last = TEMP_LINES - 1 - TEMP_BACK;
#if CPU
    ROLLED for (int below = walk->is_top ? -TEMP_BACK : last; below <= last; below++) {
        make_line(IN_CONTEXT, block, at, count, below);
    }
    walk->is_top = false;
#else
    UNROLL for (int below = -TEMP_BACK; below <= last; below++) {
        if (at.row == 0 || below == last) make_line(IN_CONTEXT, block, at, count, below);
    }
#endif
}
#endif
