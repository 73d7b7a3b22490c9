#if TRAVERSAL == CHUNKS && LOOKS_BACK
/* With TOTALS, the next batch that no group has taken; else the next that one has put off. Past the
 * last, it is one whose runs are not in the grid. */
INLINE void take_batch(const Given *given, Walk *walk) {
    if (walk->item == 0) {
        u32 batch = TOTALS ? atomic_inc(given->queue) : UINT_MAX;
        if (!TOTALS && walk->share < given->queue[1]) batch = given->queue[2 + walk->share];
        walk->exchange[0] = batch;
    }
    SYNC();
    walk->share += walk->groups;
    walk->panel = (u32)walk->exchange[0];
    walk->first = walk->panel * (GROUP * RUNS);
}

/* A warp has a stretch of the batch's runs. */
INLINE void visit_batch(CONTEXT, bool is_whole) {
    const i64 first = walk->first + WARP_OF(walk) * WARP_LANES * RUNS + LANE_OF(walk);
    const int points = clamp(walk->extent.column - first * RUN, 0L, 1L << 30);
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        walk->corners[slot] = (Point){0, 0, 0, (first + slot * WARP_LANES) * RUN};
        walk->counts[slot] = is_whole ? RUN : clamp(points - slot * WARP_LANES * RUN, 0, RUN);
    }
    visit_runs(IN_CONTEXT);
}

/* Each group takes one step's runs at a time, as order/look_back.cl explains. `cut.y` is the runs
 * in all. */
INLINE void traverse(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    walk->share = walk->group;
    walk->across = walk->end = cut.y;
    start_all(IN_CONTEXT, shared);
    take_batch(given, walk);
#if TOTALS && WARP_LANES > 1
    /* A loop that never meets the grid's end takes half the registers. So a last batch that is cut
     * short is put off, once it has fed the other sinks. */
    for (; (walk->first + GROUP * RUNS) * RUN <= walk->extent.column; take_batch(given, walk))
        visit_batch(IN_CONTEXT, true);
    if (walk->first < walk->end && walk->item == 0) put_off(given->queue, walk);
    ROLLED for (i64 column = walk->first * RUN + walk->item; column < walk->extent.column;
                column += GROUP) visit_boundary(IN_CONTEXT, (Point){0, 0, 0, column}, 0, 1);
#else
    do {
        visit_batch(IN_CONTEXT, false);
        take_batch(given, walk);
    } while (walk->first < walk->end);
#endif
    SYNC();
    finish_all(IN_CONTEXT);
}
#elif TRAVERSAL == CHUNKS
/* Each group takes one stretch of runs, in row-major order. `cut` is runs in a chunk, runs in all,
 * and whether only a chunk's last row is wanted. */
INLINE void traverse(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    walk->across = cover(walk->extent.column, RUN);
    walk->share = cut.x;
    walk->first = walk->group * walk->share;
    walk->end = min(walk->first + walk->share, cut.y);
#if BY_SLABS
    walk->first = rows_before(walk->extent, walk->from) * walk->across;
    walk->end = rows_before(walk->extent, walk->to) * walk->across;
#endif
    walk->tail = (walk->end - 1) / walk->across * walk->across;
    start_all(IN_CONTEXT, shared);
    /* It skips whole steps, since a float sum must round as it does in the other sweep. */
    if (cut.z) walk->first += max(walk->tail - walk->first, 0L) / (GROUP * RUNS) * (GROUP * RUNS);
    do { /* no chunk is empty */
        UNROLL for (int slot = 0; slot < RUNS; slot++) {
            const i64 run = walk->first + slot * GROUP + walk->item;
            const i64 row = RANK < 2 ? 0 : quotient(run, walk->across, walk->inverses.column);
            const i64 column = (run - row * walk->across) * RUN,
                      left = walk->extent.column - column;
            walk->corners[slot] = locate(walk, walk->extent, row, column);
            walk->counts[slot] = run >= walk->end ? 0 : left < RUN ? left : RUN;
        }
        visit_runs(IN_CONTEXT);
        walk->first += GROUP * RUNS;
    } while (RANK && walk->first < walk->end);
    finish_all(IN_CONTEXT);
}
#endif
