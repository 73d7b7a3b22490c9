/* Makes, wraps, slices and frees arrays. */
#include "array.h"

#include "probe.h"

kspec_status kspec_buffer_new(kspec_context *context, cl_mem_flags flags, size_t bytes, void *host,
                              cl_mem *buffer) {
    *buffer = NULL;
    if (bytes > context->device.largest_buffer)
        return FAIL(KSPEC_OUT_OF_MEMORY,
                    "%zu bytes are more than the %llu of the largest buffer on %s", bytes,
                    (unsigned long long)context->device.largest_buffer, context->device.name);
    cl_int code = CL_SUCCESS;
    if (bytes) *buffer = clCreateBuffer(context->handle, flags, bytes, host, &code);
    return kspec_opencl(code, "create a buffer");
}

kspec_status kspec_array_check(const kspec_array *array) {
    return array && array->context
               ? kspec_check_process()
               : FAIL(KSPEC_BAD_ARGUMENT, "the array was never made, or has been freed");
}

static kspec_status start(const kspec_context *context, kspec_array *array) {
    if (!array)
        return FAIL(KSPEC_BAD_ARGUMENT, "there is nowhere to put the array: its pointer is NULL");
    *array = (kspec_array){0};
    return context ? kspec_check_process()
                   : FAIL(KSPEC_BAD_ARGUMENT, "an array needs a context, but was given NULL");
}

static void take_ownership(kspec_context *context, kspec_array *array) {
    kspec_retain(context);
    array->context = context;
    array->owns = 1;
}

kspec_status kspec_array_new(kspec_context *context, kspec_array *array, kspec_type type,
                             const size_t *shape, const void *data) {
    TRY(start(context, array));
    kspec_array made = {.flags = CL_MEM_READ_WRITE};
    TRY(kspec_view_set(&made, type, shape, NULL));
    TRY(type.is_image
            ? kspec_image_new(context, &made)
            : kspec_buffer_new(context, made.flags, kspec_view_span(&made), NULL, &made.memory));
    made.root = made.memory;
    take_ownership(context, &made);
    kspec_status status = data ? kspec_array_write(&made, data) : KSPEC_OK;
    if (status) kspec_array_free(&made);
    *array = made;
    return status;
}

static kspec_status query(cl_mem memory, cl_mem_info key, size_t size, void *value) {
    return kspec_opencl(clGetMemObjectInfo(memory, key, size, value, NULL),
                        "query the memory object");
}

/* Sub-buffers of one buffer, and buffers over the same host memory, can overlap. */
static kspec_status find_root(kspec_array *array) {
    void *host = NULL;
    TRY(query(array->memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &array->root));
    TRY(query(array->memory, CL_MEM_OFFSET, sizeof array->origin, &array->origin));
    if (!array->root) array->root = array->memory;
    if (array->flags & CL_MEM_USE_HOST_PTR)
        TRY(query(array->root, CL_MEM_HOST_PTR, sizeof host, &host));
    array->host = (uintptr_t)host;
    return KSPEC_OK;
}

/* A buffer's own memory is aligned for every type, but the host's may not be. */
static kspec_status find_alignment(kspec_context *context, kspec_array *array) {
    size_t widest = widest_alignment(array->type);
    if (array->host % widest == 0) return KSPEC_OK;
    cl_ulong address = 0;
    TRY(kspec_probe_address(context, array->root, &address));
    array->origin += address % widest;
    array->host -= address % widest;
    return KSPEC_OK;
}

static kspec_status check_room(const kspec_array *array) {
    size_t size = 0, span = kspec_view_span(array);
    TRY(query(array->memory, CL_MEM_SIZE, sizeof size, &size));
    if (array->offset > size || span > size - array->offset)
        return FAIL(
            KSPEC_BAD_SHAPE, "the shape %s needs %zu bytes from offset %zu, but the buffer has %zu",
            kspec_shape_words(array->shape, array->type.rank).text, span, array->offset, size);
    if ((array->origin + array->offset) % kspec_scalar_size(array->type))
        return FAIL(KSPEC_BAD_SHAPE, "the offset %zu is not aligned to the %zu bytes of a lane",
                    array->offset, kspec_scalar_size(array->type));
    return KSPEC_OK;
}

static kspec_status inspect(const kspec_context *context, kspec_array *array, bool is_image) {
    cl_context owner = NULL;
    cl_mem_object_type kind = 0;
    TRY(query(array->memory, CL_MEM_CONTEXT, sizeof(cl_context), &owner));
    TRY(query(array->memory, CL_MEM_TYPE, sizeof kind, &kind));
    TRY(query(array->memory, CL_MEM_FLAGS, sizeof array->flags, &array->flags));
    if (owner != context->handle)
        return FAIL(KSPEC_BAD_ARGUMENT, "the memory object belongs to another OpenCL context");
    if (kind != (is_image ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_BUFFER))
        return FAIL(KSPEC_BAD_ARGUMENT, "the memory object is not a %s",
                    is_image ? "2-D image" : "buffer");
    return find_root(array);
}

kspec_status kspec_array_wrap(kspec_context *context, kspec_array *array, kspec_type type,
                              cl_mem memory, size_t byte_offset, const size_t *shape,
                              const size_t *byte_strides) {
    TRY(start(context, array));
    kspec_array made = {.memory = memory, .offset = type.is_image ? 0 : byte_offset};
    size_t image_shape[2] = {0};
    if (memory) TRY(inspect(context, &made, type.is_image));
    if (memory && type.is_image) TRY(kspec_image_shape(memory, type, image_shape));
    TRY(kspec_view_set(&made, type, type.is_image ? image_shape : shape,
                       type.is_image ? NULL : byte_strides));
    if (!memory && (type.is_image || kspec_view_span(&made)))
        return FAIL(KSPEC_BAD_ARGUMENT, "the memory object is NULL");
    if (memory && !type.is_image) {
        TRY(find_alignment(context, &made));
        TRY(check_room(&made));
    }
    if (memory) TRY(kspec_opencl(clRetainMemObject(memory), "retain the memory object"));
    take_ownership(context, &made);
    *array = made;
    return KSPEC_OK;
}

static kspec_status narrow(kspec_array *view, const size_t *start, const size_t *shape) {
    if (!start || !shape)
        return FAIL(KSPEC_BAD_ARGUMENT, "a slice needs a start and a shape, but was given NULL");
    if (view->type.is_image) return FAIL(KSPEC_BAD_ARGUMENT, "an image cannot be sliced");
    for (int axis = 0; axis < view->type.rank; axis++) {
        if (start[axis] > view->shape[axis] || shape[axis] > view->shape[axis] - start[axis])
            return FAIL(KSPEC_BAD_SHAPE,
                        "a slice of %zu from %zu leaves axis %d, whose extent is %zu", shape[axis],
                        start[axis], axis, view->shape[axis]);
        view->offset += start[axis] * view->strides[axis];
        view->shape[axis] = shape[axis];
    }
    if (!kspec_view_span(view)) view->offset = 0;
    view->owns = 0;
    return KSPEC_OK;
}

kspec_status kspec_array_slice(kspec_array *part, const kspec_array *whole, const size_t *start,
                               const size_t *shape) {
    if (!part)
        return FAIL(KSPEC_BAD_ARGUMENT, "there is nowhere to put the slice: its pointer is NULL");
    kspec_array view = whole ? *whole : (kspec_array){0};
    kspec_status status = kspec_array_check(&view);
    if (!status) status = narrow(&view, start, shape);
    *part = status ? (kspec_array){0} : view;
    return status;
}

void kspec_array_free(kspec_array *array) {
    if (!array || !array->owns) return;
    if (!kspec_is_forked()) {
        if (array->memory) clReleaseMemObject(array->memory);
        kspec_release(array->context);
    }
    *array = (kspec_array){0};
}
