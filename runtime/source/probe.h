/* Asks the device where it has a CL_MEM_USE_HOST_PTR buffer. It may work at the host's address or
 * in an aligned copy, no query tells which, and kernels are built for the exact alignment. */
#ifndef KSPEC_RUNTIME_PROBE_H
#define KSPEC_RUNTIME_PROBE_H

#include "context.h"
#include "view.h"

/* The most that a kernel asks of an array's address. A host address with it needs no probe. */
static inline size_t widest_alignment(kspec_type type) {
    return kspec_element_size(type) == 32 ? 32 : 16;
}

/* Waits for the device, but for none of the program's queues. */
kspec_status kspec_probe_address(kspec_context *context, cl_mem buffer, cl_ulong *address);
void kspec_probe_free(kspec_context *context);

#endif
