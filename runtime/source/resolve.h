/* From a descriptor and its arguments to every number of a launch, or to the reason for refusing
 * it. Nothing here calls OpenCL. */
#ifndef KSPEC_RUNTIME_RESOLVE_H
#define KSPEC_RUNTIME_RESOLVE_H

#include "script.h"

typedef struct Limits {
    bool cpu_family;
    uint64_t units, group, local_memory;
    unsigned nvidia; /* the generation of NVIDIA's GPU to plan for; 0 for any other device */
} Limits;

typedef struct Call {
    const void *const *arguments;
    bool on_host; /* arrays are addresses, and sizes are given */
    const size_t *sizes;
    kspec_array *views; /* results, by parameter */
    bool shapes_only; /* on the host, with no arrays yet */
} Call;

/* Shapes and bin edges must not depend on how the calling thread happens to round. The first
 * returns its mode, and the second passes `status` on. */
int kspec_round_to_nearest(void);
kspec_status kspec_restore_rounding(int rounding, kspec_status status);

kspec_status kspec_check_version(const kspec_op *op);
kspec_status kspec_resolve_checks(Script *script, const Call *call);
/* After the checks. */
kspec_status kspec_resolve_plan(Script *script, Limits limits);

/* For plans with controls, which are resolved again in parts. */
kspec_status kspec_evaluate(Script *script, const Step *step);
void kspec_set_limits(Script *script, Limits limits);
kspec_status kspec_start_turn(Script *script, const Step *counter, int64_t value);
void kspec_swap_slots(Script *script, int first, int second);

static inline bool is_argument_array(const kspec_parameter *parameter) {
    return parameter->role >= KSPEC_IN && parameter->role <= KSPEC_INOUT;
}
static inline bool is_output(const kspec_parameter *parameter) {
    return parameter->role >= KSPEC_OUT && parameter->role <= KSPEC_INOUT;
}

#endif
