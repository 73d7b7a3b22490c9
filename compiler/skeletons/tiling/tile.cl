/* A group takes one tile of the grid, and its points run their loops together.
 *   ACROSS, DOWN  work-items side by side and above one another; any others only help to fetch
 *   RUN, ROWS     the points of each, whose variables are arrays of that shape
 *   JAMS          the rows are steps of an outer loop, and not points of the grid
 *   DEPTH, STEPS  the steps of a chunk, and how many of them are unrolled
 *   OWNS          points store into lines of their own as they go, so a work-item has only one
 * A point past the grid's edge repeats the work of the last one inside, and stores nothing. One
 * that would own a line does no work. */
typedef struct {
    index_t first;
    int count;
} Span;

/* A GPU's work-item has its points in fours, which it takes from a slab in one load. */
#define QUAD(points) ((points) < 4 ? (points) : 4)
#define SPREAD(k, points, item, items)                                                             \
    (CPU ? (k) : ((k) / QUAD(points) * (items) + (item)) * QUAD(points) + (k) % QUAD(points))
#define ROW_PLACE SPREAD(row, ROWS, below, DOWN)
#define COLUMN_PLACE SPREAD(column, RUN, right, ACROSS)
#define ROW_AT(place) (rows.first + LEAST(place, rows.count - 1))
#define COLUMN_AT(place) (columns.first + (CPU ? (place) : LEAST(place, columns.count - 1)))
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define WITHIN(a, high) ((a) < 0 ? 0 : LEAST(a, high))

INLINE Span span_of(i64 first, i64 end, int most) {
    return (Span){first, LEAST(end - first, most)};
}

/* NVIDIA's compiler would multiply in 64 bits, which takes four instructions for one. */
INLINE global u8 *advanced(global u8 *start, int count, int bytes) {
#ifdef __NV_CL_C_VERSION
    i64 offset;
    __asm__("mul.wide.s32 %0, %1, %2;" : "=l"(offset) : "r"(count), "r"(bytes));
    return start + offset;
#else
    return start + (i64)count * bytes;
#endif
}

/* Takes the next digit of a group's number. */
INLINE u32 take(u32 *rest, u32 count) {
    const u32 digit = *rest % count;
    *rest /= count;
    return digit;
}

INLINE Span take_span(u32 *rest, u32 extent, int most) {
    return span_of(take(rest, (extent + most - 1) / most) * most, extent, most);
}

#define FIND_TILE(extent)                                                                          \
    const int item = get_local_id(0) % GROUP;                                                      \
    const int right = (u32)item % ACROSS, below = (u32)item / ACROSS % DOWN;                       \
    u32 part = get_group_id(0), side = 0, chunks = 0;                                              \
    const Span columns = take_span(&part, extent.w, ACROSS * RUN);                                 \
    const Span rows = take_span(&part, extent.z, JAMS ? 1 : DOWN * ROWS);                          \
    const bool works =                                                                             \
        OWNS ? item < columns.count : ACROSS * DOWN == GROUP || item < ACROSS * DOWN;              \
    const index_t plane = take(&part, extent.y), volume = take(&part, extent.x)

#define IS_INSIDE (works && ROW_PLACE < rows.count && COLUMN_PLACE < columns.count)

/* Clang otherwise leaves half of each AVX-512 register unused. */
#if VECTORIZES && defined(__AVX512F__)
#define TILED_KERNEL KERNEL __attribute__((min_vector_width(512)))
#else
#define TILED_KERNEL KERNEL
#endif

#if CPU
#define ON_LINES __attribute__((aligned(64)))
#if VECTORIZES && SHARES_ARRAYS
#define SIDE_BY_SIDE VECTORIZE_IF_SAFE
#elif VECTORIZES && defined(__AVX512F__)
#define SIDE_BY_SIDE                                                                               \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(16) interleave_count(1)")
#else
#define SIDE_BY_SIDE VECTORIZE
#endif
#define IN_QUADS(height) ((height) == 1 ? 1 : (rows.count + QUAD(height) - 1) & -QUAD(height))
#define EACH_OWN_COLUMN for (int column = 0; column < columns.count; column++)
#define EACH_POINT(height)                                                                         \
    for (int row = 0; row < IN_QUADS(height); row++) EACH_OWN_COLUMN
#define EACH_POINT_IN_TURN                                                                         \
    for (int row = 0; row < rows.count; row++) EACH_OWN_COLUMN
/* A few steps of a few rows stay in registers while a vector of columns takes them. */
#define EACH_STEP(height, from, to, count)                                                         \
    for (int top = 0; top < IN_QUADS(height); top += QUAD(height))                                 \
        for (int start = (from); start < (to); start += (count))                                   \
    SIDE_BY_SIDE EACH_OWN_COLUMN UNROLL for (int s = 0, step = start; s < (count); s++, step++)    \
        UNROLL for (int r = 0, row = top; r < QUAD(height); r++, row++)
#else
#define ON_LINES
#define EACH_OWN_COLUMN UNROLL for (int column = 0; column < RUN; column++)
#define EACH_POINT(height) UNROLL for (int row = 0; row < (height); row++) EACH_OWN_COLUMN
#define EACH_POINT_IN_TURN                                                                         \
    UNROLL for (int row = 0; row < ROWS; row++) if (row < rows.count) EACH_OWN_COLUMN
#define EACH_STEP(height, from, to, count)                                                         \
    ROLLED for (int start = (from), stride = (count); start < (to); start += stride)               \
        UNROLL for (int s = 0, step = start; s < (count); s++, step++) EACH_POINT (height)
#endif

/* A GPU fetches one chunk while it works on the one before. */
#define LAG (CPU ? 0 : DEPTH)
#define EACH_CHUNK(first, end)                                                                     \
    for (i64 ahead = (first), stop = (end), begin = ahead; ahead < stop + LAG; ahead += DEPTH)
#define FIND_CHUNK()                                                                               \
    const i64 chunk = ahead - LAG;                                                                 \
    const int fetched = WITHIN(stop - ahead, DEPTH),                                               \
              finished = chunk < begin ? 0 : LEAST(stop - chunk, DEPTH),                           \
              steps = works ? finished : 0, unrolled = steps & -STEPS

#if VECTORIZES && defined(__FMA__)
#define PLUS_PRODUCT(sum, a, b) __builtin_fmaf(a, b, sum)
#elif CPU
#define PLUS_PRODUCT(sum, a, b) ((sum) + (a) * (b))
#else
#define PLUS_PRODUCT(sum, a, b) fma(a, b, sum)
#endif

/* A float sum adds up to 64 steps plainly, and then settles them. */
#define IS_DUE (++chunks % (DEPTH < 64 ? 64 / DEPTH : 1) == 0)
#define CELL                                                                                       \
    (((volume * extent.y + plane) * extent.z + ROW_AT(ROW_PLACE)) * extent.w +                     \
     COLUMN_AT(COLUMN_PLACE))
#define CELLS (extent.x * extent.y * extent.z * extent.w)

/* Merging the parts. */
#define ABREAST (GROUP / SHARERS)
#define FIND_CELL()                                                                                \
    const int item = get_local_id(0) % GROUP, sharer = (u32)item / ABREAST;                        \
    const i64 cell = (i64)get_group_id(0) * ABREAST + (u32)item % ABREAST
#define EACH_OWN_PART                                                                              \
    UNROLL_BY_8 for (int part = sharer; part < (cell < CELLS ? parts : 0); part += SHARERS)
#if SHARERS > 1
#define SHARE_WITH_FIRST(shares, total)                                                            \
    shares[item] = total;                                                                          \
    SYNC()
#else
#define SHARE_WITH_FIRST(shares, total)
#endif
#define EACH_OTHER_SHARE                                                                           \
    for (int share = item + ABREAST; share < (sharer ? 0 : GROUP); share += ABREAST)

/* clang-format off */
#include "tiling/slabs.cl"
