/* What every kernel starts from. The runtime builds an op's source once for each kernel and
 * variant, choosing them with -D:
 *   CPU          the kernel family
 *   TRAVERSAL    how the grid is walked; SWEEP: which of several walks this is
 *   GROUP        work-items in a work-group; EXCHANGE: the bytes of local memory that they share
 *   RUN, ROWS    a block of points, side by side and one above another
 *   RUNS         blocks that a work-item handles in one step
 *   NARROW       sizes are small enough to index in 32 bits
 *   DIVIDES      a walk divides its counts, where it would else multiply by their inverses
 *   FILLED       no array with a border is empty
 *   PADDED       blocks load their windows through the border, and so reach the grid's edges
 *   ALIGNMENT    bytes to which blocks are aligned; VECTORS: whole vectors are, too
 *   SPECIALIZED  the arguments that loops depend on are given as constants
 * The files that use any others explain them. In a sink's files, SELF(name) is its own `name`. */
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double f64;
#endif

typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;
typedef char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef float f32;
#if NARROW
typedef int index_t;
#else
typedef long index_t;
#endif

/* For memory that is also read or written as another type. */
#define MAY_ALIAS __attribute__((may_alias))
typedef u16 MAY_ALIAS HalfWord;
typedef u32 MAY_ALIAS Word;
typedef uint2 MAY_ALIAS TwoWords;
typedef uint4 MAY_ALIAS FourWords;

#ifndef NVIDIA_GENERATION
#define NVIDIA_GENERATION 0
#endif
#ifndef FILLED
#define FILLED 0
#endif
#ifndef FIRST_STAGE
#define FIRST_STAGE 0
#define LAST_STAGE 0
#endif
#ifndef DOWNWARD
#define DOWNWARD 0
#endif
#ifndef HELD
#define HELD 0
#endif
#ifndef PADDED
#define PADDED 0
#endif

/* The usual calls of x86 pack a struct's lanes into words. Traces of that outlast inlining, and
 * keep loops from being vectorized. */
#if CPU && defined(__clang__) && defined(__x86_64__)
#define INLINE static inline __attribute__((always_inline, regcall))
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#if CPU
#define SELDOM static __attribute__((noinline))
#else
#define SELDOM INLINE
#endif
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_8 _Pragma("unroll 8")
#define ROLLED _Pragma("unroll 1")
#if defined(SPECIALIZED) && SPECIALIZED
#define UNROLL_IF_SPECIALIZED UNROLL
#else
#define UNROLL_IF_SPECIALIZED
#endif
/* Whether a `break` has stopped the loop that a kernel is in. */
#ifdef NEVER_SKIPS
#define HAS_ENDED(tests) false
#else
#define HAS_ENDED(tests) (*(tests) < 0)
#endif
#if GROUP > 1
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define SYNC()
#endif

#if CPU && defined(__clang__)
#define ONE_BY_ONE _Pragma("clang loop vectorize(disable) unroll(disable)")
#else
#define ONE_BY_ONE
#endif

/* CPU drivers built on Clang vectorize a loop only when told to, and not around OpenCL's own
 * functions. PoCL's `abs` takes it that its result is never negative. */
#if CPU && defined(__clang__) && (defined(__SSE4_1__) || defined(__aarch64__))
#define VECTORIZES 1
#define VECTORIZE _Pragma("clang loop vectorize(assume_safety)")
#define VECTORIZE_TWICE _Pragma("clang loop vectorize(assume_safety) interleave_count(2)")
#define VECTORIZE_IF_SAFE _Pragma("clang loop vectorize(enable)")
#define PREFETCH(start, bytes)                                                                     \
    for (int k = 0; k < (bytes); k += 64) __builtin_prefetch((const void *)(size_t)((start) + k))
/* A loop's promise that its points are independent is a mark on its calls. Clang rewrites the calls
 * of static functions, and drops the mark, so the function that such a loop calls is not static. */
#pragma clang diagnostic ignored "-Wstatic-in-inline"
#define IN_LOOP inline __attribute__((always_inline))
#define UNALIASED restrict
#define BOTH(a, b) ((a) & (b))
#define EITHER(a, b) ((a) | (b))
#define FLOAT_QUOTIENT(a, b) ((i32)((f32)(a) * (0x1.000004p0f / (b))))
#define NATIVE(function, suffix) __builtin_##function##suffix
#if defined(__SSE4_1__) && !defined(__FMA__) /* they would call the C library */
#define __builtin_fmaf fma
#define __builtin_fma fma
#endif
#define MAGNITUDE(Unsigned, a) ((a) < 0 ? 0 - (Unsigned)(a) : (Unsigned)(a))
#else
#define VECTORIZES 0
#define VECTORIZE
#define VECTORIZE_TWICE
#define VECTORIZE_IF_SAFE
#define PREFETCH(start, bytes)
#define IN_LOOP INLINE
#define UNALIASED
#define BOTH(a, b) ((a) && (b))
#define EITHER(a, b) ((a) || (b))
#define FLOAT_QUOTIENT(a, b) ((i32)((u32)(a) / (u32)(b)))
#define NATIVE(function, suffix) function
#define MAGNITUDE(Unsigned, a) ((a) > 0 ? (Unsigned)(a) : min((Unsigned)(a), 0 - (Unsigned)(a)))
#endif
#if defined(__clang__) || defined(__NV_CL_C_VERSION)
#define USUALLY(condition) __builtin_expect(condition, 1)
#else
#define USUALLY(condition) (condition)
#endif

/* A u8 or u16 as f32. Most GPUs convert at a fraction of the speed at which they subtract. Newer
 * ones of NVIDIA's are quick with a whole word, if their compiler is kept from narrowing it. */
INLINE f32 small_to_f32(u32 a) {
#if NVIDIA_GENERATION >= 9
    f32 real;
    __asm__("cvt.rn.f32.u32 %0, %1;" : "=f"(real) : "r"(a));
    return real;
#else
    return CPU ? (f32)(i32)a : as_float(0x4b000000u | a) - 0x1p23f;
#endif
}

/* A float between constants, or the lower one for NaN. A CPU's comparisons are cheaper than its
 * fmax. */
#if CPU
#define BOUNDED(a, low, high)                                                                      \
    (((a) > (low) ? (a) : (low)) < (high) ? ((a) > (low) ? (a) : (low)) : (high))
#else
#define BOUNDED(a, low, high) fmin(fmax(a, low), high)
#endif

/* An i32 whose values fit a shorter type, of which a CPU's vectors hold more. */
#if CPU
#define SMALL(type) type
#else
#define SMALL(type) i32
#endif

#define SHORT_QUOTIENT(a, b) (CPU ? (u16)(a) / (b) : (a) * (65536 / (b) + 1) >> 16)

/* The first `count` points of a run. On a GPU, `k` must be a constant to index registers. */
#if CPU
#define EACH_COLUMN(k, count) for (int k = 0; k < (count); k++)
#else
#define EACH_COLUMN(k, count) UNROLL for (int k = 0; k < RUN; k++) if (k < (count))
#endif

typedef struct {
    global u8 *data;
    i64 pitch[3], shape[4];
} View;

/* In an initializer, a list of zeros would be a hidden global, which NVIDIA reads from address 0.
 */
INLINE View view_of(global u8 *data, long3 pitch, long4 shape) {
    return (View){data, {pitch.x, pitch.y, pitch.z}, {shape.x, shape.y, shape.z, shape.w}};
}

/* A grid of lower rank uses the last of these axes. Like any struct that is copied whole, a point
 * is also replaced whole: Mesa's compiler loses a store to a member that only a copy has read. */
typedef struct {
    i64 volume, plane, row, column;
} Point;

/* How a point's reads are served: with borders, without, from its loaded block, or from a CPU's
 * copies. */
enum { BOUNDARY, INSIDE, LOADED, COPIED };

typedef struct {
    Point corner; /* of the block */
    int row, column, slot; /* in the block, and the block among RUNS */
    int source; /* of its reads */
    int copy; /* on a CPU, a constant that differs between neighbouring points */
    int halved; /* on a CPU, half of `column`, if the run goes two points at a time */
    bool is_early; /* a constant: the visit only works out the indices of gathers */
} Place;

#if VECTORIZES
#define EARLY(index, slot)                                                                         \
    (at.source == BOUNDARY ? (index)                                                               \
     : at.is_early         ? (block->early[slot][at.column] = (index))                             \
                           : block->early[slot][at.column])
#else
#define EARLY(index, slot) (index)
#endif

#define AT_VOLUME(at) ((index_t)(at).corner.volume)
#define AT_PLANE(at) ((index_t)(at).corner.plane)
#define AT_ROW(at) ((index_t)(at).corner.row + (at).row)
#define AT_COLUMN(at) ((index_t)(at).corner.column + (at).column)

/* A test that has a known result wherever all windows lie inside their arrays. */
#define IF_INSIDE(at, known, test)                                                                 \
    (!PADDED && ((at).source == INSIDE || (at).source == LOADED) ? (known) : (test))

#define HALF_COLUMN(at, x)                                                                         \
    (CPU && (at).source == INSIDE ? (index_t)((at).corner.column >> 1) + (at).halved : (x) >> 1)

/* Where a work-item is in its traversal. */
typedef struct {
    Point extent, low, high; /* of the grid, and of the part where no read needs a border */
    Point inverses; /* of the planes, the rows and the steps along a row that it counts through */
    i64 group, groups;
    int item;
    int side, right; /* so many work-items sit next to each other in a row; which of them it is */
    local u64 *exchange;
    Point corners[RUNS]; /* of the runs of this step */
    int counts[RUNS];
    i64 first, end; /* of this step and of the group's share: in runs of a chunk, or else in rows */
    i64 across, share; /* runs or panels in a row; runs in a chunk, or panels one above another */
    i64 tail; /* the first run of a chunk's last row */
    int slice; /* of a table that is too large for one group */
    i64 from,
        to; /* the part of the grid's first axis that feeds the slice, or a ragged row's points */
    Point tile; /* where the first of the work-items side by side starts */
    i64 panel;
    i64 piece; /* of the row */
    int stage; /* which of several fused passes */
} Walk;

INLINE Point point_of(long4 axes) { return (Point){axes.x, axes.y, axes.z, axes.w}; }

/* The first of every kernel's. Each traversal explains its `cut` and `steps`. */
#define WALK_PARAMETERS long4 extent, long4 low, long4 high, long4 inverses, long4 cut, long4 steps
/* An initializer, since a Walk must never be copied. */
#define NEW_WALK(exchange)                                                                         \
    {                                                                                              \
        point_of(extent), point_of(low), point_of(high), point_of(inverses),                       \
            (uint)get_group_id(0), (uint)get_num_groups(0), GROUP > 1 ? get_local_id(0) : 0, 1, 0, \
            exchange                                                                               \
    }
/* Without the hint, Intel's compiler vectorizes across a group of one, and may crash in that. */
#if CPU
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1), vec_type_hint(uint4)))
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#endif

INLINE i64 cover(i64 length, i64 step) { return (length + step - 1) / step; }

/* A GPU takes dozens of instructions to divide. Below 2^31, a count times 2^62 / length + 1 has the
 * quotient in its top bits. */
#if DIVIDES
typedef i64 count_t;
INLINE count_t quotient(count_t count, count_t length, i64 inverse) {
    return count < length ? 0 : count / length;
}
#else
typedef u32 count_t;
INLINE count_t quotient(count_t count, count_t length, i64 inverse) {
    return ((u64)count * (u32)(inverse >> 32) + mul_hi(count, (u32)inverse)) >> 30;
}
#endif
