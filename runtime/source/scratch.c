#include "scratch.h"

#include "array.h"

#include <stdlib.h>

typedef struct Block {
    cl_mem memory;
    size_t bytes;
    bool leased, zeroed;
    cl_command_queue queue; /* retained: the in-order queue that used it last, if any */
    cl_event event; /* of its last launch; none is made on the context's own in-order queue */
    struct Block *next;
} Block;

static bool is_available(const Block *block, const Chain *chain) {
    if (block->leased) return false;
    if (block->queue == chain->queue) return true;
    if (!block->event) return !block->queue;
    cl_int state = CL_QUEUED;
    clGetEventInfo(block->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

static void forget_use(Block *block) {
    if (block->event) clReleaseEvent(block->event);
    if (block->queue) clReleaseCommandQueue(block->queue);
    block->event = NULL;
    block->queue = NULL;
}

static void drop(Block **link) {
    Block *block = *link;
    *link = block->next;
    forget_use(block);
    clReleaseMemObject(block->memory);
    free(block);
}

/* Rounds up by at most an eighth, so that slowly growing needs do not allocate each time. */
static size_t with_headroom(size_t bytes) {
    size_t step = 4096;
    while (step * 16 <= bytes && step < 1 << 22) step *= 2;
    return (bytes + step - 1) / step * step;
}

/* The new block replaces the largest one that was too small, so the pool holds no more blocks than
 * were ever in use at once. */
static kspec_status grow(kspec_context *context, Block **outgrown, size_t bytes, bool zeroed,
                         Block **result) {
    if (outgrown) drop(outgrown);
    Block *block = calloc(1, sizeof *block);
    if (!block) return NO_MEMORY();
    block->bytes =
        with_headroom(bytes) <= context->device.largest_buffer ? with_headroom(bytes) : bytes;
    block->zeroed = zeroed;
    void *zeros = zeroed ? calloc(block->bytes, 1) : NULL;
    kspec_status status =
        zeroed && !zeros
            ? NO_MEMORY()
            : kspec_buffer_new(context, CL_MEM_READ_WRITE | (zeroed ? CL_MEM_COPY_HOST_PTR : 0),
                               block->bytes, zeros, &block->memory);
    free(zeros);
    if (status) free(block);
    TRY(status);
    block->next = context->scratch;
    *result = context->scratch = block;
    return KSPEC_OK;
}

kspec_status kspec_scratch_lease(kspec_context *context, Chain *chain, size_t bytes, bool zeroed,
                                 cl_mem *memory) {
    *memory = NULL;
    if (!bytes) return KSPEC_OK;
    Block *best = NULL, **outgrown = NULL;
    for (Block **link = &context->scratch; *link; link = &(*link)->next) {
        Block *block = *link;
        bool fits = block->bytes >= bytes;
        bool better = fits ? !best || block->bytes < best->bytes
                           : !outgrown || block->bytes > (*outgrown)->bytes;
        if (!better || block->zeroed != zeroed || !is_available(block, chain)) continue;
        if (fits) best = block;
        else outgrown = link;
    }
    if (!best) TRY(grow(context, outgrown, bytes, zeroed, &best));
    best->leased = true;
    *memory = best->memory;
    chain->keeps_events = chain->keeps_events || chain->queue != context->queue;
    return KSPEC_OK;
}

/* False if there would be no telling when the block is free again. */
static bool note_use(Block *block, const Chain *chain) {
    if (block->queue == chain->queue && !block->event && !chain->last) return true;
    forget_use(block);
    if (chain->in_order && clRetainCommandQueue(chain->queue) != CL_SUCCESS) return false;
    block->queue = chain->in_order ? chain->queue : NULL;
    if (chain->last && clRetainEvent(chain->last) != CL_SUCCESS) return false;
    block->event = chain->last;
    return true;
}

/* OpenCL keeps a dropped block for as long as enqueued kernels use it. */
void kspec_scratch_return(kspec_context *context, const Chain *chain, bool completed) {
    for (Block **link = &context->scratch; *link;) {
        Block *block = *link;
        bool used = block->leased && chain->started;
        block->leased = false;
        if (used && ((block->zeroed && !completed) || !note_use(block, chain))) drop(link);
        else link = &block->next;
    }
}

size_t kspec_scratch_bytes(kspec_context *context) {
    if (!context) return 0;
    size_t bytes = 0;
    lock_acquire(&context->lock);
    for (const Block *block = context->scratch; block; block = block->next) bytes += block->bytes;
    lock_release(&context->lock);
    return bytes;
}

void kspec_scratch_free(kspec_context *context) {
    while (context->scratch) drop(&context->scratch);
}
