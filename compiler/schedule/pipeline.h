/* A *pipeline* is a run of passes that read each other's results at bounded offsets. One kernel
 * does them all: a group walks down a *strip* of their grids, and at each step every stage makes a
 * row, some rows ahead of the stages that read it. A *ring* holds the latest rows of an array, so a
 * temp that nothing later reads is never stored. Neighbouring strips overlap by a *halo*, which
 * both compute. A grid of rank 1 is a single row. */
#ifndef KSPEC_SCHEDULE_PIPELINE_H
#define KSPEC_SCHEDULE_PIPELINE_H

#include "analyse/facts.h"
#include "schedule/amount.h"

enum {
    LEAST_STRIP_COLUMNS = 16, /* of a grid */
    MOST_STAGES = 16,
    MOST_OUTER_AXES = MAX_RANK - 2
};

/* Where stages halve or double, grids and arrays differ in how finely they cover the strip. A step
 * is one row of the coarsest, and the strip's columns are those of the finest. */
typedef struct Pace {
    int rows; /* it has 2 to this power at each step */
    int columns; /* each of its own spans 2 to this power of the strip's */
} Pace;

/* How far outside a strip's own points something is needed, in its own rows and columns. */
typedef struct Margins {
    Amount above, below, left, right;
} Margins;

typedef struct Ring {
    const Array *array;
    const char *label;
    int stage; /* that makes it, or that it is loaded for */
    bool is_loaded, is_read, is_stored;
    Border border; /* BORDER_NONE unless some read needs it */
    Pace pace;
    Offsets outer[MOST_OUTER_AXES]; /* the planes that it holds, by the axes before its rows' */
    int outer_axes, planes;
    Margins needed; /* `below` is also how far its newest row is ahead of the strip's */
    Amount behind; /* how far its oldest row is behind the step's first; may be negative */
    Amount depth; /* in rows */
    Amount before, after; /* the columns that a run reads on either side of its own */
} Ring;

typedef struct Pipeline {
    const Facts *const *passes; /* only the last may feed reducers */
    int count;
    Pace paces[MOST_STAGES];
    Pace extreme; /* the most rows and the widest columns of any stage or ring */
    LIST(Ring *) rings;
    Amount warm_up; /* the steps before a strip's first row is done */
    Amount left, right; /* the halo */
    Amount reach; /* of the loads, past that */
    bool wraps; /* every border does, so the grid is a torus with no edge */
    Formulas conditions; /* on a launch's sizes, without which a ring could not give its border */
    ArraySet in_memory;

    /* The cost model's. */
    unsigned families; /* for which it pays, as bits */
    int64_t work; /* at one step, for one of the strip's columns */
    int gpu_run, unrolled_steps;
} Pipeline;

/* What keeps the pass out of every pipeline, such as "has a layout"; NULL if nothing does. */
const char *pipeline_obstacle(Arena *arena, const Facts *facts);
/* `wanted` has the arrays that later passes use. NULL, with the reason, if they do not fit. */
Pipeline *lay_out_pipeline(Arena *arena, const Facts *const *passes, int count, ArraySet wanted,
                           const char **obstacle);
/* The pace of a pass beside those before it, which have theirs in `paces`. */
Pace pace_of(Arena *arena, const Facts *const *passes, const Pace *paces, int index);

static inline const Facts *last_stage(const Pipeline *pipeline) {
    return pipeline->passes[pipeline->count - 1];
}
/* Whether a stage may read a ring that has half as many columns. */
bool doubles_columns(const Pipeline *pipeline, int stage);
/* Whether a stage's grid has other bounds than the last one's. */
bool has_own_grid(Arena *arena, const Pipeline *pipeline, int stage);

#endif
