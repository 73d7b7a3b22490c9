/* A group walks down a strip of the grid, and takes each row through a pipeline of stages.
 *   WARM_UP                the steps before the strip's first row is done
 *   HALO_LEFT, HALO_RIGHT  the columns that it computes beside its own; REACH: loads, past those
 *   WRAPS                  the grid is a torus
 *   UNROLLED_STEPS         of a GPU's loop, away from the edges
 *   COARSEST               the most of the strip's columns that one column of an array spans
 * A ring or a stage has RATE rows at each step, and each of its columns spans 1 << SHIFT of the
 * strip's. It sees the strip and the step in its own rows and columns.
 * Points outside the grid are computed too, from whatever the rings hold, and then replaced. */
#define SHUFFLES (NVIDIA_GENERATION >= 7 && !CPU && GROUP == 32)
/* A GPU's work-item stores all of its run or none of it. */
#define WHOLE_RUNS(columns) (CPU ? (columns) : ((columns) + RUN - 1) / RUN * RUN)
#define GPU_WIDE (GROUP * RUN - WHOLE_RUNS(HALO_LEFT) - WHOLE_RUNS(HALO_RIGHT))
#define STRETCH 128 /* columns that a CPU computes between prefetches */
/* No output of an op with several passes overlaps another array. */
#undef UNALIASED
#define UNALIASED restrict

#if RANK == 1
typedef i64 RowBytes;
#else
typedef int RowBytes;
#endif

enum { NO_BORDER, CLAMP_BORDER, WRAP_BORDER, MIRROR_BORDER, SYMMETRIC_BORDER, CONSTANT_BORDER };

/* The launcher sees to it that one reflection is enough for every index that matters. */
INLINE int in_grid(int border, int i, int n) {
    if (border == WRAP_BORDER) i = i < 0 ? i + n : i >= n ? i - n : i;
    if (border == MIRROR_BORDER) i = i < 0 ? -i : i >= n ? 2 * n - 2 - i : i;
    if (border == SYMMETRIC_BORDER) i = i < 0 ? -1 - i : i >= n ? 2 * n - 1 - i : i;
    return i < 0 ? 0 : i < n ? i : n - 1;
}

typedef struct {
    int volume, plane, height, width; /* where it is among the outer axes; the grid's size */
    int top, bottom, left, right; /* of its own points */
    int origin; /* the first column of its halo */
    int item, first, count; /* a work-item computes `count` columns from `first` */
    int zero; /* which the compiler cannot know */
} Strip;

typedef struct {
    int row; /* that the last stage makes */
    u32 turn; /* a count of the steps */
    bool is_inside; /* a constant: no point of the strip is near an edge */
    int phase; /* a constant: which of a step's rows this is */
} Step;

/* One point of one stage. */
typedef struct {
    int volume, plane, row, column;
    int k, halved, lead; /* its place in the run, and half of that; its row less the step's first */
    int rate, shift; /* its stage's */
    u32 turn;
    int zero;
#if SINKS
    Place place;
#endif
} Spot;

INLINE Strip strip_at_pace(const Strip *strip, int rate, int shift, int height, int width) {
    return (Strip){strip->volume,
                   strip->plane,
                   height,
                   width,
                   strip->top * rate,
                   min(strip->bottom * rate, height),
                   strip->left >> shift,
                   min(strip->right >> shift, width),
                   strip->origin >> shift,
                   strip->item,
                   strip->first >> shift,
                   strip->count >> shift,
                   strip->zero};
}

INLINE Step step_at_pace(Step step, int rate, int phase) {
    return (Step){step.row * rate + phase, step.turn * rate + phase, step.is_inside, phase};
}

INLINE int coordinate(Step step, int i, int n) {
    return step.is_inside ? i : in_grid(WRAPS ? WRAP_BORDER : CLAMP_BORDER, i, n);
}

/* A GPU does not skip the rows that are not needed yet: a branch would cost more. */
INLINE bool is_due(const Strip *strip, Step step, int lead, int above) {
    return !CPU || step.row + lead >= strip->top - above;
}

#if CPU
#define EACH_HELD(k, count) for (int k = 0; k < (count); k++)
#else
#define EACH_HELD(k, count) UNROLL for (int k = 0; k < (int)(count); k++)
#endif

#if SHUFFLES
INLINE u32 from_item(u32 word, int distance) {
    if (distance < 0)
        __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(word) : "r"(-distance));
    else __asm__ volatile("shfl.sync.down.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(distance));
    return word;
}
#endif

typedef struct State State;
typedef struct Shared Shared;
#define CONTEXT const Given *given, State *state, Walk *walk
#define IN_STRIP given, state, walk, shared, strip
#define STRIP CONTEXT, local Shared *shared, const Strip *strip
#if SINKS
INLINE void start_all(CONTEXT, local Shared *shared);
INLINE void finish_all(CONTEXT);
#endif
INLINE void clear_rings(State *state);
INLINE void request_rows(STRIP, Step step);
INLINE void prefetch_rows(const Given *given, const Strip *strip, int row, int column, int count);
INLINE void take_step(STRIP, Step step);

/* Strips at an edge take a GPU longest, so they start first: those at the sides, then the bottom.
 */
INLINE uint2 place_of_strip(u32 across, u32 bands) {
    const u32 group = get_group_id(0), inner = group - 2 * bands;
    if (CPU || across <= 2) return (uint2)(group % across, group / across);
    if (group < 2 * bands) return (uint2)(group % 2 * (across - 1), group / 2);
    const u32 band = inner / (across - 2);
    return (uint2)(1 + inner % (across - 2), (band ? band : bands) - 1);
}

INLINE Strip find_strip(const Walk *walk, long4 cut, long4 steps, uint2 place) {
    /* As a constant, it tells a GPU's compiler that each run starts at an even column. */
    const int wide = CPU ? cut.z : GPU_WIDE;
    const u32 band = place.y, plane = band / (u32)cut.y, planes = walk->extent.plane;
    const int height = steps.x, width = steps.y, top = band % (u32)cut.y * (int)cut.w,
              left = place.x * wide, right = min(left + wide, width),
              origin = left - WHOLE_RUNS(HALO_LEFT), whole = 32 * COARSEST;
    return (Strip){plane / planes,
                   plane % planes,
                   height,
                   width,
                   top,
                   min(top + (int)cut.w, height),
                   left,
                   right,
                   origin,
                   walk->item,
                   origin + walk->item * RUN,
                   CPU ? (right + HALO_RIGHT - origin + whole - 1) & -whole : RUN,
                   CPU ? steps.z : 0};
}

/* Whether every array has the columns that are loaded, rounded up to words, for this strip and for
 * so many after it. */
INLINE bool has_inner_columns(const Walk *walk, const Strip *strip, int others) {
    const int margin = REACH + 7 * COARSEST;
    return strip->origin >= margin &&
           strip->origin + others * GPU_WIDE + GROUP * RUN + margin <= (int)walk->high.column;
}

#if RANK == 1
/* Loads run a strip ahead. */
INLINE void walk_strips(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    const u32 first = get_group_id(0) * (u32)cut.w, end = min(first + (u32)cut.w, (u32)cut.x);
#if SHUFFLES
    const Strip start = find_strip(walk, cut, steps, (uint2)(first, 0));
    if (has_inner_columns(walk, &start, cut.w)) {
        request_rows(given, state, walk, shared, &start, (Step){0, 0, true, 0});
        ROLLED for (u32 place = first; place < end; place++) {
            const Strip own = find_strip(walk, cut, steps, (uint2)(place, 0)), *strip = &own;
            take_step(IN_STRIP, (Step){0, 0, true, 0});
        }
        return;
    }
#endif
    u32 place = first;
    ROLLED do {
        const Strip own = find_strip(walk, cut, steps, (uint2)(place, 0)), *strip = &own;
        request_rows(IN_STRIP, (Step){0, 0, false, 0});
        take_step(IN_STRIP, (Step){0, 0, false, 0});
        SYNC();
    }
    while (++place < end)
        ;
}
#else
/* Loads run a step ahead. */
INLINE void walk_strips(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    const uint2 place = place_of_strip(cut.x, cut.y * walk->extent.volume * walk->extent.plane);
    const Strip own = find_strip(walk, cut, steps, place), *strip = &own;
    const int first = strip->top - WARM_UP, bottom = strip->bottom;
#if SHUFFLES
    if (first >= 0 && bottom + WARM_UP + UNROLLED_STEPS < (int)walk->high.row &&
        has_inner_columns(walk, strip, 0)) {
        request_rows(IN_STRIP, (Step){first, 0, true, 0});
        ROLLED for (int row = first; row < bottom; row += UNROLLED_STEPS) {
            EACH_HELD (k, UNROLLED_STEPS) take_step(IN_STRIP, (Step){row + k, 0, true, 0});
        }
        return;
    }
#endif
    request_rows(IN_STRIP, (Step){first, 0, false, 0});
    ROLLED for (int row = first; row < bottom; row++) {
        take_step(IN_STRIP, (Step){row, row - first, false, 0});
        SYNC();
    }
}
#endif

/* `cut` has the strips in a row and in a column, and the columns and steps of each. `steps` has the
 * steps and columns that cover every grid, and then a zero. The walk's `high` has those that every
 * array has. */
INLINE void traverse(CONTEXT, local Shared *shared, long4 cut, long4 steps) {
    clear_rings(state);
#if SINKS
    start_all(given, state, walk, shared);
#endif
    walk_strips(given, state, walk, shared, cut, steps);
#if SINKS
    finish_all(given, state, walk);
#endif
}
