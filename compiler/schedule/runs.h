/* Chooses a CPU's loop over points: runs long enough to vectorize, within its first cache. */
#ifndef KSPEC_SCHEDULE_RUNS_H
#define KSPEC_SCHEDULE_RUNS_H

#include "schedule/kernel.h"

void choose_cpu_loop(Kernel *kernel);

#endif
