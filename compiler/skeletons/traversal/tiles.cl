#if TRAVERSAL == TILES
/* The boundary is a slab for each axis: outside on that axis, inside on those before it. */
INLINE i64 slab_length(const Walk *walk, int outside, int axis) {
    const i64 extent = along(walk->extent, axis),
              inner = along(walk->high, axis) - along(walk->low, axis);
    return axis < outside ? inner : axis == outside ? extent - inner : extent;
}

/* Boundary point number `index`. Its slab is found first, since divisions are slow. */
INLINE Point boundary_point(const Walk *walk, i64 index) {
    i64 at[4] = {0};
    int outside = 4 - RANK;
    UNROLL for (int slab = 4 - RANK; slab < 3; slab++) {
        i64 points = 1;
        UNROLL for (int axis = 4 - RANK; axis < 4; axis++) points *= slab_length(walk, slab, axis);
        if (outside == slab && index >= points) index -= points, outside++;
    }
    UNROLL for (int axis = 3; axis >= 4 - RANK; axis--) {
        const i64 low = along(walk->low, axis), inner = along(walk->high, axis) - low,
                  length = max(slab_length(walk, outside, axis), 1L);
        const i64 rest = axis > 4 - RANK ? index / length : 0, k = index - rest * length;
        at[axis] = axis < outside ? low + k : axis == outside && k >= low ? k + inner : k;
        index = rest;
    }
#if BY_SLABS
    at[4 - RANK] += walk->from;
#endif
    return (Point){at[0], at[1], at[2], at[3]};
}

/* `first` is the interior's corner. Its *bands* of blocks are counted through all outer axes. */
INLINE Point corner_of(const Walk *walk, Point first, count_t band, i64 column) {
    const Point low = walk->low, high = walk->high;
    const Point bands = {high.volume - low.volume, high.plane - low.plane,
                         (u64)(high.row - low.row) / ROWS},
                at = locate(walk, bands, band, column);
    return (Point){first.volume + at.volume, first.plane + at.plane, first.row + at.row * ROWS,
                   first.column + at.column};
}

#if DOWNWARD
/* Rows are too short for several runs, so a work-item takes its own in bands that are `down` apart.
 */
INLINE void visit_tile(CONTEXT, Point first, count_t band, i64 column, int down, count_t bands) {
    Block blocks[RUNS];
    Point corners[RUNS];
    column += walk->right * RUN;
    if (first.column + column < walk->low.column || first.column + column >= walk->high.column)
        return;
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        corners[slot] = corner_of(walk, first, band + slot * down, column);
        if (band + slot * down < bands) load_all(IN_CONTEXT, &blocks[slot], corners[slot]);
    }
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        if (band + slot * down < bands) visit_block(IN_CONTEXT, &blocks[slot], corners[slot], slot);
    }
}
#else
INLINE void visit_tile(CONTEXT, Point first, count_t band, i64 column, int down, count_t bands) {
    const int spacing = walk->side * RUN;
    Point corner = corner_of(walk, first, band, column);
    Block blocks[RUNS];
#if STAGED
    walk->tile = corner;
#endif
    corner = moved(corner, 0, walk->right * RUN);
    if (corner.column >= walk->low.column &&
        corner.column + (RUNS - 1) * spacing < walk->high.column) {
        Point corners[RUNS];
        UNROLL for (int slot = 0; slot < RUNS; slot++, corner = moved(corner, 0, spacing))
            load_all(IN_CONTEXT, &blocks[slot], corners[slot] = corner);
        UNROLL for (int slot = 0; slot < RUNS; slot++)
            visit_block(IN_CONTEXT, &blocks[slot], corners[slot], slot);
    } else if (RUNS > 1) {
        ROLLED for (int slot = 0; slot < RUNS; slot++, corner = moved(corner, 0, spacing)) {
            if (corner.column < walk->low.column || corner.column >= walk->high.column) continue;
            load_all(IN_CONTEXT, &blocks[0], corner);
            visit_block(IN_CONTEXT, &blocks[0], corner, 0);
        }
    }
}
#endif

/* Groups stride over tiles of whole blocks, between `low` and `high`. What is left, the boundary,
 * goes one point to a work-item. `cut` is side, first column, boundary points and tiles across;
 * `steps` is bands of blocks, 2^20 / side, and work-items one above another. */
INLINE void traverse(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    walk->side = cut.x;
#if BY_SLABS
    crop_to_slabs(walk, &cut, &steps);
#endif
    start_all(IN_CONTEXT, shared);
    for (i64 index = walk->group * GROUP + walk->item; index < cut.z;
         index += walk->groups * GROUP) {
        visit_boundary(IN_CONTEXT, boundary_point(walk, index), 0, 1);
        step_all(IN_CONTEXT);
#if STAGED && SWAR
        break;
#endif
    }

    Point first = in_column(walk->low, cut.y);
#if BY_SLABS
    first = with_first_axis(first, FIRST_AXIS(first) + walk->from);
#endif
#if EVEN
    /* This changes nothing, but shows the compiler that blocks start at even coordinates. */
    first = (Point){first.volume, first.plane, first.row & (ROWS % 2 ? -1 : -2), 0};
#endif
    const int down = steps.z, below = walk->item * (int)steps.y >> 20;
    const count_t across = cut.w, bands = steps.x;
    walk->right = walk->item - below * walk->side;
#if STAGED
    walk->tile = in_column(walk->tile, -1);
#endif
    count_t tile = walk->group, band = below < down ? below : bands;
    while (across) {
        if (tile >= across) {
            const count_t levels = quotient(tile, across, walk->inverses.column);
            band += levels * down * (DOWNWARD ? RUNS : 1);
            tile -= levels * across;
        }
        if (band >= bands) break;
        visit_tile(IN_CONTEXT, first, band, tile * walk->side * (DOWNWARD ? RUN : RUNS * RUN), down,
                   bands);
        tile += walk->groups;
        step_all(IN_CONTEXT);
/* Each tile has its own group. A loop would keep its invariants in registers, which SWAR needs. */
#if STAGED && SWAR
        break;
#endif
    }
#if STAGED
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); /* others may have loaded what it stores */
    for (int k = walk->right; k < 32 * ROWS && walk->tile.column >= 0; k += walk->side)
        store_staged_row(IN_CONTEXT, walk->tile, k / 32, k % 32);
#endif
    finish_all(IN_CONTEXT);
}
#endif
