/* Launches a hand-written kernel, whose parameters are the op's, one to one. */
#include "launch.h"

#include "view.h"

#include <string.h>

typedef struct Geometry {
    cl_uint dimensions;
    size_t global[3], local[3];
    bool has_local;
} Geometry;

static kspec_status find_geometry(const kspec_launch *options, const Kernel *kernel,
                                  Geometry *geometry) {
    *geometry =
        (Geometry){.has_local = options->local[0] || options->local[1] || options->local[2]};
    for (cl_uint axis = 0; axis < 3; axis++)
        if (options->global[axis]) geometry->dimensions = axis + 1;
    size_t group = 1;
    for (cl_uint axis = 0; axis < geometry->dimensions; axis++) {
        geometry->global[axis] = options->global[axis];
        geometry->local[axis] = options->local[axis] ? options->local[axis] : 1;
        if (geometry->global[axis] % geometry->local[axis])
            return FAIL(KSPEC_BAD_ARGUMENT,
                        "the global size %zu is not a multiple of the local size %zu, on axis %u",
                        geometry->global[axis], geometry->local[axis], axis);
        if (geometry->local[axis] > kernel->group_limit / group)
            return FAIL(KSPEC_BAD_ARGUMENT,
                        "the local size is more than this kernel's limit of %zu work-items",
                        kernel->group_limit);
        group *= geometry->local[axis];
    }
    return KSPEC_OK;
}

/* A global size of {w, 0} reads like {w}. It is the empty one if an array is empty on an axis that
 * the global size leaves out; {w, 1} runs regardless. */
static bool is_empty(const Launch *launch, const Geometry *geometry) {
    for (cl_uint axis = 0; axis < geometry->dimensions; axis++)
        if (!geometry->global[axis]) return true;
    const kspec_op *op = launch->loaded->script.op;
    for (int i = 0; i < op->parameter_count; i++) {
        const kspec_array *view = &launch->loaded->views[i];
        if (!is_argument_array(&op->parameters[i])) continue;
        for (cl_uint axis = geometry->dimensions; axis < view->type.rank; axis++)
            if (!view->shape[view->type.rank - 1 - axis]) return true;
    }
    return false;
}

/* A kernel's pointer cannot carry an offset, so a slice becomes a sub-buffer. */
static kspec_status cut_buffer(const Launch *launch, const kspec_array *view, cl_mem *part) {
    cl_uint bits = 0;
    cl_buffer_region region = {0, kspec_view_span(view)};
    TRY(kspec_opencl(clGetDeviceInfo(launch->context->device.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN,
                                     sizeof bits, &bits, NULL),
                     "query the device"));
    TRY(kspec_opencl(
        clGetMemObjectInfo(view->memory, CL_MEM_OFFSET, sizeof region.origin, &region.origin, NULL),
        "query the buffer"));
    region.origin += view->offset;
    if (region.origin % (bits / 8))
        return FAIL(
            KSPEC_BAD_ARGUMENT,
            "it starts at byte %zu, but an extern op's array must start at a multiple of %u",
            region.origin, bits / 8);
    cl_int code = CL_SUCCESS;
    *part = clCreateSubBuffer(view->root, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return kspec_opencl(code, "create a sub-buffer");
}

/* A slice at the start of its buffer is cut too if another lies further on, because OpenCL leaves
 * it undefined to write a buffer beside a sub-buffer of it. For that reason, equal slices share
 * one. */
static kspec_status find_memory(const Launch *launch, int index, cl_mem *parts, cl_mem *memory) {
    const kspec_op *op = launch->loaded->script.op;
    const kspec_array *views = launch->loaded->views, *view = &views[index];
    *memory = view->type.is_image || kspec_view_span(view) ? view->memory : NULL;
    if (!*memory || view->type.is_image) return KSPEC_OK;
    bool is_cut = view->offset > 0;
    for (int i = 0; i < op->parameter_count; i++) {
        if (!is_argument_array(&op->parameters[i]) || views[i].root != view->root) continue;
        is_cut = is_cut || views[i].offset > 0;
        if (!parts[i] || !kspec_same_view(&views[i], view)) continue;
        *memory = parts[i];
        return KSPEC_OK;
    }
    if (!is_cut) return KSPEC_OK;
    TRY(cut_buffer(launch, view, &parts[index]));
    *memory = parts[index];
    return KSPEC_OK;
}

static kspec_status set_parameter(const Launch *launch, cl_kernel kernel, int index,
                                  cl_mem *parts) {
    const kspec_parameter *parameter = &launch->loaded->script.op->parameters[index];
    const kspec_array *view = &launch->loaded->views[index];
    cl_ulong lanes[4] = {0}; /* OpenCL's vectors of three take the room of four */
    cl_mem memory = NULL;
    const void *value = NULL;
    size_t size = sizeof(cl_mem);
    if (parameter->role == KSPEC_SCALAR) {
        value = memcpy(lanes, launch->arguments[index], kspec_element_size(parameter->type));
        size = kspec_scalar_size(parameter->type) *
               (parameter->type.lanes == 3 ? 4 : parameter->type.lanes);
    } else if (parameter->role == KSPEC_LOCAL) {
        size = kspec_view_span(view) ? kspec_view_span(view) : kspec_element_size(parameter->type);
    } else {
        if (!kspec_view_is_dense(view))
            return FAIL(KSPEC_BAD_SHAPE,
                        "an extern op's array must be dense, but this one has pitched rows");
        TRY(find_memory(launch, index, parts, &memory));
        value = &memory;
    }
    return kspec_opencl(clSetKernelArg(kernel, (cl_uint)index, size, value), "set the argument");
}

static kspec_status enqueue(Launch *launch, const Kernel *kernel, const Geometry *geometry,
                            cl_mem *parts) {
    const kspec_op *op = launch->loaded->script.op;
    uint64_t local_bytes = kernel->local_memory;
    for (int i = 0; i < op->parameter_count; i++)
        local_bytes +=
            op->parameters[i].role == KSPEC_LOCAL ? kspec_view_span(&launch->loaded->views[i]) : 0;
    if (local_bytes > launch->context->device.local_memory)
        return FAIL(KSPEC_UNSUPPORTED, "it needs %llu bytes of local memory, but %s has %llu",
                    (unsigned long long)local_bytes, launch->context->device.name,
                    (unsigned long long)launch->context->device.local_memory);
    for (int i = 0; i < op->parameter_count; i++)
        TRY(kspec_blame(set_parameter(launch, kernel->handle, i, parts), op->parameters[i].name));
    if (is_empty(launch, geometry)) return KSPEC_OK;
    Chain *chain = &launch->chain;
    return kspec_chain_add(
        chain,
        clEnqueueNDRangeKernel(chain->queue, kernel->handle, geometry->dimensions,
                               launch->options->offset, geometry->global,
                               geometry->has_local ? geometry->local : NULL, CHAINED(chain)),
        "enqueue its kernel");
}

kspec_status kspec_run_extern(Launch *launch) {
    const kspec_op *op = launch->loaded->script.op;
    Kernel *kernel = NULL;
    Geometry geometry;
    TRY(kspec_find_extern_kernel(launch->context, launch->loaded, &kernel));
    launch->interrupted = !kernel;
    if (!kernel) return KSPEC_OK;
    if (!kernel->signature_agrees) TRY(kspec_check_signature(op, kernel->handle));
    kernel->signature_agrees = true;
    if (launch->options->build_only) return KSPEC_OK;
    TRY(find_geometry(launch->options, kernel, &geometry));
    /* A global size of 0 is an empty launch where it can come from an empty array, else a slip. */
    if (!geometry.dimensions && !is_empty(launch, &geometry))
        return FAIL(KSPEC_BAD_ARGUMENT,
                    "an extern op needs a global size, as in KSPEC_LAUNCH(.global = {n})");
    cl_mem parts[MAX_PARAMETERS] = {0};
    kspec_status status = enqueue(launch, kernel, &geometry, parts);
    for (int i = 0; i < op->parameter_count; i++)
        if (parts[i]) clReleaseMemObject(parts[i]);
    return status;
}
