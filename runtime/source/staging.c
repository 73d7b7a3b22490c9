/* Large transfers, staged through pinned memory. A GPU's link runs several times faster from there,
 * so copying first pays when the copy overlaps the transfer. */
#include "pinned.h"

#include "thread.h"
#include "view.h"

#include <string.h>

/* One thread copies no faster than a driver moves ordinary memory, so several share the work. */
enum {
    PIECE_BYTES = 2 << 20,
    PIECES = 2,
    COPIERS = 4,
    RING_BYTES = PIECES * PIECE_BYTES,
    STAGING_BYTES = COPIERS * RING_BYTES
};

bool kspec_should_stage(const kspec_array *array, const void *host) {
    kspec_context *context = array->context;
    return host && !context->device.shares_host_memory && !array->type.is_image &&
           kspec_view_is_dense(array) && kspec_view_span(array) >= STAGING_BYTES &&
           !kspec_is_pinned(context, host);
}

/* One thread's part of a staged transfer. */
typedef struct Stretch {
    const kspec_array *array;
    char *host, *ring;
    size_t start, bytes;
    bool upload;
    cl_int code;
} Stretch;

static size_t piece_at(const Stretch *stretch, size_t at) {
    return stretch->bytes - at < PIECE_BYTES ? stretch->bytes - at : PIECE_BYTES;
}

static cl_int send_piece(const Stretch *stretch, size_t at, char *slot, cl_event *event) {
    const kspec_array *array = stretch->array;
    cl_command_queue queue = array->context->queue;
    size_t bytes = piece_at(stretch, at), offset = array->offset + stretch->start + at;
    if (stretch->upload) memcpy(slot, stretch->host + stretch->start + at, bytes);
    cl_int code = stretch->upload ? clEnqueueWriteBuffer(queue, array->memory, CL_FALSE, offset,
                                                         bytes, slot, 0, NULL, event)
                                  : clEnqueueReadBuffer(queue, array->memory, CL_FALSE, offset,
                                                        bytes, slot, 0, NULL, event);
    return code == CL_SUCCESS ? clFlush(queue) : code;
}

/* Each step waits for an earlier piece to leave its slot, then sends the next piece there. */
static THREAD_FUNCTION(move_stretch, state) {
    Stretch *stretch = state;
    cl_event events[PIECES] = {0};
    for (size_t at = 0; at < stretch->bytes + RING_BYTES; at += PIECE_BYTES) {
        cl_event *event = &events[at % RING_BYTES / PIECE_BYTES];
        char *slot = stretch->ring + at % RING_BYTES;
        if (*event) {
            cl_int code = clWaitForEvents(1, event);
            clReleaseEvent(*event);
            *event = NULL;
            if (code != CL_SUCCESS) stretch->code = code;
            else if (!stretch->upload)
                memcpy(stretch->host + stretch->start + at - RING_BYTES, slot,
                       piece_at(stretch, at - RING_BYTES));
        }
        if (at < stretch->bytes && stretch->code == CL_SUCCESS)
            stretch->code = send_piece(stretch, at, slot, event);
    }
    return 0;
}

static cl_int move_stretches(const kspec_array *array, void *host, bool upload) {
    Stretch stretches[COPIERS];
    Thread threads[COPIERS];
    bool started[COPIERS];
    const size_t total = kspec_view_span(array), share = total / COPIERS / 4096 * 4096;
    for (size_t i = 0; i < COPIERS; i++) {
        stretches[i] = (Stretch){array,
                                 host,
                                 array->context->staging->address + i * RING_BYTES,
                                 i * share,
                                 i + 1 < COPIERS ? share : total - i * share,
                                 upload,
                                 CL_SUCCESS};
        started[i] = i + 1 < COPIERS && thread_start(&threads[i], move_stretch, &stretches[i]);
        if (!started[i]) move_stretch(&stretches[i]);
    }
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < COPIERS; i++) {
        if (started[i]) thread_join(threads[i]);
        if (stretches[i].code != CL_SUCCESS) code = stretches[i].code;
    }
    return code;
}

kspec_status kspec_stage(const kspec_array *array, void *host, bool upload) {
    kspec_context *context = array->context;
    lock_acquire(&context->staging_lock);
    kspec_status status =
        context->staging ? KSPEC_OK : kspec_pin(context, STAGING_BYTES, &context->staging);
    if (!status)
        status =
            kspec_opencl(move_stretches(array, host, upload), "transfer through pinned memory");
    lock_release(&context->staging_lock);
    return status;
}

void kspec_staging_free(kspec_context *context) {
    if (context->staging) kspec_unpin(context, context->staging);
}
