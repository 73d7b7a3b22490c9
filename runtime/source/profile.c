#include "profile.h"

#include "program.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Timed {
    kspec_timing *timing;
    cl_event first, last;
    struct Timed *next;
} Timed;

kspec_status kspec_profile_start(kspec_context *context) {
    TRY(kspec_context_check(context, "kspec_profile_start"));
    if (!context->adopted && !context->profiling) {
        TRY(kspec_finish(context));
        cl_int code = CL_SUCCESS;
        cl_command_queue queue = clCreateCommandQueue(context->handle, context->device.device,
                                                      CL_QUEUE_PROFILING_ENABLE, &code);
        TRY(kspec_opencl(code, "create a profiling queue"));
        kspec_scratch_trim(context); /* its blocks are kept for the old queue */
        clReleaseCommandQueue(context->queue);
        context->queue = queue;
        context->queue_properties = CL_QUEUE_PROFILING_ENABLE;
    }
    context->profiling = true;
    return KSPEC_OK;
}

static void drop_oldest(kspec_context *context) {
    Timed *timed = context->timed;
    context->timed = timed->next;
    clReleaseEvent(timed->first);
    clReleaseEvent(timed->last);
    free(timed);
}

/* Takes in the launches that are done, oldest first. One that failed has no time. */
static void collect(kspec_context *context) {
    while (context->timed) {
        const Timed *timed = context->timed;
        cl_int state = CL_COMPLETE;
        cl_ulong start = 0, end = 0;
        clGetEventInfo(timed->last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        if (state > CL_COMPLETE) return;
        if (clGetEventProfilingInfo(timed->first, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                    NULL) == CL_SUCCESS &&
            clGetEventProfilingInfo(timed->last, CL_PROFILING_COMMAND_END, sizeof end, &end,
                                    NULL) == CL_SUCCESS) {
            timed->timing->last_seconds = (double)(end - start) * 1e-9;
            timed->timing->total_seconds += timed->timing->last_seconds;
            timed->timing->calls++;
        }
        drop_oldest(context);
    }
}

void kspec_profile_add(kspec_context *context, kspec_timing *timing, const Chain *chain) {
    collect(context);
    Timed *timed = malloc(sizeof *timed);
    bool holds_first = timed && clRetainEvent(chain->first) == CL_SUCCESS;
    if (!holds_first || clRetainEvent(chain->last) != CL_SUCCESS) {
        if (holds_first) clReleaseEvent(chain->first);
        free(timed);
        return; /* the launch stands; only its time is lost */
    }
    *timed = (Timed){timing, chain->first, chain->last, NULL};
    *(context->timed ? &context->latest_timed->next : &context->timed) = timed;
    context->latest_timed = timed;
}

/* Returns with the lock held, but waits without it: another thread may have to act first. */
static void wait_for_all(kspec_context *context) {
    lock_acquire(&context->lock);
    for (collect(context); context->timed; collect(context)) {
        cl_event event = context->timed->last;
        if (clRetainEvent(event) != CL_SUCCESS) {
            drop_oldest(context);
            continue;
        }
        lock_release(&context->lock);
        clWaitForEvents(1, &event);
        clReleaseEvent(event);
        lock_acquire(&context->lock);
    }
}

kspec_status kspec_profile_read(kspec_context *context, kspec_timing *timings, size_t capacity,
                                size_t *count) {
    if (count) *count = 0;
    if (!context || !count || (capacity && !timings))
        return FAIL(KSPEC_BAD_ARGUMENT, "kspec_profile_read was given NULL");
    if (!context->profiling)
        return FAIL(KSPEC_BAD_ARGUMENT, "nothing is timed before kspec_profile_start");
    TRY(kspec_check_process());
    wait_for_all(context);
    kspec_status status = kspec_watch_check(&context->watch);
    for (const Loaded *loaded = context->loaded; loaded && !status; loaded = loaded->next) {
        if (loaded->timing.calls && *count < capacity) timings[*count] = loaded->timing;
        *count += loaded->timing.calls > 0;
    }
    lock_release(&context->lock);
    return status;
}

void kspec_profile_print(kspec_context *context) {
    wait_for_all(context);
    fprintf(stderr, "Kernspec profile on %s\n%-40s %10s %14s %14s\n", context->device.name, "op",
            "calls", "total ms", "mean us");
    for (const Loaded *loaded = context->loaded; loaded; loaded = loaded->next) {
        const kspec_timing *timing = &loaded->timing;
        if (timing->calls)
            fprintf(stderr, "%-40s %10llu %14.3f %14.1f\n", timing->op,
                    (unsigned long long)timing->calls, timing->total_seconds * 1e3,
                    timing->total_seconds * 1e6 / (double)timing->calls);
    }
    if (!(context->queue_properties & CL_QUEUE_PROFILING_ENABLE))
        fputs("Launches on queues without CL_QUEUE_PROFILING_ENABLE are not timed.\n", stderr);
    if (kspec_watch_check(&context->watch)) fprintf(stderr, "Kernspec %s.\n", kspec_last_error());
    lock_release(&context->lock);
}

void kspec_profile_free(kspec_context *context) {
    while (context->timed) drop_oldest(context);
}
