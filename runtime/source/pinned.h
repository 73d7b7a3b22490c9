/* Pinned host memory, and large transfers staged through it. A GPU's link runs several times faster
 * from pinned memory, so copying there first pays when the copy overlaps the transfer. */
#ifndef KSPEC_RUNTIME_PINNED_H
#define KSPEC_RUNTIME_PINNED_H

#include "context.h"

bool kspec_should_stage(const kspec_array *array, const void *host);
kspec_status kspec_stage(const kspec_array *array, void *host, bool upload);
void kspec_staging_free(kspec_context *context);

#endif
