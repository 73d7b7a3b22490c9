/* Takes the place of kspec's clock, through the linker's --wrap: each work-group costs a
 * microsecond. The fastest layout, and its gain, are then known beforehand. */
#include "../faults/interpose.h"
#include "workbench/job.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
INTERPOSE(time_job);

kspec_status __wrap_time_job(Job *job, Compiled *compiled, double budget, double *seconds,
                             int *launches) {
    (void)budget;
    kspec_status status = __real_time_job(job, compiled, 0, seconds, launches);
    int64_t groups = 0;
    for (int i = 0; compiled->descriptor.plan[i].action != KSPEC_END; i++)
        if (compiled->descriptor.plan[i].action == KSPEC_RUN)
            groups += compiled->steps[i].values[0].integer;
    for (int part = 0; part <= compiled->op->passes.count; part++)
        seconds[part] = (double)groups * 1e-6;
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier) */
