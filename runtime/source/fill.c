/* Sets every element of an array to one value. */
#include "array.h"
#include "chain.h"

#include <stdlib.h>
#include <string.h>

enum { STAMP_BYTES = 4 << 20 };

/* The length of the pattern that OpenCL can repeat over the array, or 0 if there is none: it takes
 * only a power of two, and only one stretch of a buffer. */
static size_t pattern_size(const kspec_array *array, const char *value) {
    size_t element = kspec_element_size(array->type);
    if (array->type.is_image || !kspec_view_is_dense(array)) return 0;
    for (size_t size = element & (0 - element); size; size /= 2)
        if ((array->origin | array->offset) % size == 0 &&
            memcmp(value, value + size, element - size) == 0)
            return size;
    return 0;
}

static kspec_status repeat_pattern(const kspec_array *array, const void *value, size_t size) {
    TRY(kspec_order_queue(array->context));
    Chain chain;
    kspec_status status = kspec_chain_begin(&chain, array->context, NULL);
    if (!status)
        status = kspec_chain_add(&chain,
                                 clEnqueueFillBuffer(chain.queue, array->memory, value, size,
                                                     array->offset, kspec_view_span(array),
                                                     CHAINED(&chain)),
                                 "enqueue a fill");
    TRY(kspec_chain_end(&chain, status));
    return kspec_order_queue(array->context);
}

static size_t element_bytes(const kspec_array *array) {
    size_t bytes = kspec_element_size(array->type);
    for (int axis = 0; axis < array->type.rank; axis++) bytes *= array->shape[axis];
    return bytes;
}

/* Copies from a buffer that is full of the value, in boxes of at most its `room` bytes. */
static kspec_status stamp_boxes(kspec_array box, cl_mem stamp, size_t room) {
    if (element_bytes(&box) <= room) {
        kspec_array from = {.context = box.context, .memory = stamp, .root = stamp};
        kspec_type type = box.type;
        type.is_image = 0;
        TRY(kspec_view_set(&from, type, box.shape, NULL));
        return kspec_array_copy(&box, &from);
    }
    int axis = 0;
    while (box.shape[axis] == 1) axis++;
    size_t extent = box.shape[axis], fitting = room / (element_bytes(&box) / extent);
    size_t step = fitting ? fitting : 1;
    for (size_t done = 0; done < extent; done += step, box.offset += step * box.strides[axis]) {
        box.shape[axis] = extent - done < step ? extent - done : step;
        TRY(stamp_boxes(box, stamp, room));
    }
    return KSPEC_OK;
}

static kspec_status stamp_value(const kspec_array *array, const void *value) {
    size_t element = kspec_element_size(array->type), room = element_bytes(array);
    if (room > STAMP_BYTES && !array->type.is_image) room = STAMP_BYTES / element * element;
    char *values = malloc(room);
    if (!values) return NO_MEMORY();
    memcpy(values, value, element);
    for (size_t done = element; done < room; done *= 2)
        memcpy(values + done, values, done < room - done ? done : room - done);
    cl_mem stamp = NULL;
    kspec_status status = kspec_buffer_new(array->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                           room, values, &stamp);
    free(values);
    if (!status) status = stamp_boxes(*array, stamp, room);
    if (stamp) clReleaseMemObject(stamp);
    return status;
}

kspec_status kspec_array_fill(const kspec_array *array, const void *value) {
    TRY(kspec_array_check(array));
    if (!value) return FAIL(KSPEC_BAD_ARGUMENT, "the value to fill with is NULL");
    TRY(kspec_check_target(array));
    if (!kspec_view_span(array)) return KSPEC_OK;
    size_t size = pattern_size(array, value);
    return size ? repeat_pattern(array, value, size) : stamp_value(array, value);
}
