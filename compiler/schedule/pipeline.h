/* A *pipeline* is a run of passes over one grid that read each other's results at bounded offsets.
 * One kernel does them all: a group walks down a *strip* of the grid, and at each step every stage
 * makes one row, some rows ahead of the stages that read it. A *ring* holds the latest rows of an
 * array, so a temp that nothing later reads is never stored. Neighbouring strips overlap by a
 * *halo*, which both compute. */
#ifndef KSPEC_SCHEDULE_PIPELINE_H
#define KSPEC_SCHEDULE_PIPELINE_H

#include "analyse/facts.h"

enum { LEAST_STRIP_COLUMNS = 16 }; /* of a grid */

/* A number of rows or columns. Where the launch decides it, `value` is only a guess. */
typedef struct Amount {
    int64_t value;
    const Formula *formula; /* NULL if the value is exact */
} Amount;

/* How far outside a strip's own points something is needed. */
typedef struct Margins {
    Amount above, below, left, right;
} Margins;

typedef struct Ring {
    const Array *array;
    const char *label;
    int stage; /* that makes it, or that it is loaded for */
    bool is_loaded, is_read, is_stored;
    Border border; /* BORDER_NONE unless some read needs it */
    Offsets outer[MAX_RANK - 2]; /* the planes that it holds, by the axes before the last two */
    int planes;
    Margins needed; /* `below` is also how far its newest row is ahead of the strip's */
    Amount behind; /* how far its oldest row is behind the strip's; may be negative */
    Amount depth; /* in rows */
    Amount before, after; /* the columns that a point reads on either side of its own */
} Ring;

typedef struct Pipeline {
    const Facts *const *passes;
    int count;
    LIST(Ring *) rings;
    Amount warm_up; /* the steps before a strip's first row is done */
    Amount left, right; /* the halo */
    Amount reach; /* of the loads, past that */
    bool wraps; /* every border does, so the grid is a torus with no edge */
    ArraySet in_memory;

    /* The cost model's. */
    unsigned families; /* for which it pays, as bits */
    int64_t work; /* at one point */
    int gpu_run, unrolled_steps;
} Pipeline;

/* What keeps the pass out of every pipeline, such as "has a layout"; NULL if nothing does. */
const char *pipeline_obstacle(Arena *arena, const Facts *facts);
/* `wanted` has the arrays that later passes use. NULL, with the reason, if they do not fit. */
Pipeline *lay_out_pipeline(Arena *arena, const Facts *const *passes, int count, ArraySet wanted,
                           const char **obstacle);
/* The place of the ring that serves a stage's access; -1 if it goes straight to memory. */
int ring_for(Arena *arena, const Pipeline *pipeline, int stage, const Access *access);

Amount exactly(int64_t value);
Amount plus(Arena *arena, Amount left, Amount right);
Amount times(Arena *arena, Amount left, Amount right);
const Formula *amount_formula(Arena *arena, Amount amount);

#endif
