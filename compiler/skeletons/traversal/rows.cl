#if TRAVERSAL == WHOLE_ROWS
/* From `corner` to the column `end`. On a GPU, points that make no whole run or need a border go
 * one to a work-item. */
INLINE void visit_piece(CONTEXT, Point corner, i64 end) {
#if CPU
    for (; corner.column < end; corner = moved(corner, 0, RUN)) {
        walk->corners[0] = corner;
        walk->counts[0] = min(end - corner.column, (i64)RUN);
        visit_runs(IN_CONTEXT);
    }
#else
    const i64 start = corner.column;
    i64 from = start, to = end;
#if WINDOWS
    from = max(start, walk->low.column + RUN - 1 & -RUN);
    to = is_inner_row(walk, corner) ? min(end, walk->high.column) : 0;
#endif
    to = from + (max(to - from, 0L) & -RUN);
    /* Every other stage goes backwards, and so starts with what is still in the cache. */
    const i64 stride = RUNS * SIDE * RUN, last = from + (to - from - 1) / stride * stride;
    const bool is_back = walk->stage % 2;
    for (i64 column = (is_back ? last : from) + walk->right * RUN;
         is_back ? column >= from : column < to; column += is_back ? -stride : stride) {
        const int left = min(to - column, (i64)INT_MAX);
        Block blocks[RUNS];
        UNROLL for (int slot = 0; slot < RUNS; slot++) {
            corner = in_column(corner, column + slot * SIDE * RUN);
            if (slot * SIDE * RUN < left) load_all(IN_CONTEXT, &blocks[slot], corner);
        }
        UNROLL for (int slot = 0; slot < RUNS; slot++) {
            corner = in_column(corner, column + slot * SIDE * RUN);
            if (slot * SIDE * RUN < left) visit_block(IN_CONTEXT, &blocks[slot], corner, slot);
        }
        step_all(IN_CONTEXT);
    }
    ROLLED for (i64 column = start + walk->right; column < end - (to - from); column += SIDE) {
        corner = in_column(corner, column < from ? column : column + to - from);
        visit_boundary(IN_CONTEXT, corner, 0, 1);
        step_all(IN_CONTEXT);
    }
#endif
}

/* With HELD, a row is one step of whole runs. `blocks` last through the stages, so a later one
 * loads only what no earlier one has. That comes from a cache, and so need not be asked for early.
 */
#if HELD
INLINE void visit_held(CONTEXT, Block *blocks) {
    const Point first = in_column(walk->tile, walk->right * RUN);
    const int left = walk->extent.column - first.column, together = walk->stage ? 2 : RUNS;
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        UNROLL for (int next = 0; next < RUNS; next++) {
            if (next / together * together == slot && (next < RUNS - 1 || next * SIDE * RUN < left))
                load_all(IN_CONTEXT, &blocks[next], moved(first, 0, next * SIDE * RUN));
        }
        if (slot < RUNS - 1 || slot * SIDE * RUN < left)
            visit_block(IN_CONTEXT, &blocks[slot], moved(first, 0, slot * SIDE * RUN), slot);
    }
    step_all(IN_CONTEXT);
}
#endif

/* SIDE work-items walk along a row together, or along one of the pieces into which few long rows
 * are cut. Fused passes are its stages: the row goes through all of them while it is in a cache.
 * A stage among BRIEF_STAGES has one point in each row. `cut` is pieces in a row, columns in
 * a piece, and turns for each group; `steps` is rows, and turns in all. */
INLINE void traverse(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    walk->across = cut.x;
    walk->end = steps.x;
    walk->right = walk->item & (SIDE - 1);
    start_all(IN_CONTEXT, shared);
    Block blocks[RUNS];
    i64 turn = walk->group * (HELD ? 1 : cut.z);
    do { /* every group has a turn */
        const i64 band = HELD ? turn : quotient(turn, cut.x, walk->inverses.column);
        walk->piece = HELD ? 0 : turn - band * cut.x;
        walk->first = band * (GROUP / SIDE) + (u32)walk->item / SIDE;
        walk->tile = locate(walk, walk->extent, walk->first, walk->piece * cut.y);
        UNROLL for (int stage = FIRST_STAGE; stage <= LAST_STAGE; stage++) {
            const i64 columns = BRIEF_STAGES >> stage & 1 ? 1 : walk->extent.column;
            walk->stage = stage;
#if HELD
            if (walk->first < walk->end && !(BRIEF_STAGES >> stage & 1))
                visit_held(IN_CONTEXT, blocks);
            else
#endif
                if (walk->first < walk->end)
                visit_piece(IN_CONTEXT, walk->tile, min((walk->piece + 1) * cut.y, columns));
            turn_all(IN_CONTEXT);
#if SIDE > 1
            if (stage < LAST_STAGE) barrier(CLK_GLOBAL_MEM_FENCE);
#endif
        }
    } while (!HELD && ++turn < min((walk->group + 1) * cut.z, steps.y));
    finish_all(IN_CONTEXT);
}
#endif
