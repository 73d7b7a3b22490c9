#if TRAVERSAL == WHOLE_ROWS
#ifndef FIRST_STAGE
#define FIRST_STAGE 0
#define LAST_STAGE 0
#endif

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

/* SIDE work-items walk along a row together, or along one of the pieces into which few long rows
 * are cut. Fused passes are its stages: the row goes through all of them while it is in a cache.
 * A stage among BRIEF_STAGES has one point in each row. `cut` is pieces in a row, columns in
 * a piece, and turns for each group; `steps` is rows, and turns in all. */
INLINE void traverse(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    walk->across = cut.x;
    walk->end = steps.x;
    walk->right = walk->item & (SIDE - 1);
    start_all(IN_CONTEXT, shared);
    i64 turn = walk->group * cut.z;
    do { /* every group has a turn */
        const i64 band = cut.x > 1 ? turn / cut.x : turn;
        walk->piece = turn - band * cut.x;
        walk->first = band * (GROUP / SIDE) + (u32)walk->item / SIDE;
        UNROLL for (int stage = FIRST_STAGE; stage <= LAST_STAGE; stage++) {
            const i64 columns = BRIEF_STAGES >> stage & 1 ? 1 : walk->extent.column;
            walk->stage = stage;
            if (walk->first < walk->end)
                visit_piece(IN_CONTEXT, locate(walk->extent, walk->first, walk->piece * cut.y),
                            min((walk->piece + 1) * cut.y, columns));
            turn_all(IN_CONTEXT);
#if SIDE > 1
            if (stage < LAST_STAGE) barrier(CLK_GLOBAL_MEM_FENCE);
#endif
        }
    } while (++turn < min((walk->group + 1) * cut.z, steps.y));
    finish_all(IN_CONTEXT);
}
#endif
