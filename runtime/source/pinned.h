/* Host memory that a device can reach directly. */
#ifndef KSPEC_RUNTIME_PINNED_H
#define KSPEC_RUNTIME_PINNED_H

#include "context.h"

typedef struct Pinned {
    cl_mem buffer;
    char *address;
    size_t bytes;
    struct Pinned *next;
} Pinned;

/* Both use the default queue, and mapping waits. */
kspec_status kspec_map(kspec_context *context, cl_mem buffer, cl_map_flags access, size_t bytes,
                       void **address);
kspec_status kspec_unmap(kspec_context *context, cl_mem buffer, void *address);

kspec_status kspec_pin(kspec_context *context, size_t bytes, Pinned **result);
void kspec_unpin(kspec_context *context, Pinned *pinned);
/* Whether it lies in memory from `kspec_pinned_new`. */
bool kspec_is_pinned(kspec_context *context, const void *address);

/* staging.c */
bool kspec_should_stage(const kspec_array *array, const void *host);
kspec_status kspec_stage(const kspec_array *array, void *host, bool upload);
void kspec_staging_free(kspec_context *context);

#endif
