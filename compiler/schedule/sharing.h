/* Kernels that differ only in their arrays are built once. */
#ifndef KSPEC_SCHEDULE_SHARING_H
#define KSPEC_SCHEDULE_SHARING_H

#include "schedule/schedule.h"

/* An earlier kernel that does this one's work when it is given this one's arrays, in their order;
 * NULL if there is none. */
const Kernel *find_same_kernel(Kernels earlier, const Kernel *kernel);

#endif
