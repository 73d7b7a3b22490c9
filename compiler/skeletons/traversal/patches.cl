#define PATCHES 8
#if TRAVERSAL == PATCHES
/* A patch is ABREAST of the blocks that the tables' indices follow, side by side. A team of TEAM
 * work-items visits all of its points, and so has its cells to itself; see table/patch.cl. */

/* The first point of a block, or the grid's end. */
INLINE Point block_corner(const Given *given, const Walk *walk, long4 block) {
    const Point end = walk->extent;
    const long4 at = block * given->spans - given->offsets;
    return (Point){RANK < 4 ? block.x : clamp(at.x, 0L, end.volume),
                   RANK < 3 ? block.y : clamp(at.y, 0L, end.plane),
                   RANK < 2 ? block.z : clamp(at.z, 0L, end.row), clamp(at.w, 0L, end.column)};
}

INLINE Point point_in_patch(const Walk *walk, Point first, Point size, int row, int column) {
    const Point at = locate(walk, size, row, column);
    return (Point){first.volume + at.volume, first.plane + at.plane, first.row + at.row,
                   first.column + at.column};
}

/* On a GPU, `side` of the team sit next to each other. Their runs lie where those of tiles would,
 * and so are aligned. One that the patch cuts short, or that needs a border, goes point by point.
 */
INLINE void visit_patch(CONTEXT, Point first, Point size, int rows) {
    const int columns = size.column;
#if CPU
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column += RUN) {
            walk->corners[0] = point_in_patch(walk, first, size, row, column);
            walk->counts[0] = min(columns - column, RUN);
            enter_columns(IN_CONTEXT, walk->corners[0], walk->counts[0]);
            visit_runs(IN_CONTEXT);
        }
    }
#else
    const int side = TEAM > 1 ? walk->side : 1,
              start = (walk->right & (side - 1)) * RUN -
                      (int)((first.column - walk->low.column) & (RUN - 1));
    int row = start < columns ? walk->right / side : rows, column = start;
    while (row < rows) {
        Block blocks[RUNS];
        int in_rows[RUNS], in_columns[RUNS];
        u32 whole = 0, broken = 0;
        UNROLL for (int slot = 0; slot < RUNS; slot++) {
            const Point corner = point_in_patch(walk, first, size, row, column);
            in_rows[slot] = row, in_columns[slot] = column;
            if (row < rows && column >= 0 && column + RUN <= columns &&
                is_inner_row(walk, corner) && corner.column >= walk->low.column &&
                corner.column < walk->high.column) {
                load_all(IN_CONTEXT, &blocks[slot], corner);
                whole |= 1 << slot;
            } else if (row < rows) {
                broken |= 1 << slot;
            }
            column += side * RUN;
            if (column >= columns) column = start, row += TEAM / side;
        }
        UNROLL for (int slot = 0; slot < RUNS; slot++) {
            if (whole >> slot & 1)
                visit_block(IN_CONTEXT, &blocks[slot],
                            point_in_patch(walk, first, size, in_rows[slot], in_columns[slot]), 0);
        }
        ROLLED for (int y = in_rows[0], x = in_columns[0]; broken; broken >>= 1) {
            ROLLED for (int k = max(x, 0); broken & 1 && k < min(x + RUN, columns); k++)
                visit_boundary(IN_CONTEXT, point_in_patch(walk, first, size, y, k), 0, 1);
            x += side * RUN;
            if (x >= columns) x = start, y += TEAM / side;
        }
    }
#endif
}

/* `cut` is the patches along each axis; `steps` is patches in all, turns for each group, and side.
 */
INLINE void traverse(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    walk->side = steps.z;
    walk->right = walk->item % TEAM;
    walk->end = steps.x;
    i64 turn = walk->group * steps.y;
    do { /* every group has a turn */
        walk->first = turn * (GROUP / TEAM) + walk->item / TEAM;
        const u32 patch = walk->first, row = RANK < 2 ? 0 : patch / (u32)cut.w,
                  plane = RANK < 3 ? 0 : row / (u32)cut.z,
                  volume = RANK < 4 ? 0 : plane / (u32)cut.y;
        const long4 block = (long4)(volume, plane - volume * (u32)cut.y, row - plane * (u32)cut.z,
                                    (i64)(patch - row * (u32)cut.w) * ABREAST);
        const Point first = block_corner(given, walk, block),
                    end = block_corner(given, walk, block + (long4)(1, 1, 1, ABREAST)),
                    size = {end.volume - first.volume, end.plane - first.plane, end.row - first.row,
                            end.column - first.column};
        const int rows = walk->first < walk->end ? size.volume * size.plane * size.row : 0;
        walk->tile = point_of(block);
        start_all(IN_CONTEXT, shared);
        if (rows && size.column) visit_patch(IN_CONTEXT, first, size, rows);
        finish_all(IN_CONTEXT);
    } while (++turn < (walk->group + 1) * steps.y && turn * (GROUP / TEAM) < steps.x);
}
#endif
