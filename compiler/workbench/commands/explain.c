/* kspec explain. The words are the compiler's; this gives it the values that the device led to. */
#include "explain/explain.h"
#include "workbench/commands/commands.h"
#include "workbench/job.h"

#include <stdio.h>

static bool explain_job(Job *job) {
    Workbench *workbench = job->workbench;
    Compiled *compiled = job->compiled;
    if (!assume_arguments(job) || !upload_arguments(job, false) ||
        !succeeded(workbench, build_job(job, compiled)))
        return false;
    print_heading(job);
    if (compiled->op->kernel_source) {
        printf("\nThis is an extern op. It runs the hand-written kernel in %s as it is, so nothing "
               "is chosen.\n",
               compiled->op->kernel_path);
        return true;
    }
    Evaluated evaluated = {.plan = compiled->plan, .family = family_of(workbench->context)};
    for (int i = 0; i < compiled->plan->steps.count; i++)
        APPEND(workbench->arena, evaluated.steps,
               ((StepValues){compiled->steps[i].values[0].integer,
                             compiled->steps[i].values[1].integer}));
    for (int i = 0, arrays = 0; i < compiled->descriptor.parameter_count; i++) {
        if (compiled->descriptor.parameters[i].role == KSPEC_SCALAR) continue;
        HostArray array = array_of_view(&job->views[i]);
        evaluated.array_bytes[arrays++] = (int64_t)byte_count(&array);
    }
    fputs(explain_plan(workbench->arena, &evaluated), stdout);
    return true;
}

bool explain_op(Workbench *workbench) { return with_job(workbench, explain_job); }
