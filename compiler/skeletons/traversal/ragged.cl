#if TRAVERSAL == RAGGED
/* The first row from `row` on that ends after the point, or else `rows`. It is usually near. */
INLINE i64 find_row(const Given *given, i64 rows, i64 row, i64 point) {
    i64 width = 1;
    for (; row + width <= rows && given->row_ends[row + width - 1] <= point; width *= 2)
        row += width;
    for (width /= 2; width; width /= 2)
        if (row + width <= rows && given->row_ends[row + width - 1] <= point) row += width;
    return row;
}

INLINE void stand_in_row(const Given *given, Walk *walk, i64 row) {
    walk->piece = walk->panel, walk->panel = row;
    walk->from = row ? given->row_ends[row - 1] : 0;
    walk->to = row < walk->across ? given->row_ends[row] : LONG_MAX;
}

/* Goes on to the point's row, if that is another. Sinks then find the row that was left in `piece`,
 * and the new one in `panel`. */
INLINE bool reach_point(CONTEXT, i64 point) {
    if (point < walk->to) return false;
    stand_in_row(given, walk, find_row(given, walk->across, walk->panel + 1, point));
    turn_all(IN_CONTEXT);
    return true;
}

/* Lists need the points in order. A float sum adds the points of one step plainly. */
#if IN_ANY_ORDER
#define LONG_ROW (GROUP * 2)
#else
#define LONG_ROW LONG_MAX
#endif
#define MOST_TURNS 64

INLINE void visit_long_row(CONTEXT, i64 first, i64 end, i64 points) {
    reach_point(IN_CONTEXT, first);
    const Point corner = locate(walk, walk->extent, walk->panel, first - walk->from);
    const int count = end - first;
    enter_row(IN_CONTEXT, corner, 0, 1);
    UNROLL_BY_8 for (int k = 0; k < count; k += GROUP)
        visit(IN_CONTEXT, 0, (Place){moved(corner, 0, k), 0, 0, 0, BOUNDARY});
    if (end == points && walk->item == GROUP - 1) reach_point(IN_CONTEXT, points);
}

/* The points of all rows are counted through, and each group takes an equal chunk of them. Whoever
 * starts a stretch stands first in the row of the point before, so each row is left exactly once.
 * `cut` is chunks and rows. */
INLINE void traverse(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    const i64 rows = walk->across = cut.y, points = given->row_ends[rows - 1];
    walk->share = max(cover(points, cut.x * GROUP * RUN), 1L) * GROUP * RUN;
    walk->first = min(walk->group * walk->share, points);
    walk->end = min(walk->first + walk->share, points);
    walk->panel = 0;
    start_all(IN_CONTEXT, shared);
#if CPU
    const bool has_points = walk->first < walk->end;
    stand_in_row(given, walk, has_points ? find_row(given, rows, 0, walk->first - 1) : rows);
    for (; walk->first < walk->end; walk->first += walk->counts[0]) {
        reach_point(IN_CONTEXT, walk->first);
        walk->corners[0] = locate(walk, walk->extent, walk->panel, walk->first - walk->from);
        walk->counts[0] = min(min(walk->to, walk->end) - walk->first, (i64)RUN);
        visit_runs(IN_CONTEXT);
    }
    if (has_points && walk->end == points) reach_point(IN_CONTEXT, points);
#else
    /* In each step the group either goes along the rest of one long row, side by side, or gives
     * each work-item a run. That may span rows, so each of its points has a corner of its own. */
    i64 lead = 0; /* the row of the step's first point */
    do {
        lead = find_row(given, rows, lead, walk->first);
        const i64 rest = lead < rows ? min(given->row_ends[lead], walk->end) - walk->first : 0;
        const bool is_long = rest >= LONG_ROW;
        const i64 first = walk->first + walk->item * (is_long ? 1 : RUN);
        const int count = walk->counts[0] = is_long ? 0 : clamp(walk->end - first, 0L, (i64)RUN);
        const i64 next = min(first, walk->end);
        stand_in_row(given, walk,
                     next < points
                         ? find_row(given, rows, walk->item ? lead : walk->panel, next - 1)
                         : rows);
        if (is_long)
            visit_long_row(IN_CONTEXT, first, walk->first + min(rest, (i64)GROUP * MOST_TURNS),
                           points);
        EACH_COLUMN (k, count) {
            const bool is_new = reach_point(IN_CONTEXT, first + k) || k == 0;
            const Point corner = locate(walk, walk->extent, walk->panel, first - walk->from);
            if (is_new) enter_row(IN_CONTEXT, corner, 0, 1);
            visit(IN_CONTEXT, 0, (Place){corner, 0, k, 0, BOUNDARY});
        }
        if (count && first + count == points) reach_point(IN_CONTEXT, points);
        step_all(IN_CONTEXT);
        walk->first += is_long ? min(rest, (i64)GROUP * MOST_TURNS) : GROUP * RUN;
    } while (walk->first < walk->end);
#endif
    finish_all(IN_CONTEXT);
}
#endif
