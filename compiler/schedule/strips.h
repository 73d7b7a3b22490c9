/* Makes the kernel that runs a pipeline. */
#ifndef KSPEC_SCHEDULE_STRIPS_H
#define KSPEC_SCHEDULE_STRIPS_H

#include "schedule/pipeline.h"
#include "schedule/schedule.h"

/* In its stages, a buffer is one of the pipeline's rings, and only stored streams are left. */
Kernel *schedule_pipeline(Scheduler *scheduler, const Op *op, Pipeline *pipeline);

#endif
