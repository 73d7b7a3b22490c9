#include "pinned.h"

#include "array.h"

#include <stdlib.h>
#include <string.h>

/* A piece stays in the CPU's cache between its copy and its transfer. */
enum { PIECE_BYTES = 1 << 20, PIECES = 4 };

typedef struct Pinned {
    cl_mem buffer;
    char *address;
    size_t bytes;
    struct Pinned *next;
} Pinned;

static kspec_status pin(kspec_context *context, size_t bytes, Pinned **result) {
    Pinned *pinned = calloc(1, sizeof *pinned);
    if (!pinned) return NO_MEMORY();
    pinned->bytes = bytes ? bytes : 1;
    cl_int code = CL_SUCCESS;
    kspec_status status =
        kspec_buffer_new(context, CL_MEM_ALLOC_HOST_PTR, pinned->bytes, NULL, &pinned->buffer);
    if (!status)
        pinned->address =
            clEnqueueMapBuffer(context->queue, pinned->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                               0, pinned->bytes, 0, NULL, NULL, &code);
    if (!status) status = kspec_opencl(code, "map pinned memory");
    if (status && pinned->buffer) clReleaseMemObject(pinned->buffer);
    if (status) free(pinned);
    else *result = pinned;
    return status;
}

static void unpin(const kspec_context *context, Pinned *pinned) {
    kspec_order_queue(context);
    clEnqueueUnmapMemObject(context->queue, pinned->buffer, pinned->address, 0, NULL, NULL);
    clReleaseMemObject(pinned->buffer);
    free(pinned);
}

kspec_status kspec_pinned_new(kspec_context *context, void **memory, size_t bytes) {
    if (memory) *memory = NULL;
    if (!context || !memory) return FAIL(KSPEC_BAD_ARGUMENT, "kspec_pinned_new was given NULL");
    Pinned *pinned = NULL;
    TRY(pin(context, bytes, &pinned));
    *memory = pinned->address;
    lock_acquire(&context->lock);
    pinned->next = context->pinned;
    context->pinned = pinned;
    context->references++;
    lock_release(&context->lock);
    return KSPEC_OK;
}

/* The link to the allocation that holds `address`, or to the list's end. Needs the lock. */
static Pinned **find(kspec_context *context, const void *address) {
    Pinned **link = &context->pinned;
    while (*link && (uintptr_t)address - (uintptr_t)(*link)->address >= (*link)->bytes)
        link = &(*link)->next;
    return link;
}

void kspec_pinned_free(kspec_context *context, void *memory) {
    if (!context) return;
    lock_acquire(&context->lock);
    Pinned **link = find(context, memory), *pinned = *link;
    if (pinned) *link = pinned->next;
    lock_release(&context->lock);
    if (!pinned) return;
    unpin(context, pinned);
    kspec_release(context);
}

bool kspec_should_stage(const kspec_array *array, const void *host) {
    kspec_context *context = array->context;
    if (!host || context->device.shares_host_memory || array->type.is_image ||
        !kspec_view_is_dense(array) || kspec_view_span(array) < (size_t)PIECES * PIECE_BYTES)
        return false;
    lock_acquire(&context->lock);
    bool is_pinned = *find(context, host);
    lock_release(&context->lock);
    return !is_pinned;
}

/* Step k waits for piece k - PIECES to leave its slot, then sends piece k there. */
static cl_int stream_pieces(const kspec_array *array, char *host, bool upload, cl_event *events) {
    cl_command_queue queue = array->context->queue;
    const size_t total = kspec_view_span(array), ring = (size_t)PIECES * PIECE_BYTES;
    cl_int code = CL_SUCCESS;
    for (size_t at = 0; at < total + ring && code == CL_SUCCESS; at += PIECE_BYTES) {
        cl_event *event = &events[at % ring / PIECE_BYTES];
        char *slot = array->context->staging->address + at % ring;
        if (*event) {
            size_t earlier = at - ring;
            code = clWaitForEvents(1, event);
            clReleaseEvent(*event);
            *event = NULL;
            if (!upload && code == CL_SUCCESS)
                memcpy(host + earlier, slot,
                       total - earlier < PIECE_BYTES ? total - earlier : PIECE_BYTES);
        }
        if (at >= total || code != CL_SUCCESS) continue;
        size_t bytes = total - at < PIECE_BYTES ? total - at : PIECE_BYTES;
        if (upload) memcpy(slot, host + at, bytes);
        code = upload ? clEnqueueWriteBuffer(queue, array->memory, CL_FALSE, array->offset + at,
                                             bytes, slot, 0, NULL, event)
                      : clEnqueueReadBuffer(queue, array->memory, CL_FALSE, array->offset + at,
                                            bytes, slot, 0, NULL, event);
        if (code == CL_SUCCESS) code = clFlush(queue);
    }
    return code;
}

kspec_status kspec_stage(const kspec_array *array, void *host, bool upload) {
    kspec_context *context = array->context;
    cl_event events[PIECES] = {0};
    lock_acquire(&context->staging_lock);
    kspec_status status =
        context->staging ? KSPEC_OK : pin(context, (size_t)PIECES * PIECE_BYTES, &context->staging);
    if (!status)
        status = kspec_opencl(stream_pieces(array, host, upload, events),
                              "transfer through pinned memory");
    for (int i = 0; i < PIECES; i++) {
        if (!events[i]) continue;
        clWaitForEvents(1, &events[i]);
        clReleaseEvent(events[i]);
    }
    lock_release(&context->staging_lock);
    return status;
}

void kspec_staging_free(kspec_context *context) {
    if (context->staging) unpin(context, context->staging);
}
