#if LINE_BUFFER
/* A temp that is never stored. A work-item makes the rows that its columns need, LINE_COUNT of them
 * from LINES_ABOVE above the point, and replaces the oldest as it moves down. */
INLINE void keep_element(State *state, u32 line, int k, LineElement element) {
    UNROLL for (int lane = 0; lane < LINE_LANES; lane++) {
        state->lines[line][lane][k] = ((LineLane *)&element)[lane];
    }
}

INLINE void make_line(CONTEXT, Block *block, Place at, int count, int below) {
    const u32 line = LINE_OF(at, below);
    if (at.source == LOADED) {
        EACH_COLUMN (k, RUN) {
            const Place place = {at.corner, at.row + below, k, 0, LOADED};
            keep_element(state, line, k, make_element(IN_CONTEXT, block, place));
        }
        return;
    }
    const index_t row = AT_ROW(at) + below;
    const Point corner = {0, 0, LINE_ROW(row, walk->extent.row), at.corner.column};
#if CPU
    int from, to;
    find_inside(walk, corner, count, &from, &to);
    AT_ONCE for (int k = from; k < to; k++) {
        keep_element(state, line, k, make_element(IN_CONTEXT, 0, (Place){corner, 0, k, 0, INSIDE}));
    }
    ONE_BY_ONE for (int boundary = 0; boundary < count - (to - from); boundary++) {
        const int k = boundary < from ? boundary : boundary + to - from;
        keep_element(state, line, k,
                     make_element(IN_CONTEXT, 0, (Place){corner, 0, k, 0, BOUNDARY}));
    }
#else
    keep_element(state, line, 0, make_element(IN_CONTEXT, 0, (Place){corner, 0, 0, 0, BOUNDARY}));
#endif
#ifdef LINE_OUTSIDE
    EACH_COLUMN (k, row == corner.row ? 0 : count) keep_element(state, line, k, LINE_OUTSIDE);
#endif
}

INLINE void advance_lines(CONTEXT, Block *block, Place at, int count) {
    const int last = LINE_COUNT - 1 - LINES_ABOVE;
#if CPU
    ROLLED for (int below = walk->is_top ? -LINES_ABOVE : last; below <= last; below++) {
        make_line(IN_CONTEXT, block, at, count, below);
    }
    walk->is_top = false;
#else
    UNROLL for (int below = -LINES_ABOVE; below <= last; below++) {
        if (at.row == 0 || below == last) make_line(IN_CONTEXT, block, at, count, below);
    }
#endif
}
#endif
