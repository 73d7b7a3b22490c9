/* A slab has an element for each step of a chunk and each place: the rows of a tile, its columns,
 * or just one. It is fetched in the order in which its array lies in memory. One that slides has
 * the same element all along a diagonal, and keeps it once. One of an owned line may be stored
 * into, and then goes back to memory in the same order. */
enum { FOR_TILE, FOR_ROWS, FOR_COLUMNS };
enum { BY_PLACES, BY_STEPS, SLIDES_ON, SLIDES_BACK };

#define WIDTH(slab)                                                                                \
    (slab##_kind == FOR_ROWS ? DOWN * ROWS : slab##_kind == FOR_COLUMNS ? ACROSS * RUN : 1)
#define SLIDES(slab) (slab##_order >= SLIDES_ON)
#define ELEMENTS(slab) (SLIDES(slab) ? WIDTH(slab) + DEPTH - 1 : WIDTH(slab) * DEPTH)
/* The padding spreads the steps of one place over the banks of local memory. */
#define PITCH(slab)                                                                                \
    (WIDTH(slab) + (slab##_order != BY_STEPS || WIDTH(slab) == 1 ? 0                               \
                    : CPU                                        ? 16                              \
                    : slab##_kind == FOR_ROWS                    ? QUAD(ROWS)                      \
                                                                 : QUAD(RUN)))
#define ROOM(slab) ((SLIDES(slab) ? ELEMENTS(slab) : PITCH(slab) * DEPTH) + 3 & -4)
#define SLOT(slab, step, place)                                                                    \
    (slab##_order == SLIDES_ON                                    ? (place) + (step)               \
     : slab##_order == SLIDES_BACK                                ? (place) + DEPTH - 1 - (step)   \
     : CPU && slab##_order == BY_STEPS && slab##_kind == FOR_ROWS ? (place)*DEPTH + (step)         \
                                                                  : (step)*PITCH(slab) + (place))

/* A column and a step, both in range, that lie on diagonal `k` if any do. */
#define DIAGONAL(slab, k) ((k) - (slab##_order == SLIDES_BACK ? DEPTH - 1 : 0))
#define SLID_PLACE(slab, k) WITHIN(DIAGONAL(slab, k), columns.count - 1)
#define SLID_STEP(slab, k)                                                                         \
    WITHIN((slab##_order == SLIDES_BACK ? -1 : 1) * (DIAGONAL(slab, k) - SLID_PLACE(slab, k)),     \
           fetched - 1)

#if CPU
#define SLAB(Type, slab, kind, order)                                                              \
    enum { slab##_kind = kind, slab##_order = order };                                             \
    Type slab[1][ROOM(slab)] ON_LINES
#define PLACES(slab)                                                                               \
    (slab##_kind == FOR_ROWS ? IN_QUADS(ROWS) : slab##_kind == FOR_COLUMNS ? columns.count : 1)
#define EACH_LINE(slab)                                                                            \
    for (int j = 0; j < (SLIDES(slab) ? 1 : slab##_order == BY_STEPS ? PLACES(slab) : fetched); j++)
#define LENGTH(slab)                                                                               \
    (SLIDES(slab) ? ELEMENTS(slab) : slab##_order == BY_STEPS ? fetched : PLACES(slab))
#define EACH_IN_LINE(slab) for (int k = 0; k < LENGTH(slab); k++)
#define EACH_END(slab) for (int end = 0, k = 0; end < 2; end++, k = LENGTH(slab) - 1)
#define EACH_FETCH(slab) EACH_LINE(slab) EACH_IN_LINE(slab)
#define PLACE_OF(slab) (SLIDES(slab) ? SLID_PLACE(slab, k) : slab##_order == BY_STEPS ? j : k)
#define STEP_OF(slab) (SLIDES(slab) ? SLID_STEP(slab, k) : slab##_order == BY_STEPS ? k : j)
#define FETCHED(slab) slab[0][SLIDES(slab) ? k : SLOT(slab, STEP_OF(slab), PLACE_OF(slab))]
#define PUBLISH(slab)
/* So written, Clang sees that the unrolled steps are a constant apart. */
#define IN_SLAB(slab) (slab[0] + SLOT(slab, start, column))[s * PITCH(slab)]
#define EACH_FINISHED EACH_FETCH
#define FINISHED_STEP STEP_OF
#define FINISHED FETCHED
#define FROM_SLAB(helper, slab)                                                                    \
    slab[0][SLOT(slab, step,                                                                       \
                 slab##_kind == FOR_ROWS      ? row                                                \
                 : slab##_kind == FOR_COLUMNS ? column                                             \
                                              : 0)]
#else
#define SHARE(slab) ((ELEMENTS(slab) + GROUP - 1) / GROUP)
#define SLAB(Type, slab, kind, order)                                                              \
    enum { slab##_kind = kind, slab##_order = order };                                             \
    local Type slab[2 - UNEVEN][ROOM(slab)] __attribute__((aligned(16)));                          \
    Type slab##_fetched[SHARE(slab)]
#define EACH_FETCH(slab) UNROLL for (int j = 0; j < SHARE(slab); j++)
/* Of element `k` in the order of fetching. Lengths are powers of two, so those of
 * `j * GROUP + item` are the sums of a constant part and the work-item's own. */
#define PLACE_IN(slab, k)                                                                          \
    (int)(slab##_order == BY_STEPS ? (u32)(k) / DEPTH : (u32)(k) % WIDTH(slab))
#define STEP_IN(slab, k) (int)(slab##_order == BY_STEPS ? (u32)(k) % DEPTH : (u32)(k) / WIDTH(slab))
#define SLOT_IN(slab, k) (SLIDES(slab) ? (k) : SLOT(slab, STEP_IN(slab, k), PLACE_IN(slab, k)))
#define PLACE_OF(slab)                                                                             \
    (SLIDES(slab) ? SLID_PLACE(slab, j * GROUP + item)                                             \
                  : PLACE_IN(slab, j * GROUP) + PLACE_IN(slab, item))
#define STEP_OF(slab)                                                                              \
    (SLIDES(slab) ? SLID_STEP(slab, j * GROUP + item)                                              \
                  : LEAST(STEP_IN(slab, j * GROUP) + STEP_IN(slab, item), fetched - 1))
#define FETCHED(slab) slab##_fetched[j]
#define PUBLISH(slab)                                                                              \
    EACH_FETCH(slab)                                                                               \
    if ((j + 1) * GROUP <= ELEMENTS(slab) || j * GROUP + item < ELEMENTS(slab))                    \
    (slab[side] + SLOT_IN(slab, item))[SLOT_IN(slab, j * GROUP)] = FETCHED(slab)

/* A work-item stores the slots of a finished chunk into which it will publish next. */
#define IN_SLAB(slab) slab[side][SLOT(slab, step, right)]
#define FINISHED_STEP(slab) (STEP_IN(slab, j * GROUP) + STEP_IN(slab, item))
#define EACH_FINISHED(slab)                                                                        \
    EACH_FETCH(slab)                                                                               \
    if (FINISHED_STEP(slab) < finished && PLACE_OF(slab) < columns.count)
#define FINISHED(slab) (slab[side ^ 1] + SLOT_IN(slab, item))[SLOT_IN(slab, j * GROUP)]

/* A work-item takes up to four neighbours in one load: the places of a quad, or else successive
 * steps. Each point asks for the whole vector that has its element, and the compiler merges the
 * loads. So a slot is split into an aligned part and a constant. */
#define POINTS(slab) (slab##_kind == FOR_ROWS ? QUAD(ROWS) : QUAD(RUN))
#define IN_QUAD(slab)                                                                              \
    (slab##_kind == FOR_TILE ? 0 : (slab##_kind == FOR_ROWS ? row : column) % POINTS(slab))
#define QUAD_START(slab)                                                                           \
    (slab##_kind == FOR_ROWS      ? SPREAD(row - IN_QUAD(slab), ROWS, below, DOWN)                 \
     : slab##_kind == FOR_COLUMNS ? SPREAD(column - IN_QUAD(slab), RUN, right, ACROSS)             \
                                  : 0)
#define TOGETHER(slab)                                                                             \
    (slab##_kind == FOR_TILE ? QUAD(stride)                                                        \
     : SLIDES(slab)          ? LEAST(QUAD(RUN), stride)                                            \
                             : POINTS(slab))
#define FROM_SLAB(helper, slab)                                                                    \
    helper(slab[side] + SLOT(slab, slab##_order == SLIDES_BACK ? start + stride - 1 : start,       \
                             QUAD_START(slab)),                                                    \
           IN_QUAD(slab) + (slab##_order == SLIDES_BACK ? stride - 1 - s                           \
                            : SLIDES(slab)              ? s                                        \
                                                        : s * PITCH(slab)),                                     \
           TOGETHER(slab))
#endif
