/* The byte offset of a result's cell, counted in row-major order. Unused axes come first. */
INLINE i64 cell_offset(long4 shape, long4 strides, i64 cell) {
    if (cell < shape.w) return cell * strides.w;
    const i64 row = cell / shape.w;
    if (row < shape.z) return row * strides.z + cell % shape.w * strides.w;
    const i64 plane = row / shape.z;
    return plane / shape.y * strides.x + plane % shape.y * strides.y + row % shape.z * strides.z +
           cell % shape.w * strides.w;
}

/* Pads an index into local memory, so that a stride of a power of two spreads over its banks. */
#define SPREAD(index) ((index) + (index) / 32)

/* Steps after which a float sum joins its recent values to its total. */
#define SETTLING (CPU ? 32 : 1)

/* The cells of one key of a table. A GPU pads three channels of bytes to four. */
#define CELL_STRIDE (!CPU && SELF(LANES) == 3 && SELF(BYTES) ? 4 : SELF(LANES))
