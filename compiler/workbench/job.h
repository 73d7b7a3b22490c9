/* An op with the command line's `name=value` arguments bound to it, ready to launch. */
#ifndef KSPEC_WORKBENCH_JOB_H
#define KSPEC_WORKBENCH_JOB_H

#include "workbench/spec.h"
#include "workbench/trial/trial.h"

typedef struct Argument {
    const char *name;
    const Array *array; /* NULL for a scalar */
    const char *input, *output; /* as the command line gave them, or NULL */
    HostArray values; /* before the launch; an array without data starts as zeros */
    bool is_assumed;
    kspec_array on_device;
} Argument;

typedef struct Job {
    Workbench *workbench;
    Compiled *compiled;
    Argument arguments[MAX_PARAMETERS];
    int count;
    size_t sizes[MAX_SIZES];
    const char *size_origins[MAX_SIZES]; /* what fixed each size, in words; NULL if nothing did */
    kspec_array views[MAX_PARAMETERS]; /* with the temps */
} Job;

/* arguments.c */
Job *new_job(Workbench *workbench, Compiled *compiled);
/* Takes a setting in, and reads the file that it names as an input. */
bool apply_setting(Job *job, Setting setting);
/* Makes a job of the command line's op and all its settings, hands it to `use`, and frees it. */
bool with_job(Workbench *workbench, bool (*use)(Job *job));
bool has_name(const Op *op, const char *name);

/* shapes.c. Either of the first two gives every argument its shape. */
bool require_arguments(Job *job);
/* Makes up the sizes and scalars that are missing, and marks missing inputs as random. */
bool assume_arguments(Job *job);
/* The sizes and scalars as a command line would give them, with a word on what was made up. */
const char *arguments_text(const Job *job);
/* The op with those, and the device. */
void print_heading(const Job *job);

/* job.c */
/* Gives the device its arrays. With `fills` false they hold anything. */
bool upload_arguments(Job *job, bool fills);
/* Puts every output back as it was before the first launch. */
kspec_status reset_outputs(Job *job);
void free_job(Job *job);

/* These launch any compilation of the job's op, and leave its traces. `seconds` receives the device
 * time of the whole op, and then that of each pass. */
kspec_status build_job(Job *job, Compiled *compiled);
kspec_status launch_job(Job *job, Compiled *compiled, double *seconds);
/* The medians of as many launches as fit the budget, and at least one. */
kspec_status time_job(Job *job, Compiled *compiled, double budget, double *seconds, int *launches);

static inline bool is_read(const Argument *argument) {
    return argument->array &&
           (argument->array->role == ROLE_IN || argument->array->role == ROLE_INOUT);
}
static inline bool is_result(const Argument *argument) {
    return argument->array &&
           (argument->array->role == ROLE_OUT || argument->array->role == ROLE_INOUT);
}

#endif
