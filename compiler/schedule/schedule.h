/* Decides how an op's passes run: which share a kernel, and what each kernel is made of. */
#ifndef KSPEC_SCHEDULE_SCHEDULE_H
#define KSPEC_SCHEDULE_SCHEDULE_H

#include "schedule/stages.h"
#include "transform/phases.h"

typedef LIST(const Kernel *) Kernels;
typedef struct Schedule {
    Kernels kernels;
    Controls controls;
} Schedule;

/* It may add temps to `op`. */
Schedule schedule_op(Scheduler *scheduler, Op *op, Phases phases);
/* With or without the stages' bodies. */
void dump_kernel(Text *text, const Kernel *kernel, bool with_bodies);

#endif
