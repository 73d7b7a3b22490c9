#include "chain.h"

#include <stdlib.h>

static kspec_status inspect_queue(cl_command_queue queue, const kspec_context *context,
                                  cl_command_queue_properties *properties) {
    cl_context handle = NULL;
    cl_device_id device = NULL;
    TRY(kspec_describe_queue(queue, &handle, &device, properties));
    if (handle == context->handle && device == context->device.device) return KSPEC_OK;
    return FAIL(KSPEC_BAD_ARGUMENT,
                "the queue belongs to another OpenCL context or device than the arrays");
}

kspec_status kspec_chain_begin(Chain *chain, kspec_context *context, const kspec_launch *launch) {
    cl_command_queue_properties properties = context->queue_properties;
    *chain = (Chain){.queue = launch && launch->queue ? launch->queue : context->queue};
    if (launch) {
        chain->done = launch->done;
        chain->wait_count = (cl_uint)launch->wait_count;
        chain->wait = launch->wait_count ? launch->wait : NULL;
    }
    if (chain->wait_count && !chain->wait)
        return FAIL(KSPEC_BAD_ARGUMENT, "wait_count is %u, but the wait list is NULL",
                    chain->wait_count);
    if (chain->queue != context->queue) TRY(inspect_queue(chain->queue, context, &properties));
    chain->in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    chain->can_profile = properties & CL_QUEUE_PROFILING_ENABLE;
    chain->keeps_events = chain->done || !chain->in_order;
    /* Once NVIDIA's driver has ended a kernel, every later wait fails. So there, a launch that no
     * event can fail is spared the cost of making one. */
    if (chain->wait_count || !context->nvidia_generation) chain->watch = &context->watch;
    return kspec_watch_admit(&context->watch, chain->wait, chain->wait_count);
}

bool kspec_chain_follows(const Chain *chain, cl_event event) {
    for (cl_uint i = 0; i < chain->wait_count; i++)
        if (chain->wait[i] == event) return true;
    return false;
}

kspec_status kspec_chain_follow(Chain *chain, cl_event event) {
    cl_event *longer = malloc(((size_t)chain->wait_count + 1) * sizeof(cl_event));
    if (!longer) return NO_MEMORY();
    for (cl_uint i = 0; i < chain->wait_count; i++) longer[i] = chain->wait[i];
    longer[chain->wait_count++] = event;
    free(chain->longer_wait);
    chain->wait = chain->longer_wait = longer;
    return KSPEC_OK;
}

kspec_status kspec_chain_add(Chain *chain, cl_int code, const char *action) {
    TRY(kspec_opencl(code, action));
    if (chain->last != chain->first) clReleaseEvent(chain->last);
    chain->last = chain->keeps_events ? chain->next : NULL;
    if (!chain->started) chain->first = chain->last;
    chain->started = true;
    chain->wait_count = !chain->in_order;
    chain->wait = chain->in_order ? NULL : &chain->last;
    if (!chain->watch) return KSPEC_OK;
    if (chain->last) TRY(kspec_opencl(clRetainEvent(chain->last), "retain an event"));
    return kspec_watch_add(chain->watch, chain->next);
}

kspec_status kspec_chain_end(Chain *chain, kspec_status status) {
    /* With no work, a marker still gives an event and holds later commands behind the wait list. */
    if (!status && !chain->started && (chain->done || chain->wait_count))
        status = kspec_chain_add(chain, clEnqueueMarkerWithWaitList(chain->queue, CHAINED(chain)),
                                 "enqueue a marker");
    if (!status && chain->done) status = kspec_opencl(clFlush(chain->queue), "flush the queue");
    if (chain->first != chain->last) clReleaseEvent(chain->first);
    if (chain->last && (status || !chain->done)) clReleaseEvent(chain->last);
    if (chain->done) *chain->done = status ? NULL : chain->last;
    free(chain->longer_wait);
    return status;
}

kspec_status kspec_order_queue(kspec_context *context) {
    if (!(context->queue_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) return KSPEC_OK;
    cl_event event = NULL;
    TRY(kspec_opencl(clEnqueueBarrierWithWaitList(context->queue, 0, NULL, &event),
                     "enqueue a barrier"));
    return kspec_watch_add(&context->watch, event);
}
