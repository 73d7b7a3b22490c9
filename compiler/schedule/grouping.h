/* The cost model that cuts an op's passes into pipelines. */
#ifndef KSPEC_SCHEDULE_GROUPING_H
#define KSPEC_SCHEDULE_GROUPING_H

#include "schedule/fusion.h"
#include "schedule/pipeline.h"

enum {
    STRIP_GROUP = 32, /* work-items side by side on a GPU: one warp */
    LONGEST_STRIP_RUN = 8,
    FEW_STRIP_REGISTERS = 72, /* which that run needs */
    MOST_STRIP_REGISTERS = 168,
    MOST_HALO_ITEMS = 12, /* of a group's work-items */
    STRIP_TABLE_BYTES = 9 << 10, /* of a GPU's local memory, for each table */
    LEAST_CPU_STRIP = 256,
    MOST_RING_BYTES = 256 << 10 /* of a CPU's thread */
};

typedef LIST(Pipeline *) Pipelines;

/* The pipelines that pay on either family, by their first passes. Those of one family share no
 * pass. `taken` marks the passes that are already fused in another way, and `kept` the arrays
 * that are wanted after the last. */
Pipelines choose_pipelines(Arena *arena, Graph passes, const bool *taken, ArraySet kept);
/* Why no pipeline joins the pass to the one before it; NULL unless it reads that one's rows. */
const char *why_apart(Arena *arena, Graph passes, int index);
/* That a GPU can take instead, if a launch's rings are too large for `run`; else `run` itself. */
int shorter_run(const Pipeline *pipeline, int run);
/* That a GPU's work-item holds from one step to the next. */
Amount ring_registers(Arena *arena, const Pipeline *pipeline, int run);
/* For each column, in the local memory through which work-items reach their neighbours. */
int exchanged_words(const Pipeline *pipeline);
/* That a CPU's thread holds for each column. */
Amount ring_bytes(Arena *arena, const Pipeline *pipeline);

#endif
