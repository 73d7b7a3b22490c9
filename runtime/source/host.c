/* The `_host` functions: an op on arrays in host memory. */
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

static bool spans_meet(const kspec_array *left, const kspec_array *right) {
    size_t left_span = kspec_view_span(left), right_span = kspec_view_span(right);
    return left_span && right_span && left->origin < right->origin + right_span &&
           right->origin < left->origin + left_span;
}

/* A CPU device can work on the caller's memory itself. Arrays that overlap or interleave are
 * copied, since OpenCL leaves buffers over the same host memory undefined. So is a small array
 * whose address the device would have to be asked for. */
static bool can_share(const HostCall *call, int index) {
    enum { WORTH_PROBING = 1 << 20 };
    const kspec_array *view = &call->views[index];
    const kspec_device_info *device = &call->context->device;
    for (int i = 0; i < call->op->parameter_count; i++)
        if (i != index && is_argument_array(&call->op->parameters[i]) &&
            spans_meet(view, &call->views[i]) && !kspec_same_view(view, &call->views[i]))
            return false;
    return device->is_cpu && !device->is_gpu && !view->type.is_image && kspec_view_span(view) &&
           view->origin % kspec_scalar_size(view->type) == 0 &&
           ((view->origin % widest_alignment(view->type) == 0 && kspec_view_is_dense(view)) ||
            kspec_view_span(view) >= WORTH_PROBING);
}

/* Leaves the array unmade if it has gaps and the driver works in a copy: writing that back would
 * undo what other threads have put into the gaps. */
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
    cl_ulong address = view->origin;
    kspec_status status = made && access == CL_MEM_READ_WRITE && !kspec_view_is_dense(view)
                              ? kspec_probe_address(call->context, made, &address)
                              : KSPEC_OK;
    if (!status && address == view->origin)
        status = kspec_array_wrap(call->context, &call->arrays[index], view->type,
                                  buffer ? buffer : made, 0, view->shape, view->strides);
    if (made) clReleaseMemObject(made);
    return status;
}

static kspec_status exchange(const kspec_array *array, const kspec_array *view, bool upload) {
    kspec_array host = *view;
    host.type.is_image = 0;
    return kspec_exchange_and_wait(array, &host, upload);
}

static kspec_status place(HostCall *call, int index) {
    const kspec_array *view = &call->views[index];
    kspec_array *array = &call->arrays[index];
    kspec_role role = call->op->parameters[index].role;
    if (can_share(call, index)) TRY(share(call, index));
    if (array->context) return KSPEC_OK;
    TRY(kspec_array_new(call->context, array, view->type, view->shape, NULL));
    return role == KSPEC_IN || role == KSPEC_INOUT ? exchange(array, view, true) : KSPEC_OK;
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
        if (role != KSPEC_SCALAR) TRY(kspec_blame(place(call, i), op->name));
    }
    TRY(kspec_order_queue(call->context));
    TRY(kspec_run(op, NULL, arguments));
    TRY(kspec_order_queue(call->context));
    for (int i = 0; i < op->parameter_count; i++) {
        const kspec_array *array = &call->arrays[i];
        if (is_output(&op->parameters[i]))
            TRY(kspec_blame(array->flags & CL_MEM_USE_HOST_PTR
                                ? synchronize(array)
                                : exchange(array, &call->views[i], false),
                            op->name));
    }
    return KSPEC_OK;
}

static kspec_status check(kspec_context *context, const kspec_op *op, const Call *call) {
    if (!context) return FAIL(KSPEC_BAD_ARGUMENT, "the context is NULL");
    TRY(kspec_check_process());
    Loaded *loaded = NULL;
    lock_acquire(&context->lock);
    kspec_status status = kspec_load(context, op, &loaded);
    if (!status) status = kspec_resolve_checks(&loaded->script, call);
    lock_release(&context->lock);
    return status;
}

static kspec_status find_shapes(kspec_context *context, const kspec_op *op,
                                const void *const *arguments, const size_t *sizes,
                                kspec_array *views) {
    return check(context, op,
                 &(Call){arguments, .on_host = true, sizes, views, .shapes_only = true});
}

kspec_status kspec_find_shapes_in(kspec_context *context, const kspec_op *op,
                                  const void *const *arguments, const size_t *sizes,
                                  kspec_array *views) {
    TRY(kspec_check_version(op));
    return kspec_blame(find_shapes(context, op, arguments, sizes, views), op->name);
}

/* Spreads a dense view. */
static kspec_status set_pitches(kspec_array *view, const size_t *pitches) {
    if (!pitches || view->type.rank < 2 || !kspec_view_span(view)) return KSPEC_OK;
    kspec_array spread = *view;
    for (int axis = view->type.rank - 2; axis >= 0; axis--) {
        size_t least = spread.strides[axis + 1] * spread.shape[axis + 1];
        if (pitches[axis] && pitches[axis] < least)
            return FAIL(KSPEC_BAD_SHAPE, "the pitch %zu is less than the %zu bytes that it spans",
                        pitches[axis], least);
        spread.strides[axis] = pitches[axis] ? pitches[axis] : least;
        TRY(kspec_view_set(view, spread.type, spread.shape, spread.strides));
    }
    return KSPEC_OK;
}

/* The first round gives the shapes. The second is a launch's, on views of the host's memory. */
static kspec_status check_pitched(HostCall *call, const size_t *const *pitches,
                                  const size_t *sizes) {
    const kspec_op *op = call->op;
    kspec_array views[MAX_PARAMETERS];
    const void *arguments[MAX_PARAMETERS] = {0};
    TRY(find_shapes(call->context, op, call->arguments, sizes, views));
    for (int i = 0; i < op->parameter_count && op->parameters[i].role != KSPEC_TEMP; i++) {
        arguments[i] = is_argument_array(&op->parameters[i]) ? &views[i] : call->arguments[i];
        if (!is_argument_array(&op->parameters[i])) continue;
        if (!call->arguments[i] && kspec_view_span(&views[i]))
            return FAIL(KSPEC_BAD_ARGUMENT, "'%s' is NULL", op->parameters[i].name);
        TRY(kspec_blame(set_pitches(&views[i], pitches[i]), op->parameters[i].name));
    }
    return check(call->context, op, &(Call){.arguments = arguments, .views = call->views});
}

kspec_status kspec_run_host_pitched(const kspec_op *op, kspec_context *context,
                                    const void *const *arguments, const size_t *const *pitches,
                                    const size_t *sizes) {
    TRY(kspec_check_version(op));
    HostCall call = {.op = op, .context = context, .arguments = arguments};
    const Call dense = {
        .arguments = arguments, .on_host = true, .sizes = sizes, .views = call.views};
    TRY(kspec_blame(pitches ? check_pitched(&call, pitches, sizes) : check(context, op, &dense),
                    op->name));
    kspec_status status = upload_run_download(&call);
    if (status) clFinish(context->queue); /* what was enqueued still uses the caller's memory */
    else status = kspec_blame(kspec_wait(context, "finish its work"), op->name);
    for (int i = 0; i < op->parameter_count; i++) kspec_array_free(&call.arrays[i]);
    return status;
}

kspec_status kspec_run_host(const kspec_op *op, kspec_context *context,
                            const void *const *arguments, const size_t *sizes) {
    return kspec_run_host_pitched(op, context, arguments, NULL, sizes);
}
