/* The `_host` functions: an op on dense arrays in host memory. */
#include "array.h"
#include "chain.h"
#include "pinned.h"
#include "probe.h"
#include "program.h"

typedef struct HostCall {
    const kspec_op *op;
    kspec_context *context;
    const void *const *arguments;
    kspec_array views[MAX_PARAMETERS], arrays[MAX_PARAMETERS];
} HostCall;

/* A CPU device can work on the caller's memory itself. Inputs that overlap are copied, since
 * OpenCL leaves buffers over the same host memory undefined. So is a small array whose alignment
 * the device would have to be asked for. */
static bool can_share(const HostCall *call, int index) {
    enum { WORTH_PROBING = 1 << 20 };
    const kspec_array *view = &call->views[index];
    const kspec_device_info *device = &call->context->device;
    for (int i = 0; i < call->op->parameter_count; i++)
        if (i != index && is_argument_array(&call->op->parameters[i]) &&
            kspec_views_overlap(view, &call->views[i]) && !kspec_same_view(view, &call->views[i]))
            return false;
    return device->is_cpu && !device->is_gpu && !view->type.is_image && kspec_view_span(view) &&
           view->origin % kspec_scalar_size(view->type) == 0 &&
           (view->origin % widest_alignment(view->type) == 0 ||
            kspec_view_span(view) >= WORTH_PROBING);
}

static kspec_status share(HostCall *call, int index) {
    const kspec_array *view = &call->views[index];
    cl_mem_flags access = CL_MEM_READ_ONLY;
    cl_mem buffer = NULL;
    for (int i = 0; i < call->op->parameter_count; i++) {
        if (!is_argument_array(&call->op->parameters[i]) ||
            !kspec_same_view(view, &call->views[i]) || call->views[i].type.is_image)
            continue;
        if (is_output(&call->op->parameters[i])) access = CL_MEM_READ_WRITE;
        if (call->arrays[i].flags & CL_MEM_USE_HOST_PTR) buffer = call->arrays[i].memory;
    }
    cl_mem made = NULL;
    if (!buffer)
        TRY(kspec_buffer_new(call->context, access | CL_MEM_USE_HOST_PTR, kspec_view_span(view),
                             (void *)call->arguments[index], &made));
    kspec_status status = kspec_array_wrap(call->context, &call->arrays[index], view->type,
                                           buffer ? buffer : made, 0, view->shape, NULL);
    if (made) clReleaseMemObject(made);
    return status;
}

/* Mapping is how OpenCL promises that shared memory is up to date. */
static kspec_status synchronize(const kspec_array *array) {
    void *mapped = NULL;
    TRY(kspec_map(array->context, array->memory, CL_MAP_READ, kspec_view_span(array), &mapped));
    return kspec_unmap(array->context, array->memory, mapped);
}

static kspec_status upload_run_download(HostCall *call) {
    const kspec_op *op = call->op;
    const void *arguments[MAX_PARAMETERS] = {0};
    for (int i = 0; i < op->parameter_count && op->parameters[i].role != KSPEC_TEMP; i++) {
        kspec_role role = op->parameters[i].role;
        arguments[i] = role == KSPEC_SCALAR ? call->arguments[i] : &call->arrays[i];
        if (role == KSPEC_SCALAR) continue;
        const void *content = role == KSPEC_IN || role == KSPEC_INOUT ? call->arguments[i] : NULL;
        TRY(kspec_blame(can_share(call, i)
                            ? share(call, i)
                            : kspec_array_new(call->context, &call->arrays[i], call->views[i].type,
                                              call->views[i].shape, content),
                        op->name));
    }
    TRY(kspec_order_queue(call->context));
    TRY(kspec_run(op, NULL, arguments));
    TRY(kspec_order_queue(call->context));
    for (int i = 0; i < op->parameter_count; i++) {
        const kspec_array *array = &call->arrays[i];
        if (is_output(&op->parameters[i]))
            TRY(kspec_blame(array->flags & CL_MEM_USE_HOST_PTR
                                ? synchronize(array)
                                : kspec_array_read(array, (void *)call->arguments[i]),
                            op->name));
    }
    return KSPEC_OK;
}

static kspec_status check_on_host(HostCall *call, const size_t *sizes) {
    if (!call->context) return FAIL(KSPEC_BAD_ARGUMENT, "the context is NULL");
    TRY(kspec_check_process());
    Loaded *loaded = NULL;
    lock_acquire(&call->context->lock);
    kspec_status status = kspec_load(call->context, call->op, &loaded);
    if (!status)
        status = kspec_resolve_checks(&loaded->script, &(Call){.arguments = call->arguments,
                                                               .on_host = true,
                                                               .sizes = sizes,
                                                               .views = call->views});
    lock_release(&call->context->lock);
    return status;
}

kspec_status kspec_run_host(const kspec_op *op, kspec_context *context,
                            const void *const *arguments, const size_t *sizes) {
    TRY(kspec_check_version(op));
    HostCall call = {.op = op, .context = context, .arguments = arguments};
    TRY(kspec_blame(check_on_host(&call, sizes), op->name));
    kspec_status status = upload_run_download(&call);
    if (status) clFinish(context->queue); /* what was enqueued still uses the caller's memory */
    else status = kspec_blame(kspec_wait(context, "finish its work"), op->name);
    for (int i = 0; i < op->parameter_count; i++) kspec_array_free(&call.arrays[i]);
    return status;
}
