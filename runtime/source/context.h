/* A context, and what it keeps between launches. `lock` guards the lists and the count. */
#ifndef KSPEC_RUNTIME_CONTEXT_H
#define KSPEC_RUNTIME_CONTEXT_H

#include "error.h"
#include "lock.h"
#include "process.h"
#include "watch.h"

struct kspec_context {
    cl_context handle;
    cl_command_queue queue;
    cl_command_queue_properties queue_properties;
    kspec_device_info device;
    cl_uint nvidia_generation;
    bool cpu_family, adopted, profiling, prints_profile;

    Lock lock;
    Condition built; /* a build, which runs without the lock, has ended */
    size_t references;
    struct Loaded *loaded; /* ops that have been launched */
    struct Block *scratch; /* the latest used first */
    uint64_t scratch_launches;
    bool queues_share_scratch;
    struct Edges *edges;
    struct Pinned *pinned;
    struct Timed *timed, *latest_timed; /* launches whose times are not yet in */

    Lock staging_lock;
    struct Pinned *staging;

    Lock probe_lock;
    struct Probe *probe;

    Watch watch;
};

/* PoCL runs work-items wrongly after a barrier that a `return` may skip. So a CPU that is given the
 * GPU's kernels gets none that return early, and the host looks at each `break`. */
static inline bool kspec_skips_kernels(const kspec_context *context) {
    return context->cpu_family || context->device.is_gpu;
}

/* Refuses a context that is NULL, or that came through a fork. */
kspec_status kspec_context_check(const kspec_context *context, const char *function);
/* Waits for the default queue, and reports any command that has failed. */
kspec_status kspec_wait(kspec_context *context, const char *action);
void kspec_retain(kspec_context *context);
void kspec_release(kspec_context *context);
kspec_status kspec_describe_queue(cl_command_queue queue, cl_context *handle, cl_device_id *device,
                                  cl_command_queue_properties *properties);

/* device.c. Describing refuses a device that cannot run kernels. */
kspec_status kspec_describe_device(cl_device_id device, kspec_device_info *info);
kspec_status kspec_choose_device(const char *wish, kspec_device_info *info);

#endif
