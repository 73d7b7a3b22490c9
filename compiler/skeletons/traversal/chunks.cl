#if TRAVERSAL == CHUNKS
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
            const i64 row = RANK < 2 || run < walk->across ? 0 : run / walk->across;
            const i64 column = (run - row * walk->across) * RUN,
                      left = walk->extent.column - column;
            walk->corners[slot] = locate(walk->extent, row, column);
            walk->counts[slot] = run >= walk->end ? 0 : left < RUN ? left : RUN;
        }
        visit_runs(IN_CONTEXT);
        walk->first += GROUP * RUNS;
    } while (RANK && walk->first < walk->end);
    finish_all(IN_CONTEXT);
}
#endif
