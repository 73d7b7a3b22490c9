/* One launch in progress, under its context's lock. */
#ifndef KSPEC_RUNTIME_LAUNCH_H
#define KSPEC_RUNTIME_LAUNCH_H

#include "chain.h"
#include "program.h"

/* Memory for temps, and the last step that may use it so far. */
typedef struct Lease {
    cl_mem memory;
    size_t bytes;
    const Step *last;
} Lease;

typedef struct Launch {
    kspec_context *context;
    const kspec_launch *options;
    const void *const *arguments;
    Loaded *loaded;
    Chain chain;
    kspec_trace *traces; /* NULL unless a tool asks */
    enum {
        UNDECIDED,
        GENERAL,
        SPECIALIZED
    } kernels; /* GENERAL only if better ones could be built */
    bool interrupted; /* a build let go of the lock, so the script must be resolved again */
    Lease *leases; /* while a plan runs */
    int lease_count;
} Launch;

/* After the op's checks have passed: plan.c for a generated op, extern.c for a hand-written one. */
kspec_status kspec_run_plan(Launch *launch);
kspec_status kspec_run_extern(Launch *launch);

/* plan.c, for turns.c */
kspec_status kspec_find_edges(Launch *launch);
kspec_status kspec_fit_kernel(Launch *launch, Step *run, bool *fits);
kspec_status kspec_enqueue(Launch *launch, const Step *run);
/* turns.c: once the kernels of the first turns are built. */
kspec_status kspec_run_turns(Launch *launch);
/* temps.c: does nothing for any other parameter, or for a temp that has its memory. */
kspec_status kspec_lease_temp(Launch *launch, int parameter);
/* specialize.c: resolves the plan, and settles `kernels`. */
kspec_status kspec_choose_plan(Launch *launch);

/* signature.c */
kspec_status kspec_check_signature(const kspec_op *op, cl_kernel kernel);

#endif
