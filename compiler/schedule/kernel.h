/* A schedule says how an op's passes run, as a list of kernels.
 *
 * A *kernel* is stages, buffers, sinks and the sweeps that walk its grid. A *stage* is a body that
 * runs at some level of that walk. A *buffer* keeps part of an array, or a value, between stages or
 * between memory and a stage. A *sink* takes what the stages feed to one reducer. A kernel whose
 * sinks cannot share one traversal has several *sweeps*; sweep 0 runs last and does the stores. */
#ifndef KSPEC_SCHEDULE_KERNEL_H
#define KSPEC_SCHEDULE_KERNEL_H

#include "analyse/facts.h"

typedef enum Level {
    LEVEL_POINT,
    LEVEL_PAIR, /* in place of the point's stage, for two points in the halves of a word (SWAR) */
    LEVEL_ROW, /* once for the points of a run */
    LEVEL_COLUMN, /* once for the points above one another in a block or a panel */
} Level;

typedef struct Stage {
    Level level;
    int number; /* of its pass among the kernel's */
    const Pass *pass; /* its body, and the grid variables and streams of that */
} Stage;

/* A CPU's registers are its first cache, through which it reads all but hoisted values. */
typedef enum Space { SPACE_GLOBAL, SPACE_REGISTERS, SPACE_LOCAL } Space;

typedef enum BufferKind {
    BUFFER_STREAM, /* a block's own elements of an array */
    BUFFER_WINDOW, /* those and a halo around them */
    BUFFER_STAGING, /* a tile's elements on their way out, where blocks lie at odd addresses */
    BUFFER_SEGMENT, /* a run's elements along some row of an array, forward or backward */
    BUFFER_LOOKUP, /* a costly value for each case of a byte */
    BUFFER_ROW, /* a hoisted value */
    BUFFER_COLUMNS, /* a hoisted value for each column of a run */
    BUFFER_RESAMPLED, /* for each column, two rows of an array that are blended along x */
} BufferKind;

typedef struct Buffer {
    BufferKind kind;
    Space space;
    const char *label;
    const Array *array; /* NULL for a hoisted value */
    const Stream *stream; /* stream, staging */
    const Expression *value; /* hoisted, resampled */
    const Expression *read; /* segment: in terms of the point alone; lookup: of the byte */
    const struct Buffer *source; /* a window that has a stream's elements already */
    Offsets footprint[MAX_RANK]; /* window: what one point reads */
    bool is_held; /* stream: an earlier stage of its row loads the same elements */
    bool needs_border;
    bool transposed; /* the array's rows run down the grid's */
    unsigned stages; /* the numbers of those that use it, as bits */
} Buffer;

typedef enum SinkKind {
    SINK_WHOLE,
    SINK_RAGGED_ROWS,
    SINK_ROWS,
    SINK_COLUMNS,
    SINK_HISTOGRAM,
    SINK_TABLE,
    SINK_SCAN,
    SINK_COLUMN_SCAN,
    SINK_LIST,
    SINK_RECORDS /* a sorted list that every point feeds; any other starts as a plain list */
} SinkKind;

/* Sets of sink kinds. */
enum {
    TABLE_SINKS = 1 << SINK_HISTOGRAM | 1 << SINK_TABLE,
    ORDERED_SINKS = 1 << SINK_SCAN | 1 << SINK_LIST,
    PANEL_SINKS = 1 << SINK_ROWS | 1 << SINK_COLUMNS | 1 << SINK_COLUMN_SCAN
};

/* How a CPU's loop over a run hands values to a sink. */
typedef enum Feeding {
    FEED_BY_COLUMN, /* each point has its own place */
    FEED_JOINED, /* and first joins its values in a variable; see fold/nested.cl */
    FEED_IN_TURN, /* neighbouring points update the same state */
    FEED_QUEUED /* they would, so a second loop does that; see common/queue.cl */
} Feeding;

typedef struct Sink {
    SinkKind kind;
    const Reduction *reduction;
    const Array *array; /* these two are the reduction's */
    const char *label;
    Pattern pattern; /* folds: where the feeds go; column scans: the axes that they keep apart */
    Type value; /* that its skeletons join */
    const Function *join; /* of a `reduce` */
    Feeding feeding;
    int stage;
    bool is_kept; /* later stages of its row take the result from it, and not from memory */
    int sweep, other_sweep; /* the other is for totals or slices; 0 if there is none */
    /* A table whose first index is the grid's over this. The cells of one first index, a *layer*,
     * are then fed by one *slab* of the grid, and a slice of the table can skip all others. */
    const Formula *slab;
} Sink;

/* As in the skeletons. */
typedef enum Traversal {
    TRAVERSAL_TILES,
    TRAVERSAL_CHUNKS,
    TRAVERSAL_PANELS,
    TRAVERSAL_ROWS,
    TRAVERSAL_RAGGED
} Traversal;

typedef struct Sweep {
    Traversal traversals[FAMILY_COUNT];
    bool totals; /* it leaves the totals from which sweep `leader` starts */
    int leader;
    bool scans; /* panels: each work-item has all rows of its columns, in order */
    const Sink *sliced;
    int order[MAX_RANK]; /* panels: the outer axes, slowest first */
    int stack_axes; /* panels: how many of them tell stacks apart; -1 if any number will do */
    int runs; /* that a GPU's work-item takes in a step */
} Sweep;

/* Where the reads of neighbouring points lie. */
typedef struct Locality {
    bool gathers; /* some are in no window */
    bool crosses; /* along a row of the grid, some go down their array */
    int64_t border_cost; /* at one point of the boundary */
    int64_t inner_border_cost; /* the part of that which no point is spared */
} Locality;

/* The points that a GPU's work-item takes at a time: `rows` runs above one another. */
typedef struct GpuBlock {
    int run, rows;
    int staged_rows; /* in place of `rows`, at odd addresses; may be 0 */
    int least_run; /* that fills whole words in every array */
    int stored_bytes; /* for a run */
    int given_bytes; /* loaded and stored for the items that a layout asks for */
    bool rolls; /* it takes the rows one at a time, in a loop */
    bool may_pad; /* load its windows through their borders, and so reach the grid's edges */
    bool even; /* it starts at even coordinates, so that parities are constants */
} GpuBlock;

typedef enum Vectorizing {
    VECTORIZE_NEVER, /* some sink is fed in turn */
    VECTORIZE_IF_SAFE, /* points would share a private array that stays in memory */
    VECTORIZE_ALWAYS,
    VECTORIZE_TWICE /* a long sum or a polynomial waits on each of its steps */
} Vectorizing;

/* A CPU thread's loop over a run. */
typedef struct CpuLoop {
    int run;
    int step; /* 2 where neighbours share half of their column */
    Vectorizing vectorizing;
    bool prefetches; /* its streams, a few runs ahead */
    int early_indices; /* of gathers, which a loop before it works out */
} CpuLoop;

typedef enum AxisOrder { AXES_AS_WRITTEN, AXES_INTERCHANGED, AXES_FLATTENED } AxisOrder;

/* What a rival takes as the lanes of vectors. */
typedef enum LanesFrom { LANES_AS_WRITTEN, LANES_FROM_CHANNELS, LANES_FROM_COLUMNS } LanesFrom;

typedef struct Kernel {
    const char *name;
    int count; /* of passes */
    const Pass *pass; /* their grid, with the streams and the bodies of them all */
    const Facts *facts; /* of that */
    const struct Tiling *tiling; /* NULL unless it runs in tiles, with no sinks or traversal */
    struct Pipeline *pipeline; /* which then takes the place of buffers and sweeps */
    const char *why_apart; /* from the kernel before it, whose rows it reads; may be NULL */
    const struct Kernel *same; /* an earlier one whose code it runs, on its own arrays */
    /* These do this one's work, in the launches where they can: a pipeline, or else a rival that
     * has tiles, takes lanes or loops over its folds. */
    const struct Kernel *fused[FAMILY_COUNT];
    LIST(struct Kernel *) rivals;

    LIST(Stage) stages;
    LIST(Buffer *) buffers; /* the streams come first, in their order */
    LIST(Sink *) sinks;
    LIST(Sweep) sweeps;

    Unrolling unrolling;
    Variables specialized; /* the launch's integers that a variant may take as constants */
    Measure measure; /* with the loops that it then unrolls at a typical length */
    AxisOrder axes; /* flattened: dense arrays are walked as one long row */
    bool is_rival; /* so that it does not suit every launch */
    LanesFrom lanes;
    const Formula *premise; /* what else must hold of a launch, for a rival; may be NULL */
    Locality locality;
    GpuBlock block;
    CpuLoop loop;
} Kernel;

enum {
    CPU_SHORT_RUN = 16, /* for points that take long, or whose reads cross rows */
    BLOCK_COST = 8000 /* of the unrolled code of one step */
};

/* The first of its kind, or NULL. */
const Stage *stage_at(const Kernel *kernel, Level level);
Buffer *buffer_of(const Kernel *kernel, BufferKind kind);
bool has_sink(const Kernel *kernel, unsigned kinds);
bool has_traversal(const Kernel *kernel, Traversal traversal);
bool has_transposes(const Kernel *kernel);
const Sink *sink_with_slabs(const Kernel *kernel);
const Sink *sink_for(const Kernel *kernel, const Statement *feed);
/* Of hoisted values and resampled rows, for each column. */
int column_bytes(const Kernel *kernel);
/* Those that it reads or writes in global memory. */
ArraySet stored_arrays(const Kernel *kernel);
static inline bool is_in_memory(const Kernel *kernel, const Array *array) {
    return stored_arrays(kernel) & set_of(array);
}
/* For its section of the source. */
const char *kernel_name(Arena *arena, const char *kind, const Op *op, const Pass *first);
/* "pass 2", or "passes 2 to 4", by the spec's numbers. */
const char *passes_text(Arena *arena, const Kernel *kernel);
/* What follows that for a helper, such as ", to clear 'a'". */
const char *purpose_text(Arena *arena, const Kernel *kernel);
/* Whether neighbouring points may update the same state of a sink. */
bool feeds_in_turn(const Kernel *kernel);
/* The work of a pipeline's stages before this one, in 32nds of a step's. */
int work_before(const Kernel *kernel, int stage);

static inline bool is_specialized(const Kernel *kernel) {
    return kernel->unrolling == UNROLL_IF_SPECIALIZED;
}
static inline bool walks_tiles(const Kernel *kernel) {
    return kernel->sweeps.items[0].traversals[FAMILY_GPU] == TRAVERSAL_TILES;
}
/* Whether its points may come in any order, so that a group can take a long row side by side. */
static inline bool walks_ragged_freely(const Kernel *kernel) {
    return has_traversal(kernel, TRAVERSAL_RAGGED) && !has_sink(kernel, ORDERED_SINKS);
}
/* All of a group pay for each row that it finishes, but a table must be shared widely. */
static inline bool has_small_ragged_groups(const Kernel *kernel) {
    return walks_ragged_freely(kernel) && !has_sink(kernel, TABLE_SINKS);
}
/* Whether a group takes each row through several passes in turn. */
static inline bool fuses_rows(const Kernel *kernel) {
    return kernel->count > 1 && !kernel->pipeline;
}
static inline bool is_table(const Sink *sink) { return TABLE_SINKS >> sink->kind & 1; }
static inline bool is_ordered(const Sink *sink) { return ORDERED_SINKS >> sink->kind & 1; }
static inline bool is_sorted(const Sink *sink) { return sink->array->reducer == REDUCER_SORTED; }
static inline bool needs_panels(const Sink *sink) { return PANEL_SINKS >> sink->kind & 1; }
static inline bool has_footprint(const Buffer *buffer) { return buffer->kind == BUFFER_WINDOW; }
/* Whether a GPU moves it between memory and registers as words, a block at a time. */
static inline bool moves_in_words(const Buffer *buffer) {
    return buffer->kind <= BUFFER_WINDOW && buffer->space == SPACE_REGISTERS;
}
/* Whether a stage for pairs can take them from its words. */
static inline bool gives_pairs(const Buffer *buffer) {
    return (moves_in_words(buffer) || buffer->source) && !buffer->transposed &&
           buffer->array->element.scalar == SCALAR_U8;
}

#endif
