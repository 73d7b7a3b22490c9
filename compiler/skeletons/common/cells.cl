/* The byte offset of a result's cell, counted in row-major order. Unused axes come first. */
INLINE i64 cell_offset(long4 shape, long4 strides, i64 cell) {
    if (cell < shape.w) return cell * strides.w;
    const i64 row = cell / shape.w;
    if (row < shape.z) return row * strides.z + cell % shape.w * strides.w;
    const i64 plane = row / shape.z;
    return plane / shape.y * strides.x + plane % shape.y * strides.y + row % shape.z * strides.z +
           cell % shape.w * strides.w;
}

/* The point's place in the row-major order of a grid of that rank. */
INLINE i64 ordinal_of(int rank, const Walk *walk, Place at) {
    const Point extent = walk->extent, corner = at.corner;
    const i64 row =
        (corner.volume * extent.plane + corner.plane) * extent.row + corner.row + at.row;
    return (rank < 2 ? 0 : row * extent.column) + corner.column + at.column;
}

/* Pads an index into local memory, so that a stride of a power of two spreads over its banks. */
#define SPREAD(index) ((index) + (index) / 32)

/* Steps after which a float sum joins its recent values to its total. */
#define SETTLING (CPU ? 32 : 1)

/* Whether a sweep stores a scan's results, or only finds its totals. */
#if LOOKS_BACK || !TOTALS
#define STORES_SCANS 1
#else
#define STORES_SCANS 0
#endif

/* Of a stretch of a keyed scan: it has no points, one key, or several. */
enum { NO_KEY, ONE_KEY, MANY_KEYS };

/* The cells of one key of a table. A GPU pads three channels of bytes to four. */
#define CELL_STRIDE (!CPU && SELF(LANES) == 3 && SELF(BYTES) ? 4 : SELF(LANES))
