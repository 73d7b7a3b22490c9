/* Tables that let kernels bin floats exactly as f64 arithmetic on the host does. */
#ifndef KSPEC_RUNTIME_EDGES_H
#define KSPEC_RUNTIME_EDGES_H

#include "context.h"
#include "script.h"

/* Refuses a KSPEC_EDGES step whose edges are not finite and strictly increasing. */
kspec_status kspec_edges_check(const Script *script, const Step *step);
/* Checks the step too, and sets its `memory` from the context's cache. Needs the lock. */
kspec_status kspec_edges_get(kspec_context *context, const Script *script, Step *step);
/* Drops the tables used longest ago; between launches. */
void kspec_edges_trim(kspec_context *context);
void kspec_edges_free(kspec_context *context);

#endif
