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
} Launch;

/* After the op's checks have passed: plan.c for a generated op, extern.c for a hand-written one. */
kspec_status kspec_run_plan(Launch *launch);
kspec_status kspec_run_extern(Launch *launch);

/* signature.c */
kspec_status kspec_check_signature(const kspec_op *op, cl_kernel kernel);

#endif
