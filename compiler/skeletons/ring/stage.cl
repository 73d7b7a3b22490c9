/* Runs a stage of a pipeline over one row of its GRID, LEAD rows ahead of the step's.
 *   FEEDS    it feeds sinks, and so visits only the strip's own points
 *   IN_TURN  neighbouring points may update the same state
 *   AT_ONCE  otherwise, how a CPU vectorizes them
 *   PAIRS    neighbouring points read one column of a ring, so a CPU takes them together
 *   SHARE    the 32nds of the next step's columns, from SHARE_START, that a CPU prefetches between
 *            the stretches of this row. Memory is then busy all the time that the stages are. */
INLINE void SELF(visit)(CONTEXT, Spot at);
INLINE void SELF(row)(STRIP, Step step);

/* `from` is where in the run its points start. */
INLINE Spot SELF(spot)(const Strip *strip, Step step, int from, int k, int halved) {
    const int row = coordinate(step, step.row + SELF(LEAD), strip->height);
    return (Spot) {
        strip->volume, strip->plane, row, coordinate(step, strip->first + from + k, strip->width),
            from + k, from / 2 + halved, SELF(LEAD) + step.phase, SELF(RATE), SELF(SHIFT),
            step.turn, strip->zero,
#if SINKS
        {
            {strip->volume, strip->plane, row, strip->first + from}, 0, k, 0, INSIDE, k & 7, 0
        }
#endif
    };
}

IN_LOOP void SELF(visit_column)(CONTEXT, const Strip *strip, const Step *step, int from, int k,
                                int halved) {
    SELF(visit)(given, state, walk, SELF(spot)(strip, *step, from, k, halved));
}

#define VISIT(k, halved) SELF(visit_column)(given, state, walk, strip, &step, from, k, halved)
INLINE void SELF(run)(STRIP, Step step) {
    const int from = CPU && SELF(FEEDS) ? HALO_LEFT >> SELF(SHIFT) : 0;
#if SELF(FEEDS)
    const int count = strip->right - strip->first - from;
    if (step.row < strip->top || step.row >= strip->bottom || count <= 0 ||
        strip->first + from < strip->left)
        return;
#else
    const int count = strip->count & -32;
    if (!is_due(strip, step, SELF(LEAD), SELF(ABOVE))) return;
#endif
#if !CPU
    UNROLL for (int k = 0; k < RUN >> SELF(SHIFT); k++) {
        if (!SELF(FEEDS) || step.is_inside || k < count) VISIT(k, k / 2);
    }
#else
    const int length = RANK > 1 ? STRETCH : RUN;
    ROLLED for (int start = 0; start < count; start += length) {
        const int end = start + length < count ? start + length : count;
        if (RANK > 1 && !step.phase)
            prefetch_rows(
                given, strip, step.row / SELF(RATE) + 1,
                (strip->origin + (strip->count * SELF(SHARE_START) + start * SELF(SHARE)) / 32) *
                    (1 << SELF(SHIFT)),
                (STRETCH * SELF(SHARE) / 32) << SELF(SHIFT));
#if SELF(IN_TURN)
        UNROLL_BY_8 for (int k = start; k < end; k++) VISIT(k, k / 2);
#elif SELF(PAIRS)
        SELF(AT_ONCE) for (int k = start / 2; k < end / 2; k++) {
            VISIT(2 * k, k);
            VISIT(2 * k + 1, k);
        }
        if (end % 2) VISIT(end - 1, end / 2);
#else
        SELF(AT_ONCE) for (int k = start; k < end; k++) VISIT(k, 0);
#endif
    }
#endif
#if SELF(FEEDS)
    walk->corners[0] = (Point){strip->volume, strip->plane, step.row, strip->first + from};
    walk->counts[0] = count;
    step_all(given, state, walk);
#endif
}
#undef VISIT

INLINE void SELF(step)(STRIP, Step step, int phase) {
    const Strip own =
        strip_at_pace(strip, SELF(RATE), SELF(SHIFT), SELF(GRID).row, SELF(GRID).column);
    SELF(row)(given, state, walk, shared, &own, step_at_pace(step, SELF(RATE), phase));
}
