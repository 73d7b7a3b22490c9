#if CPU
#if COPIES
#define IN_RUN COPIED
#else
#define IN_RUN INSIDE
#endif

IN_LOOP void visit_column(CONTEXT, Block *block, const Point *corner, int column, int halved,
                          bool is_early) {
    visit(IN_CONTEXT, block, (Place){*corner, 0, column, 0, IN_RUN, 0, halved, is_early});
}

/* Points that need no border, in a tight loop. It vectorizes unless they feed a sink in turn. */
INLINE void visit_inside(CONTEXT, Block *block, Point corner, int from, int to, bool early) {
#if !defined(AT_ONCE) && TRAVERSAL == RAGGED
    /* Most rows are too short to unroll, and Clang would gather what lies side by side. */
    ONE_BY_ONE for (int k = from; k < to; k++)
        visit(IN_CONTEXT, block, (Place){corner, 0, k, 0, IN_RUN, k & 7});
#elif !defined(AT_ONCE)
    for (; from + 8 <= to; from += 8) {
        UNROLL for (int copy = 0; copy < 8; copy++)
            visit(IN_CONTEXT, block, (Place){corner, 0, from + copy, 0, IN_RUN, copy});
    }
    for (; from < to; from++) visit(IN_CONTEXT, block, (Place){corner, 0, from, 0, IN_RUN});
#else
#if HALVES
    AT_ONCE for (int k = from / 2; k < to / 2; k++) {
        visit_column(IN_CONTEXT, block, &corner, 2 * k, k, early);
        visit_column(IN_CONTEXT, block, &corner, 2 * k + 1, k, early);
    }
#else
    AT_ONCE for (int k = from; k < to; k++) visit_column(IN_CONTEXT, block, &corner, k, 0, early);
#endif
#endif
}

/* One step: one run. */
INLINE void visit_runs(CONTEXT) {
    const Point corner = walk->corners[0];
    /* A loop that seems to repeat a single point misleads Intel's vectorizer. */
    const int count = RANK ? walk->counts[0] : 1;
    int from = 0, to = count;
    Block block;
#if COPIES
    copy_all(IN_CONTEXT, &block, (Place){corner}, count);
#elif WINDOWS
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
#if EARLY_INDICES && VECTORIZES
    visit_inside(IN_CONTEXT, &block, corner, from, to, true);
#endif
    visit_inside(IN_CONTEXT, &block, corner, from, to, false);
    ONE_BY_ONE for (int k = 0; k < count - (to - from); k++)
        visit(IN_CONTEXT, 0, (Place){corner, 0, k < from ? k : k + to - from, 0, BOUNDARY});
    step_all(IN_CONTEXT);
}
#endif
