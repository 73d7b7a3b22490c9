#if CPU
/* Points that need no border, in a tight loop. It vectorizes unless they feed a sink in turn. */
INLINE void visit_inside(CONTEXT, Point corner, int from, int to) {
#ifndef AT_ONCE
    for (; from + 8 <= to; from += 8) {
        UNROLL for (int copy = 0; copy < 8; copy++)
            visit(IN_CONTEXT, 0, (Place){corner, 0, from + copy, 0, INSIDE, copy});
    }
    for (; from < to; from++) visit(IN_CONTEXT, 0, (Place){corner, 0, from, 0, INSIDE});
#else
#if HALVES
    AT_ONCE for (int k = from / 2; k < to / 2; k++) {
        visit(IN_CONTEXT, 0, (Place){corner, 0, 2 * k, 0, INSIDE, 0, k});
        visit(IN_CONTEXT, 0, (Place){corner, 0, 2 * k + 1, 0, INSIDE, 0, k});
    }
#else
    AT_ONCE for (int k = from; k < to; k++) visit(IN_CONTEXT, 0, (Place){corner, 0, k, 0, INSIDE});
#endif
#endif
}

/* One step: one run. */
INLINE void visit_runs(CONTEXT) {
    const Point corner = walk->corners[0];
    /* A loop that seems to repeat a single point misleads Intel's vectorizer. */
    const int count = RANK ? walk->counts[0] : 1;
    int from = 0, to = count;
#if WINDOWS
    find_inside(walk, corner, count, &from, &to);
#endif
#if HALVES
    to &= -2, from = min(from + from % 2, to);
#endif
#if PREFETCHES
    const Point later = TRAVERSAL != PANELS ? moved(corner, 0, 2 * RUN)
                                            : moved(corner, 1 + RUN / walk->extent.column, 0);
    prefetch_all(IN_CONTEXT, later, count);
#endif
    enter_row(IN_CONTEXT, corner, 0, count);
#if LINE_BUFFER
    advance_lines(IN_CONTEXT, 0, (Place){corner, 0, 0, 0, BOUNDARY}, count);
#endif
    visit_inside(IN_CONTEXT, corner, from, to);
    ONE_BY_ONE for (int k = 0; k < count - (to - from); k++)
        visit(IN_CONTEXT, 0, (Place){corner, 0, k < from ? k : k + to - from, 0, BOUNDARY});
    step_all(IN_CONTEXT);
}
#endif
