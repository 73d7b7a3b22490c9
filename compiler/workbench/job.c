/* A job on the device: its arrays, its launches and their times. */
#include "workbench/job.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LAUNCHES = 1000 };

static bool is_on_device(const Argument *argument) {
    return is_read(argument) || is_result(argument);
}

bool upload_arguments(Job *job, bool fills) {
    Workbench *workbench = job->workbench;
    uint64_t random = 1;
    for (int i = 0; i < job->count; i++) {
        Argument *argument = &job->arguments[i];
        HostArray *values = &argument->values;
        if (!is_on_device(argument)) continue;
        if (!succeeded(workbench, kspec_array_new(workbench->context, &argument->on_device,
                                                  values->type, values->shape, NULL)))
            return false;
        if (!fills) continue;
        if (!values->data) allocate_lanes(workbench->arena, values);
        if (argument->input && equal(argument->input, "random"))
            fill_array(values, DATA_NOISE, &random);
        if (!succeeded(workbench, kspec_array_write(&argument->on_device, values->data)))
            return false;
    }
    return true;
}

kspec_status reset_outputs(Job *job) {
    kspec_status status = KSPEC_OK;
    for (const Argument *argument = job->arguments;
         !status && argument < job->arguments + job->count; argument++)
        if (is_result(argument))
            status = kspec_array_write(&argument->on_device, argument->values.data);
    return status;
}

void free_job(Job *job) {
    for (int i = 0; i < job->count; i++) kspec_array_free(&job->arguments[i].on_device);
}

static kspec_status launch(Job *job, Compiled *compiled, const kspec_launch *options) {
    const void *arguments[MAX_PARAMETERS] = {0};
    for (int i = 0; i < job->count; i++) {
        const Argument *argument = &job->arguments[i];
        arguments[i] = argument->array ? (const void *)&argument->on_device : argument->values.data;
    }
    return kspec_run_traced(&compiled->descriptor, options, arguments, compiled->checks);
}

kspec_status build_job(Job *job, Compiled *compiled) {
    return launch(job, compiled, KSPEC_LAUNCH(.build_only = 1));
}

/* Adds the time of a kernel that has ended to the op's and its pass's; fused passes share it
 * evenly. Releases the event. */
static void take_time(kspec_trace *trace, double *seconds, const Kernel *kernel) {
    cl_event *event = &trace->event;
    cl_ulong start = 0, end = 0;
    if (!*event) return;
    clGetEventProfilingInfo(*event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(*event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(*event);
    *event = NULL;
    double taken = trace->earlier_seconds + (end > start ? (double)(end - start) * 1e-9 : 0);
    trace->earlier_seconds = 0;
    seconds[0] += taken;
    Numbers passes = kernel ? kernel->pass->origins : (Numbers){0};
    for (int i = 0; i < passes.count; i++) seconds[passes.items[i] + 1] += taken / passes.count;
}

kspec_status launch_job(Job *job, Compiled *compiled, double *seconds) {
    kspec_trace whole = {0};
    kspec_launch options = job->workbench->options.launch;
    if (compiled->op->kernel_source) options.done = &whole.event;
    kspec_status status = launch(job, compiled, &options);
    kspec_status finished = kspec_finish(job->workbench->context);
    memset(seconds, 0, (compiled->op->passes.count + 1) * sizeof *seconds);
    take_time(&whole, seconds, NULL);
    for (int i = 0; i < compiled->plan->kernels.count; i++) {
        const KernelPlan *plan = compiled->plan->kernels.items[i];
        for (int k = 0; k < plan->runs.count; k++)
            take_time(&compiled->steps[plan->runs.items[k].step], seconds, plan->kernel);
    }
    return status ? status : finished;
}

static int compare_seconds(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

kspec_status time_job(Job *job, Compiled *compiled, double budget, double *seconds, int *launches) {
    Arena arena = {0};
    int parts = compiled->op->passes.count + 1, count = 0;
    double(*samples)[MOST_LAUNCHES] = arena_allocate(&arena, parts * sizeof *samples);
    double end = seconds_now() + budget;
    kspec_status status = KSPEC_OK;
    do {
        status = launch_job(job, compiled, seconds);
        for (int part = 0; part < parts; part++) samples[part][count] = seconds[part];
    } while (++count < MOST_LAUNCHES && !status && seconds_now() + seconds[0] < end);
    for (int part = 0; part < parts; part++) {
        qsort(samples[part], count, sizeof(double), compare_seconds);
        seconds[part] = samples[part][(count - 1) / 2];
    }
    if (launches) *launches = count;
    arena_free(&arena);
    return status;
}
