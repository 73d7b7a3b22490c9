/* A driver's threads do not survive fork, so any OpenCL call in the child may hang, even on a new
 * context. So may any of our locks. */
#ifndef KSPEC_RUNTIME_PROCESS_H
#define KSPEC_RUNTIME_PROCESS_H

#include "error.h"

/* Comes before the process's first OpenCL call, and checks as `kspec_check_process` does. */
kspec_status kspec_enter_opencl(void);
/* Whether this process is the child of one that had entered OpenCL. */
bool kspec_is_forked(void);
kspec_status kspec_check_process(void);

#endif
