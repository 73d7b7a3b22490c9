/* A group walks down a strip of the grid, and takes each row through a pipeline of stages.
 *   WARM_UP                the steps before the strip's first row is done
 *   HALO_LEFT, HALO_RIGHT  the columns that it computes beside its own; REACH: loads, past those
 *   WRAPS                  the grid is a torus
 *   UNROLLED_STEPS         of a GPU's loop, away from the edges
 * Points outside the grid are computed too, from whatever the rings hold, and then replaced. */
#define SHUFFLES (NVIDIA_GENERATION >= 7 && !CPU && GROUP == 32)
/* A GPU's work-item stores all of its run or none of it. */
#define WHOLE_RUNS(columns) (CPU ? (columns) : ((columns) + RUN - 1) / RUN * RUN)
/* No output of an op with several passes overlaps another array. */
#undef UNALIASED
#define UNALIASED restrict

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
} Step;

/* One point of one stage. */
typedef struct {
    int volume, plane, row, column;
    int k, lead; /* its place in the run; how far its row is ahead of the step's */
    u32 turn;
    int zero;
} Spot;

INLINE int coordinate(Step step, int i, int n) {
    return step.is_inside ? i : in_grid(WRAPS ? WRAP_BORDER : CLAMP_BORDER, i, n);
}

INLINE Spot spot_at(const Strip *strip, Step step, int lead, int k) {
    return (Spot){strip->volume,
                  strip->plane,
                  coordinate(step, step.row + lead, strip->height),
                  coordinate(step, strip->first + k, strip->width),
                  k,
                  lead,
                  step.turn,
                  strip->zero};
}

/* A GPU does not skip the rows that are not needed yet: a branch would cost more. */
INLINE bool is_due(const Strip *strip, Step step, int lead, int above) {
    return !CPU || step.row + lead >= strip->top - above;
}

#if CPU
#define EACH_POINT(k, strip) VECTORIZE for (int k = 0; k < ((strip)->count & -32); k++)
#define EACH_HELD(k, count) for (int k = 0; k < (count); k++)
#else
#define EACH_HELD(k, count) UNROLL for (int k = 0; k < (int)(count); k++)
#define EACH_POINT(k, strip) UNROLL for (int k = 0; k < RUN; k++)
#endif
#define RUN_STAGE(stage, lead, above)                                                              \
    if (is_due(strip, step, lead, above)) {                                                        \
        EACH_POINT(k, strip) stage(given, state, spot_at(strip, step, lead, k));                   \
    }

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
#define IN_STRIP given, state, shared, strip
#define STRIP const Given *given, State *state, local Shared *shared, const Strip *strip
INLINE void clear_rings(State *state);
INLINE void request_rows(STRIP, Step step);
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

/* `cut` has the strips in a row and in a column, and the columns and rows of each. `inner` has the
 * rows and columns that every array has, and then a zero. */
INLINE void walk_strip(const Given *given, State *state, local Shared *shared, long4 extent,
                       long4 cut, long4 inner) {
    const uint2 place = place_of_strip(cut.x, cut.y * extent.x * extent.y);
    /* As a constant, it tells a GPU's compiler that each run starts at an even column. */
    const int wide = CPU ? cut.z : GROUP * RUN - WHOLE_RUNS(HALO_LEFT) - WHOLE_RUNS(HALO_RIGHT);
    const u32 band = place.y, plane = band / (u32)cut.y;
    const int item = CPU ? 0 : get_local_id(0), height = extent.z, width = extent.w,
              top = band % (u32)cut.y * (int)cut.w, left = place.x * wide,
              bottom = min(top + (int)cut.w, height), right = min(left + wide, width),
              origin = left - WHOLE_RUNS(HALO_LEFT);
    const Strip own = {plane / (u32)extent.y,
                       plane % (u32)extent.y,
                       height,
                       width,
                       top,
                       bottom,
                       left,
                       right,
                       origin,
                       item,
                       origin + item * RUN,
                       CPU ? (right + HALO_RIGHT - origin + 31) & -32 : RUN,
                       CPU ? inner.z : 0};
    const Strip *strip = &own;
    const int first = top - WARM_UP;
    clear_rings(state);
#if SHUFFLES
    /* Loads run a row ahead, and round their columns up to words. */
    if (first >= 0 && bottom + WARM_UP + UNROLLED_STEPS < inner.x && origin >= REACH + 7 &&
        origin + GROUP * RUN + REACH + 7 <= inner.y) {
        request_rows(IN_STRIP, (Step){first, 0, true});
        ROLLED for (int row = first; row < bottom; row += UNROLLED_STEPS) {
            EACH_HELD(k, UNROLLED_STEPS) take_step(IN_STRIP, (Step){row + k, 0, true});
        }
        return;
    }
#endif
    request_rows(IN_STRIP, (Step){first, 0, false});
    ROLLED for (int row = first; row < bottom; row++) {
        take_step(IN_STRIP, (Step){row, row - first, false});
        SYNC();
    }
}
