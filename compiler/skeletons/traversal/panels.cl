#if TRAVERSAL == PANELS
INLINE Point panel_corner(Point extent, long4 steps, i64 row, i64 column) {
    return (Point){RANK < 4 ? 0 : row / steps.x % extent.volume,
                   RANK < 3 ? 0 : row / steps.y % extent.plane,
                   RANK < 3 ? row : row / steps.z % extent.row, column};
}

/* Moves along the fastest axis, which spares the divisions. False if that leaves the grid. */
INLINE bool step_down(Point *corner, Point extent, long4 steps, int rows) {
    *corner = (Point){corner->volume + (RANK == 4 && steps.x == 1 ? rows : 0),
                      corner->plane + (steps.y == 1 ? rows : 0),
                      corner->row + (steps.z == 1 ? rows : 0), corner->column};
    return corner->volume < extent.volume && corner->plane < extent.plane &&
           corner->row < extent.row;
}

/* A group walks down a panel, each work-item in its own columns. Rows are counted through the outer
 * axes in the order that `steps` gives, and no panel spans two stacks of them. `cut` is side, rows
 * in a stack, rows in a panel, and panels in all. */
INLINE void traverse(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    const Point extent = walk->extent;
    walk->side = cut.x;
    walk->across = cover(extent.column, walk->side * RUN);
    walk->share = cover(cut.y, cut.z);
    const int down = GROUP / walk->side, right = walk->item % walk->side,
              below = walk->item / walk->side;
    start_all(IN_CONTEXT, shared);
    walk->panel = walk->group;
    do { /* every group has a panel, and no panel is empty */
        const i64 level = walk->panel / walk->across, stack = level / walk->share;
        const i64 column = (walk->panel % walk->across * walk->side + right) * RUN;
        const int count = clamp(extent.column - column, 0L, (i64)RUN);
        walk->first = stack * cut.y + level % walk->share * cut.z;
        walk->end = min(walk->first + cut.z, (stack + 1) * cut.y);
#if BY_SLABS
        walk->first = rows_before(extent, walk->from), walk->end = rows_before(extent, walk->to);
#endif
        enter_columns(IN_CONTEXT, (Point){0, 0, 0, column}, count);
        Point corner = panel_corner(extent, steps, walk->first + below, column);
        do {
            UNROLL for (int slot = 0; slot < RUNS; slot++) {
                const i64 row = walk->first + slot * down + below;
                walk->counts[slot] = row < walk->end ? count : 0;
                if (RANK < 3) corner = in_row(corner, row);
                walk->corners[slot] = corner;
                if (RANK >= 3 && !step_down(&corner, extent, steps, down))
                    corner = panel_corner(extent, steps, row + down, column);
            }
            visit_runs(IN_CONTEXT);
            walk->first += down * RUNS;
        } while (walk->first < walk->end);
        turn_all(IN_CONTEXT);
        walk->panel += walk->groups;
    } while (walk->panel < cut.w);
    finish_all(IN_CONTEXT);
}
#endif
