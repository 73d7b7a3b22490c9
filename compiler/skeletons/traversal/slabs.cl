#ifdef BY_SLABS
#define FIRST_AXIS(point) along(point, 4 - RANK)

INLINE Point with_first_axis(Point at, i64 first) {
    return (Point){RANK == 4 ? first : at.volume, RANK == 3 ? first : at.plane,
                   RANK == 2 ? first : at.row, RANK == 1 ? first : at.column};
}

/* `slabs` is cells in a slice, cells for one first index of the table, and how much of the grid's
 * first axis feeds those. */
INLINE void find_slabs(Walk *walk, long4 slabs) {
    const i64 length = FIRST_AXIS(walk->extent), cell = walk->slice * slabs.x;
    walk->from = cell / slabs.y * slabs.z;
    walk->to = min(min(cover(cell + slabs.x, slabs.y), cover(length, slabs.z)) * slabs.z, length);
}

INLINE i64 rows_before(Point extent, i64 first) {
    return first * (RANK > 3 ? extent.plane : 1) * (RANK > 2 ? extent.row : 1);
}

/* For tiles: makes the slabs the whole grid, which then starts at `from`. They are widened to whole
 * blocks, since feeds of other slices are dropped anyway. */
INLINE void crop_to_slabs(Walk *walk, long4 *cut, long4 *steps) {
    const i64 low = FIRST_AXIS(walk->low), high = FIRST_AXIS(walk->high),
              block = RANK == 2 ? ROWS : 1;
    if (walk->from > low && walk->from < high) walk->from -= (walk->from - low) % block;
    if (walk->to > low && walk->to < high) walk->to += (high - walk->to) % block;
    const i64 length = walk->to - walk->from, first = clamp(low - walk->from, 0L, length),
              end = clamp(high - walk->from, 0L, length);
    walk->extent = with_first_axis(walk->extent, length);
    walk->low = with_first_axis(walk->low, first), walk->high = with_first_axis(walk->high, end);
    (*steps).x = (*steps).x / max((high - low) / block, 1L) * ((end - first) / block);
    (*cut).z = rows_before(walk->extent, length) * walk->extent.column -
               (*steps).x * ROWS * (walk->high.column - walk->low.column);
}
#endif
