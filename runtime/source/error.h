/* Each thread's latest failure. */
#ifndef KSPEC_RUNTIME_ERROR_H
#define KSPEC_RUNTIME_ERROR_H

#include "kernspec.h"

#include <stdbool.h>

#if defined(__MINGW32__) && !defined(__clang__) /* its `printf` means the one without %zu */
#define KSPEC_PRINTF(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#elif defined(__GNUC__)
#define KSPEC_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define KSPEC_PRINTF(position)
#endif

/* Returns a failure to the caller. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        kspec_status tried = (call);                                                               \
        if (tried) return tried;                                                                   \
    } while (0)

void kspec_record(const char *pattern, ...) KSPEC_PRINTF(1);
#define FAIL(status, ...) (kspec_record(__VA_ARGS__), (status))
#define NO_MEMORY() FAIL(KSPEC_OUT_OF_MEMORY, "out of host memory")

void kspec_append_error(const char *pattern, ...) KSPEC_PRINTF(1);
/* Puts "`subject`: " before the message, if `status` is a failure. */
kspec_status kspec_blame(kspec_status status, const char *subject);
/* KSPEC_OK for CL_SUCCESS. `action` completes "could not ...". */
kspec_status kspec_opencl(cl_int code, const char *action);

#endif
