/* One launch in progress, under its context's lock. */
#ifndef KSPEC_RUNTIME_LAUNCH_H
#define KSPEC_RUNTIME_LAUNCH_H

#include "chain.h"
#include "program.h"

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
} Launch;

/* After the op's checks have passed: plan.c for a generated op, extern.c for a hand-written one. */
kspec_status kspec_run_plan(Launch *launch);
kspec_status kspec_run_extern(Launch *launch);

/* specialize.c: resolves the plan, and settles `kernels`. */
kspec_status kspec_choose_plan(Launch *launch);

/* signature.c */
kspec_status kspec_check_signature(const kspec_op *op, cl_kernel kernel);

#endif
