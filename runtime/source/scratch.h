/* The context's pool of device memory for temps and partial results. A block serves again in any
 * launch that is sure to come after its last one, so a steady state allocates nothing. Only a few
 * launches that may overlap get blocks of their own; the next waits for the oldest, on the device.
 * All but `free` need the context's lock. */
#ifndef KSPEC_RUNTIME_SCRATCH_H
#define KSPEC_RUNTIME_SCRATCH_H

#include "chain.h"

/* No bytes give NULL. A `zeroed` block holds zeros, and its user must leave it so. */
kspec_status kspec_scratch_lease(kspec_context *context, Chain *chain, size_t bytes, bool zeroed,
                                 cl_mem *memory);
/* Ends the chain's leases, once it has its commands. A launch that was not `completed` may leave
 * anything in a zeroed block. */
void kspec_scratch_return(kspec_context *context, const Chain *chain, bool completed);
void kspec_scratch_free(kspec_context *context);

#endif
