/* Makes a kernel's stages from its passes, and applies the rewrites that the schedule chooses. */
#ifndef KSPEC_SCHEDULE_STAGES_H
#define KSPEC_SCHEDULE_STAGES_H

#include "schedule/kernel.h"
#include "support/map.h"

/* What all of a module's kernels share. */
typedef struct Scheduler {
    Arena *arena;
    bool verifies; /* the tree, after each rewrite */
    Map functions; /* a label -> the Function as kernels call it */
} Scheduler;

/* A stage for each pass, and a buffer for each stream. */
void add_stages(const Scheduler *scheduler, Kernel *kernel, const Facts *const *passes);
/* Keeps them in order. */
void add_origins(Arena *arena, Pass *whole, const Pass *part);
void hoist_values(const Scheduler *scheduler, Kernel *kernel);
/* False if the kernel cannot visit pairs. */
bool add_pair_stage(const Scheduler *scheduler, Kernel *kernel);
/* The rewrites that every body gets last, with the functions that it calls. */
void lower_stages(Scheduler *scheduler, Kernel *kernel);
void verify_stages(const Scheduler *scheduler, const Kernel *kernel, const char *rewrite);

#endif
