/* Counts more data than one buffer holds. Two slots take turns: while the context's queue counts
 * the chunk in one, a second queue uploads into the other from pinned memory. */
#include "demo.h"
#include "histogram.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 2, CHUNK_BYTES = 16 << 20 };

typedef struct Slot {
    void *pinned;
    kspec_u8_1d device;
    cl_event uploaded, counted; /* of its latest chunk, or NULL */
} Slot;

static void check_opencl(cl_int code) {
    if (code == CL_SUCCESS) return;
    fprintf(stderr, "OpenCL error %d\n", code);
    exit(1);
}

/* Stands in for a file or a sensor. */
static void produce(uint8_t *bytes, size_t length, size_t position) {
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)((uint32_t)(position + i) * 2654435761U >> 24);
}

static void release_events(Slot *slot) {
    if (slot->uploaded) clReleaseEvent(slot->uploaded);
    if (slot->counted) clReleaseEvent(slot->counted);
}

static void enqueue_chunk(Slot *slot, size_t length, cl_command_queue uploads,
                          kspec_u64_1d counts) {
    kspec_u8_1d chunk;
    cl_event uploaded, counted;
    check(kspec_u8_1d_slice(&chunk, slot->device, (size_t[]){0}, &length));
    /* The upload must not overwrite a chunk that is still being counted. */
    check(kspec_u8_1d_upload(KSPEC_LAUNCH(.queue = uploads, .wait = &slot->counted,
                                          .wait_count = slot->counted != NULL, .done = &uploaded),
                             chunk, slot->pinned, 0));
    check(histogram_running(KSPEC_LAUNCH(.wait = &uploaded, .wait_count = 1, .done = &counted),
                            chunk, counts));
    release_events(slot);
    slot->uploaded = uploaded;
    slot->counted = counted;
}

int main(int count, char **words) {
    if (count > 2) exit_with_usage("demo_chunks [MIB]");
    size_t total = (size_t)((count > 1 ? read_number(words[1], 0, 1 << 20) : 1000) * (1 << 20));

    kspec_context *context;
    check(kspec_open(&context, NULL));
    const kspec_device_info *device = kspec_context_device(context);
    cl_int code;
    cl_command_queue uploads =
        clCreateCommandQueue(kspec_context_handle(context), device->device, 0, &code);
    check_opencl(code);

    uint64_t result[HISTOGRAM_BINS], expected[HISTOGRAM_BINS] = {0};
    kspec_u64_1d counts;
    check(kspec_u64_1d_new(context, &counts, expected, HISTOGRAM_BINS));
    Slot slots[SLOTS] = {{0}};
    for (Slot *slot = slots; slot < slots + SLOTS; slot++) {
        check(kspec_pinned_new(context, &slot->pinned, CHUNK_BYTES));
        check(kspec_u8_1d_new(context, &slot->device, NULL, CHUNK_BYTES));
    }

    size_t chunks = 0;
    for (size_t position = 0; position < total; position += CHUNK_BYTES) {
        Slot *slot = &slots[chunks++ % SLOTS];
        size_t length = total - position < CHUNK_BYTES ? total - position : CHUNK_BYTES;
        /* Pinned memory is free again once its upload is done. */
        if (slot->uploaded) check_opencl(clWaitForEvents(1, &slot->uploaded));
        produce(slot->pinned, length, position);
        enqueue_chunk(slot, length, uploads, counts);
        check(histogram_running_ref(slot->pinned, expected, length));
    }
    check(kspec_u64_1d_read(counts, result));
    bool right = memcmp(result, expected, sizeof result) == 0;
    printf("Counted %zu bytes in %zu chunks on %s\n", total, chunks, device->name);
    puts(right ? "The counts match the C reference." : "The counts DIFFER from the C reference.");

    for (Slot *slot = slots; slot < slots + SLOTS; slot++) {
        release_events(slot);
        kspec_u8_1d_free(&slot->device);
        kspec_pinned_free(context, slot->pinned);
    }
    kspec_u64_1d_free(&counts);
    clReleaseCommandQueue(uploads);
    kspec_close(context);
    return !right;
}
