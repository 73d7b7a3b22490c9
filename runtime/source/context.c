#include "context.h"

#include "edges.h"
#include "nvidia.h"
#include "pinned.h"
#include "probe.h"
#include "profile.h"
#include "program.h"
#include "scratch.h"

#include <stdlib.h>
#include <string.h>

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static kspec_status apply_settings(kspec_context *context) {
    const char *style = setting("KSPEC_STYLE"), *profile = setting("KSPEC_PROFILE");
    if (*style && strcmp(style, "gpu") != 0 && strcmp(style, "cpu") != 0)
        return FAIL(KSPEC_BAD_ARGUMENT, "KSPEC_STYLE is \"%s\"; it must be gpu or cpu", style);
    context->cpu_family = *style ? *style == 'c' : !context->device.is_gpu;
    context->prints_profile = *profile && strcmp(profile, "0") != 0;
    return context->prints_profile ? kspec_profile_start(context) : KSPEC_OK;
}

static kspec_status open_device(kspec_context *context, const char *device) {
    TRY(kspec_choose_device(device ? device : setting("KSPEC_DEVICE"), &context->device));
    cl_int code = CL_SUCCESS;
    context->handle = clCreateContext(NULL, 1, &context->device.device, NULL, NULL, &code);
    TRY(kspec_opencl(code, "create an OpenCL context"));
    context->queue = clCreateCommandQueue(context->handle, context->device.device, 0, &code);
    return kspec_opencl(code, "create a command queue");
}

kspec_status kspec_describe_queue(cl_command_queue queue, cl_context *handle, cl_device_id *device,
                                  cl_command_queue_properties *properties) {
    cl_int code = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), handle, NULL);
    if (code == CL_SUCCESS)
        code = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), device, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof *properties, properties, NULL);
    return kspec_opencl(code, "query the queue");
}

static kspec_status adopt_queue(kspec_context *context, cl_command_queue queue) {
    if (!queue) return FAIL(KSPEC_BAD_ARGUMENT, "kspec_adopt was given no queue");
    cl_context handle = NULL;
    cl_device_id device = NULL;
    TRY(kspec_describe_queue(queue, &handle, &device, &context->queue_properties));
    TRY(kspec_opencl(clRetainContext(handle), "retain the context"));
    context->handle = handle;
    TRY(kspec_opencl(clRetainCommandQueue(queue), "retain the queue"));
    context->queue = queue;
    return kspec_blame(kspec_describe_device(device, &context->device), "the queue's device");
}

static kspec_status create(kspec_context **result, bool adopted, const char *device,
                           cl_command_queue queue) {
    if (!result)
        return FAIL(KSPEC_BAD_ARGUMENT, "there is nowhere to put the context: its pointer is NULL");
    *result = NULL;
    TRY(kspec_enter_opencl());
    kspec_context *context = calloc(1, sizeof *context);
    if (!context) return NO_MEMORY();
    lock_create(&context->lock);
    lock_create(&context->staging_lock);
    lock_create(&context->probe_lock);
    condition_create(&context->built);
    context->references = 1;
    context->adopted = adopted;
    kspec_status status = kspec_watch_start(&context->watch);
    if (!status) status = adopted ? adopt_queue(context, queue) : open_device(context, device);
    if (!status)
        status =
            kspec_opencl(kspec_nvidia_generation(&context->device, &context->nvidia_generation),
                         "query the device");
    if (!status) status = apply_settings(context);
    if (status) kspec_release(context);
    else *result = context;
    return status;
}

kspec_status kspec_open(kspec_context **context, const char *device) {
    return create(context, false, device, NULL);
}

kspec_status kspec_adopt(kspec_context **context, cl_command_queue queue) {
    return create(context, true, NULL, queue);
}

kspec_status kspec_context_check(const kspec_context *context, const char *function) {
    if (!context) return FAIL(KSPEC_BAD_ARGUMENT, "%s was given no context", function);
    return kspec_check_process();
}

kspec_status kspec_wait(kspec_context *context, const char *action) {
    cl_int code = clFinish(context->queue);
    TRY(kspec_watch_check(&context->watch));
    return kspec_opencl(code, action);
}

kspec_status kspec_finish(kspec_context *context) {
    TRY(kspec_context_check(context, "kspec_finish"));
    /* Rusticl 22.3's clFinish waits only if the last command has not been flushed yet. */
    if (!context->nvidia_generation) {
        cl_event marker = NULL;
        TRY(kspec_opencl(clEnqueueMarkerWithWaitList(context->queue, 0, NULL, &marker),
                         "enqueue a marker"));
        TRY(kspec_watch_add(&context->watch, marker));
    }
    return kspec_wait(context, "finish the queue's work");
}

void kspec_close(kspec_context *context) {
    if (!context || kspec_is_forked()) return;
    if (context->prints_profile) kspec_profile_print(context);
    kspec_release(context);
}

kspec_status kspec_unload(kspec_context *context, const kspec_op *op) {
    TRY(kspec_context_check(context, "kspec_unload"));
    if (context->profiling)
        return FAIL(KSPEC_BAD_ARGUMENT, "a context that keeps timings cannot unload an op");
    lock_acquire(&context->lock);
    Loaded *found = NULL;
    for (Loaded **link = &context->loaded; *link;) {
        Loaded *loaded = *link;
        if (loaded->script.op != op) {
            link = &loaded->next;
            continue;
        }
        *link = loaded->next;
        loaded->next = found;
        found = loaded;
    }
    lock_release(&context->lock);
    kspec_loaded_free(found);
    return KSPEC_OK;
}

void kspec_retain(kspec_context *context) {
    lock_acquire(&context->lock);
    context->references++;
    lock_release(&context->lock);
}

void kspec_release(kspec_context *context) {
    lock_acquire(&context->lock);
    bool last = --context->references == 0;
    lock_release(&context->lock);
    if (!last) return;
    kspec_staging_free(context);
    /* A driver's threads may crash if the process ends under them. An adopted queue is its owner's
     * to finish. */
    if (context->queue && !context->adopted) clFinish(context->queue);
    kspec_profile_free(context);
    kspec_loaded_free(context->loaded);
    kspec_scratch_free(context);
    kspec_edges_free(context);
    kspec_probe_free(context);
    kspec_watch_free(&context->watch);
    if (context->queue) clReleaseCommandQueue(context->queue);
    if (context->handle) clReleaseContext(context->handle);
    lock_destroy(&context->lock);
    lock_destroy(&context->staging_lock);
    lock_destroy(&context->probe_lock);
    condition_destroy(&context->built);
    free(context);
}

const kspec_device_info *kspec_context_device(const kspec_context *context) {
    return context ? &context->device : NULL;
}

cl_context kspec_context_handle(const kspec_context *context) {
    return context ? context->handle : NULL;
}

cl_command_queue kspec_context_queue(const kspec_context *context) {
    return context ? context->queue : NULL;
}
