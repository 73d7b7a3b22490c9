/* Stands between the runtime and both OpenCL and the allocator, through the linker's --wrap. It
 * makes calls fail, counts what is alive, gives a device other limits, and refuses what OpenCL 1.2
 * forbids but PoCL lets pass. */
#ifndef KSPEC_TESTS_DRIVER_H
#define KSPEC_TESTS_DRIVER_H

#include "interpose.h"
#include "testing.h"

#include <kernspec.h>
#include <stdatomic.h>

/* Another answer to a question about the device, a kernel or a buffer: a text, or else a number. */
typedef struct Pretence {
    cl_uint key;
    uint64_t number;
    const char *text;
} Pretence;

typedef struct Driver {
    atomic_long calls, allocations, flushes, builds, programs; /* the last are those alive */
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
    bool adds_gpu; /* before the real device. It cannot be opened, and takes the device pretences */
    cl_device_id real_device; /* which answers the rest for it */
    cl_uint unanswered_key; /* of a question to that GPU */
    bool builds_once; /* every program stands for the first, so none may be run */
    void (*during_build)(void); /* called once, as the next build starts */
    const void *arguments[16]; /* the latest that have a handle's size, by position */
    char options[1024]; /* of the latest build */
} Driver;

extern Driver driver; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

/* Counts a call, and says whether it is to fail. */
bool fails(const char *name);
/* A test's setup: the driver is sound and truthful again. */
int reset_driver(void **state);

#endif
