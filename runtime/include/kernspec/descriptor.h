/* What generated launchers call. Programs have no need of it. */
#ifndef KERNSPEC_DESCRIPTOR_H
#define KERNSPEC_DESCRIPTOR_H

#include "kernspec.h"
#include "kernspec/format.h"
#include "kernspec/mingw.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kspec_parameter {
    const char *name;
    kspec_role role;
    kspec_type type;
    uint64_t may_alias; /* bit k: this output may be the very same view as parameter k */
} kspec_parameter;

/* A formula's value. A u64 keeps its bits in `integer`. */
typedef struct kspec_number {
    int64_t integer;
    double real;
} kspec_number;

/* `start` gives the COUNTER at that place among the checks a value, and renews the numbers. */
typedef struct kspec_turns {
    kspec_status (*start)(struct kspec_turns *turns, int check, int64_t value);
} kspec_turns;

/* An op in plain C. It gets a dense view of each array and temp, whose `origin` is its address, and
 * the value of each SIZE, LET and COUNTER among the checks. */
typedef kspec_status kspec_reference(const void *const *arguments, const kspec_array *views,
                                     const kspec_number *numbers, kspec_turns *turns);

/* Module x lists its ops, then NULL, in `const kspec_op *const kspec_ops_x[]`. */
typedef struct kspec_op {
    int version; /* first in every version */
    const char *name;
    const char *const *source; /* pieces of OpenCL C, then NULL */
    int parameter_count; /* temps come last */
    const kspec_parameter *parameters;
    const kspec_step *checks, *plan;
    unsigned needs;
    kspec_reference *reference;
    const char *extern_kernel; /* set for an extern op, which has no plan and no reference */
} kspec_op;

/* Each argument points to a scalar's lanes, or to a kspec_array. */
KSPEC_API kspec_status kspec_run(const kspec_op *op, const kspec_launch *launch,
                                 const void *const *arguments);

/* In these two, an array's argument points to its dense elements in host memory. */
KSPEC_API kspec_status kspec_run_host(const kspec_op *op, kspec_context *context,
                                      const void *const *arguments, const size_t *sizes);
KSPEC_API kspec_status kspec_run_reference(const kspec_op *op, const void *const *arguments,
                                           const size_t *sizes);
/* `kspec_run_host` on arrays with gaps. `pitches[k]` gives the bytes from one index to the next on
 * each axis of argument k but its last. NULL, or a pitch of 0, means no gap. */
KSPEC_API kspec_status kspec_run_host_pitched(const kspec_op *op, kspec_context *context,
                                              const void *const *arguments,
                                              const size_t *const *pitches, const size_t *sizes);

/* ---- For tools that run any op, such as kspec */

/* Makes the checks of `kspec_run_reference`, and gives each parameter's dense view. Of the
 * arguments it reads only the scalars. */
KSPEC_API kspec_status kspec_find_shapes(const kspec_op *op, const void *const *arguments,
                                         const size_t *sizes, kspec_array *views);
/* The same, but quick enough for every launch, since the context keeps the op's formulas. */
KSPEC_API kspec_status kspec_find_shapes_in(kspec_context *context, const kspec_op *op,
                                            const void *const *arguments, const size_t *sizes,
                                            kspec_array *views);
/* Drops an op's kernels, so that its descriptor may be freed. No thread may be launching it. It
 * fails if the context keeps timings, which name the op. */
KSPEC_API kspec_status kspec_unload(kspec_context *context, const kspec_op *op);

/* What a launch made of one step. */
typedef struct kspec_trace {
    kspec_number values[4]; /* of its first formulas */
    cl_event event; /* of a RUN's latest turn, else NULL; the caller releases it */
    double earlier_seconds; /* of its other turns, if the queue times them; the caller clears it */
} kspec_trace;

/* `kspec_run`, which also fills a zeroed trace for each check, then for each step of the plan. */
KSPEC_API kspec_status kspec_run_traced(const kspec_op *op, const kspec_launch *launch,
                                        const void *const *arguments, kspec_trace *traces);
/* The value of `$cpu` in this context. */
KSPEC_API int kspec_uses_cpu_kernels(const kspec_context *context);

#ifdef __cplusplus
}
#endif

#endif
