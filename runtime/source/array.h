/* Device memory behind arrays. */
#ifndef KSPEC_RUNTIME_ARRAY_H
#define KSPEC_RUNTIME_ARRAY_H

#include "chain.h"
#include "context.h"
#include "view.h"

/* array.c. `host` goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR. No bytes give NULL. */
kspec_status kspec_buffer_new(kspec_context *context, cl_mem_flags flags, size_t bytes, void *host,
                              cl_mem *buffer);
/* Refuses an array that is NULL, zeroed or freed. */
kspec_status kspec_array_check(const kspec_array *array);

/* transfer.c. Refuses an array whose rows overlap each other. */
kspec_status kspec_check_target(const kspec_array *to);
/* Enqueues a copy between views of one shape, which are not in one buffer. */
kspec_status kspec_move(Chain *chain, const kspec_array *to, const kspec_array *from);
/* Reads or writes, and waits. `host` has the array's shape, and its address as `origin`.
 */
kspec_status kspec_exchange_and_wait(const kspec_array *array, const kspec_array *host,
                                     bool upload);

/* image.c */
kspec_status kspec_image_supported(const kspec_context *context, kspec_type type);
kspec_status kspec_image_new(kspec_context *context, kspec_array *array);
kspec_status kspec_image_shape(cl_mem image, kspec_type type, size_t shape[2]);

#endif
