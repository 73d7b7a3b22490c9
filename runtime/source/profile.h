/* The device time of whole ops, from the start of the first kernel to the end of the last. */
#ifndef KSPEC_RUNTIME_PROFILE_H
#define KSPEC_RUNTIME_PROFILE_H

#include "chain.h"

/* Needs the context's lock. */
void kspec_profile_add(kspec_context *context, kspec_timing *timing, const Chain *chain);
void kspec_profile_print(kspec_context *context);
void kspec_profile_free(kspec_context *context);

#endif
