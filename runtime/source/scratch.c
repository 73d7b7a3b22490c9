#include "scratch.h"

#include "array.h"

#include <stdlib.h>

enum { LAUNCHES_IN_FLIGHT = 4 };

typedef struct Block {
    cl_mem memory;
    size_t bytes;
    bool zeroed;
    const Chain *holder; /* of the launch that has it on lease */
    uint64_t launch; /* the number of the last one that used it */
    cl_command_queue queue; /* retained: that launch's, if there was one */
    bool in_order; /* of the queue */
    cl_event event; /* of that launch; none is made while only the default queue takes scratch */
    struct Block *next;
} Block;

static bool is_available(const Block *block, const Chain *chain) {
    if (!block->queue || (block->in_order && block->queue == chain->queue)) return true;
    if (!block->event) return false;
    if (kspec_chain_follows(chain, block->event)) return true;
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

/* Among some blocks: the smallest that fits, and the largest that does not. */
typedef struct Choice {
    bool prefers_older; /* of two that are as large */
    Block *best, **outgrown;
} Choice;

static void consider(Choice *choice, Block **link, size_t bytes) {
    Block *block = *link;
    if (block->bytes >= bytes) {
        if (!choice->best || block->bytes < choice->best->bytes + choice->prefers_older)
            choice->best = block;
    } else if (!choice->outgrown || block->bytes > (*choice->outgrown)->bytes) {
        choice->outgrown = link;
    }
}

/* `late` is among the blocks of the launches in flight that are too old to keep theirs. */
static void choose(kspec_context *context, const Chain *chain, size_t bytes, bool zeroed,
                   Choice *ready, Choice *late) {
    uint64_t launch = 0, in_flight = 0;
    for (Block **link = &context->scratch; *link; link = &(*link)->next) {
        const Block *block = *link;
        bool available = is_available(block, chain),
             suits = !block->holder && block->zeroed == zeroed;
        if (!available && block->event && block->launch != launch) {
            launch = block->launch;
            in_flight++;
        }
        if (suits && available) consider(ready, link, bytes);
        else if (suits && block->event && in_flight >= LAUNCHES_IN_FLIGHT)
            consider(late, link, bytes);
    }
}

/* An event can be waited for on another queue only once its own is flushed. */
static kspec_status wait_for(const Block *block, Chain *chain) {
    if (block->queue != chain->queue) TRY(kspec_opencl(clFlush(block->queue), "flush a queue"));
    return kspec_chain_follow(chain, block->event);
}

kspec_status kspec_scratch_lease(kspec_context *context, Chain *chain, size_t bytes, bool zeroed,
                                 cl_mem *memory) {
    *memory = NULL;
    if (!bytes) return KSPEC_OK;
    Choice ready = {0}, late = {.prefers_older = true};
    choose(context, chain, bytes, zeroed, &ready, &late);
    Block *block = ready.best;
    /* The program may set a user event only once this launch is done, so nothing that one may hold
     * back is waited for. */
    if (!block && late.best && !kspec_watch_is_gated(&context->watch)) {
        block = late.best;
        TRY(wait_for(block, chain));
    }
    if (!block)
        TRY(grow(context, ready.outgrown ? ready.outgrown : late.outgrown, bytes, zeroed, &block));
    block->holder = chain;
    *memory = block->memory;
    if (chain->queue != context->queue) context->queues_share_scratch = true;
    chain->keeps_events = chain->keeps_events || context->queues_share_scratch;
    return KSPEC_OK;
}

/* False if there would be no telling when the block is free again. */
static bool note_use(Block *block, const Chain *chain, uint64_t launch) {
    block->launch = launch;
    if (block->event) clReleaseEvent(block->event);
    block->event = NULL;
    if (block->queue != chain->queue) { /* releasing a queue flushes it */
        forget_use(block);
        if (clRetainCommandQueue(chain->queue) != CL_SUCCESS) return false;
        block->queue = chain->queue;
        block->in_order = chain->in_order;
    }
    if (chain->last && clRetainEvent(chain->last) != CL_SUCCESS) return false;
    block->event = chain->last;
    return true;
}

/* OpenCL keeps a dropped block for as long as enqueued kernels use it. */
void kspec_scratch_return(kspec_context *context, const Chain *chain, bool completed) {
    uint64_t launch = ++context->scratch_launches;
    Block *latest = NULL, **end = &latest;
    for (Block **link = &context->scratch; *link;) {
        Block *block = *link;
        bool used = block->holder == chain && chain->started;
        if (block->holder == chain) block->holder = NULL;
        if (!used) {
            link = &block->next;
        } else if ((block->zeroed && !completed) || !note_use(block, chain, launch)) {
            drop(link);
        } else {
            *link = block->next;
            *end = block;
            end = &block->next;
        }
    }
    *end = context->scratch;
    context->scratch = latest;
}

size_t kspec_scratch_bytes(kspec_context *context) {
    if (!context || kspec_is_forked()) return 0;
    size_t bytes = 0;
    lock_acquire(&context->lock);
    for (const Block *block = context->scratch; block; block = block->next) bytes += block->bytes;
    lock_release(&context->lock);
    return bytes;
}

void kspec_scratch_trim(kspec_context *context) {
    if (!context || kspec_is_forked()) return;
    lock_acquire(&context->lock);
    kspec_scratch_free(context);
    lock_release(&context->lock);
}

void kspec_scratch_free(kspec_context *context) {
    for (Block **link = &context->scratch; *link;) {
        if ((*link)->holder) link = &(*link)->next;
        else drop(link);
    }
}
