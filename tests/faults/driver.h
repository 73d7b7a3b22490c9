/* Stands between the runtime and both OpenCL and the allocator, through the linker's --wrap. It
 * makes calls fail, counts what is alive, gives a device other limits, and refuses what OpenCL 1.2
 * forbids but PoCL lets pass. */
#ifndef KSPEC_TESTS_DRIVER_H
#define KSPEC_TESTS_DRIVER_H

#include "interpose.h"
#include "testing.h"

#include <kernspec.h>
#include <stdatomic.h>

/* Another answer to a question about the device or a kernel: a text, or else a number. */
typedef struct Pretence {
    cl_uint key;
    uint64_t number;
    const char *text;
} Pretence;

typedef struct Driver {
    atomic_long calls, allocations, flushes;
    atomic_long objects, blocks; /* alive: references to OpenCL's objects, and host memory */
    long failing_call; /* counted from 1; 0 for none */
    bool stays_broken; /* every later call fails too */
    const char *failing_name; /* every call of this function fails */
    cl_int code; /* of a failure */
    _Atomic(const char *) failed; /* the function that failed last */
    Pretence pretences[4];
    cl_uint devices; /* if `lists_devices`, a platform offers so many: CPUs and GPUs in turn */
    bool lists_devices;
    int types_asked;
    char options[1024]; /* of the latest build */
} Driver;

extern Driver driver; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

/* Counts a call, and says whether it is to fail. */
bool fails(const char *name);
/* A test's setup: the driver is sound and truthful again. */
int reset_driver(void **state);

#endif
