#include "pinned.h"

#include "array.h"
#include "chain.h"

#include <stdlib.h>

kspec_status kspec_map(kspec_context *context, cl_mem buffer, cl_map_flags access, size_t bytes,
                       void **address) {
    cl_int code = CL_SUCCESS;
    cl_event event = NULL;
    *address = clEnqueueMapBuffer(context->queue, buffer, CL_TRUE, access, 0, bytes, 0, NULL,
                                  &event, &code);
    TRY(kspec_opencl(code, "map a buffer"));
    kspec_status status = kspec_watch_add(&context->watch, event);
    if (!status) status = kspec_watch_check(&context->watch);
    if (status) kspec_unmap(context, buffer, *address);
    return status;
}

kspec_status kspec_unmap(kspec_context *context, cl_mem buffer, void *address) {
    cl_event event = NULL;
    TRY(kspec_order_queue(context));
    TRY(kspec_opencl(clEnqueueUnmapMemObject(context->queue, buffer, address, 0, NULL, &event),
                     "unmap a buffer"));
    return kspec_watch_add(&context->watch, event);
}

kspec_status kspec_pin(kspec_context *context, size_t bytes, Pinned **result) {
    Pinned *pinned = calloc(1, sizeof *pinned);
    if (!pinned) return NO_MEMORY();
    pinned->bytes = bytes ? bytes : 1;
    void *address = NULL;
    kspec_status status =
        kspec_buffer_new(context, CL_MEM_ALLOC_HOST_PTR, pinned->bytes, NULL, &pinned->buffer);
    if (!status)
        status =
            kspec_map(context, pinned->buffer, CL_MAP_READ | CL_MAP_WRITE, pinned->bytes, &address);
    pinned->address = address;
    if (status && pinned->buffer) clReleaseMemObject(pinned->buffer);
    if (status) free(pinned);
    else *result = pinned;
    return status;
}

void kspec_unpin(kspec_context *context, Pinned *pinned) {
    kspec_unmap(context, pinned->buffer, pinned->address);
    clReleaseMemObject(pinned->buffer);
    free(pinned);
}

kspec_status kspec_pinned_new(kspec_context *context, void **memory, size_t bytes) {
    if (memory) *memory = NULL;
    if (!context || !memory) return FAIL(KSPEC_BAD_ARGUMENT, "kspec_pinned_new was given NULL");
    TRY(kspec_check_process());
    Pinned *pinned = NULL;
    TRY(kspec_pin(context, bytes, &pinned));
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
    if (!context || kspec_is_forked()) return;
    lock_acquire(&context->lock);
    Pinned **link = find(context, memory), *pinned = *link;
    if (pinned) *link = pinned->next;
    lock_release(&context->lock);
    if (!pinned) return;
    kspec_unpin(context, pinned);
    kspec_release(context);
}

bool kspec_is_pinned(kspec_context *context, const void *address) {
    lock_acquire(&context->lock);
    bool found = *find(context, address);
    lock_release(&context->lock);
    return found;
}
