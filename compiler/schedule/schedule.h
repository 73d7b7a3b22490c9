/* Decides how an op's passes run: which share a kernel, and what each kernel is made of. */
#ifndef KSPEC_SCHEDULE_SCHEDULE_H
#define KSPEC_SCHEDULE_SCHEDULE_H

#include "schedule/stages.h"

typedef LIST(const Kernel *) Schedule;

Schedule schedule_passes(Scheduler *scheduler, const Op *op, Passes passes);
/* With or without the stages' bodies. */
void dump_kernel(Text *text, const Kernel *kernel, bool with_bodies);

#endif
