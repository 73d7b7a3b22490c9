/* Runs a generated op's plan. Outside the later turns of a loop, everything that can be refused
 * happens before the first enqueue. */
#include "launch.h"

#include "edges.h"
#include "scratch.h"
#include "view.h"

#include <stdio.h>
#include <string.h>

static size_t argument_size(const Script *script, const Step *step) {
    if (step->slot_count) return (size_t)step->slot_count * sizeof(cl_long);
    const kspec_parameter *parameter =
        step->buffer ? NULL : &script->op->parameters[step->parameter];
    return parameter && parameter->role == KSPEC_SCALAR ? kspec_element_size(parameter->type)
                                                        : sizeof(cl_mem);
}

/* Drivers may take more arguments than they admit to, so their limit only explains a failure. */
static kspec_status explain(kspec_status status, const Launch *launch, const Step *run) {
    if (status != KSPEC_BUILD_FAILED && status != KSPEC_OPENCL_FAILED) return status;
    const kspec_device_info *device = &launch->context->device;
    size_t total = 0, limit = SIZE_MAX;
    for (const Step *step = run->section; step < run; step++) {
        if (!stands_at(step, KSPEC_ARGUMENT, run)) continue;
        size_t size = argument_size(&launch->loaded->script, step), alignment = size & (0 - size);
        total = (total + alignment - 1) / alignment * alignment + size;
    }
    clGetDeviceInfo(device->device, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof limit, &limit, NULL);
    if (total <= limit) return status;
    char cause[256];
    snprintf(cause, sizeof cause,
             "a pass takes %zu bytes of arguments, past the limit of %zu on %.100s; split it into "
             "passes that use fewer arrays",
             total, limit, device->name);
    return kspec_blame(KSPEC_UNSUPPORTED, cause);
}

/* A kernel's own limits show only once it is built. If it does not fit, the limits shrink. */
kspec_status kspec_fit_kernel(Launch *launch, Step *run, bool *fits) {
    Limits *limits = &launch->loaded->limits;
    Kernel *kernel = NULL;
    TRY(explain(kspec_find_kernel(launch->context, launch->loaded, run, &kernel), launch, run));
    launch->interrupted = !kernel;
    if (!kernel) return KSPEC_OK;
    uint64_t group = (uint64_t)step_integer(&launch->loaded->script, run, 1),
             room = launch->context->device.local_memory;
    bool too_wide = group > run->kernel->group_limit, too_large = run->kernel->local_memory > room;
    *fits = !too_wide && !too_large;
    if ((too_wide && limits->group <= run->kernel->group_limit) ||
        (too_large && limits->local_memory < 256))
        return FAIL(KSPEC_UNSUPPORTED, "its kernels need more %s than %s has",
                    too_wide ? "work-items in a group" : "local memory",
                    launch->context->device.name);
    if (too_wide) limits->group = run->kernel->group_limit;
    if (too_large) limits->local_memory /= 2;
    return KSPEC_OK;
}

/* Most launches repeat the shapes of the one before, and so its plan. */
static bool repeats_last_plan(Loaded *loaded) {
    const Number *inputs = loaded->script.slots + DEVICE_SLOTS;
    bool same = loaded->is_planned;
    for (int i = 0; i < loaded->script.op->parameter_count * PARAMETER_SLOTS; i++) {
        same = same && loaded->planned[i].integer == inputs[i].integer;
        loaded->planned[i] = inputs[i];
    }
    return same;
}

static kspec_status build_kernels(Launch *launch) {
    Script *script = &launch->loaded->script;
    if (repeats_last_plan(launch->loaded)) return KSPEC_OK;
    launch->loaded->is_planned = false;
    for (bool fits = false; !fits;) {
        TRY(kspec_choose_plan(launch));
        fits = true;
        for (int i = script->check_count; fits && i < script->step_count; i++) {
            if (is_active_run(script, &script->steps[i]))
                TRY(kspec_fit_kernel(launch, &script->steps[i], &fits));
            if (launch->interrupted) return KSPEC_OK;
        }
    }
    /* The next launch may be the one that earns better kernels. */
    launch->loaded->is_planned = launch->kernels != GENERAL;
    return KSPEC_OK;
}

static kspec_status lease_scratch(Launch *launch) {
    Script *script = &launch->loaded->script;
    for (int i = 0; i < script->op->parameter_count; i++) TRY(kspec_lease_temp(launch, i));
    for (Step *step = script->steps + script->check_count;
         step < script->steps + script->step_count; step++)
        if (step->source->action == KSPEC_SCRATCH)
            TRY(kspec_scratch_lease(launch->context, &launch->chain,
                                    (size_t)step_integer(script, step, 0), step->slot_count > 1,
                                    &step->memory));
    return KSPEC_OK;
}

/* Numbers are set only when they change. Buffers always are: a freed handle may come back. */
static cl_int set_argument(const Launch *launch, const Kernel *kernel, const Step *step) {
    const Script *script = &launch->loaded->script;
    cl_uint position = (cl_uint)step->position;
    if (step->buffer)
        return clSetKernelArg(kernel->handle, position, sizeof(cl_mem), &step->buffer->memory);
    if (!step->slot_count) {
        const kspec_parameter *parameter = &script->op->parameters[step->parameter];
        if (parameter->role == KSPEC_SCALAR)
            return clSetKernelArg(kernel->handle, position, kspec_element_size(parameter->type),
                                  launch->arguments[step->parameter]);
        return clSetKernelArg(kernel->handle, position, sizeof(cl_mem),
                              &launch->loaded->views[step->parameter].memory);
    }
    Setting *setting = &kernel->settings[position];
    bool same = setting->is_set;
    for (int i = 0; i < step->slot_count; i++) {
        same = same && setting->numbers[i] == step_integer(script, step, i);
        setting->numbers[i] = step_integer(script, step, i);
    }
    cl_int code =
        same ? CL_SUCCESS
             : clSetKernelArg(kernel->handle, position, (size_t)step->slot_count * sizeof(cl_long),
                              setting->numbers);
    setting->is_set = code == CL_SUCCESS;
    return code;
}

/* Waits for it, and releases it. Returns the seconds that its command took, or 0. */
static double spend_event(cl_event event) {
    cl_ulong start = 0, end = 0;
    clWaitForEvents(1, &event);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(event);
    return end > start ? (double)(end - start) * 1e-9 : 0;
}

static kspec_status enqueue(Launch *launch, const Step *run) {
    const Script *script = &launch->loaded->script;
    for (const Step *step = run->section; step < run; step++)
        if (stands_at(step, KSPEC_ARGUMENT, run))
            TRY(kspec_opencl(set_argument(launch, run->kernel, step), "set a kernel's argument"));
    size_t local = (size_t)step_integer(script, run, 1),
           global = (size_t)step_integer(script, run, 0) * local;
    Chain *chain = &launch->chain;
    TRY(kspec_chain_add(chain,
                        clEnqueueNDRangeKernel(chain->queue, run->kernel->handle, 1, NULL, &global,
                                               &local, CHAINED(chain)),
                        "enqueue a kernel"));
    if (!launch->traces) return KSPEC_OK;
    kspec_trace *trace = &launch->traces[run - script->steps];
    if (trace->event) trace->earlier_seconds += spend_event(trace->event);
    trace->event = chain->last;
    return kspec_opencl(clRetainEvent(chain->last), "retain an event");
}

kspec_status kspec_enqueue(Launch *launch, const Step *run) {
    return explain(enqueue(launch, run), launch, run);
}

kspec_status kspec_find_edges(Launch *launch) {
    Script *script = &launch->loaded->script;
    for (int i = 0; i < script->check_count; i++) {
        if (script->steps[i].source->action != KSPEC_EDGES) continue;
        int rounding = kspec_round_to_nearest();
        TRY(kspec_restore_rounding(rounding,
                                   kspec_edges_get(launch->context, script, &script->steps[i])));
    }
    return KSPEC_OK;
}

static kspec_status run_straight(Launch *launch) {
    Script *script = &launch->loaded->script;
    TRY(lease_scratch(launch));
    for (int i = script->check_count; i < script->step_count; i++)
        if (is_active_run(script, &script->steps[i])) TRY(kspec_enqueue(launch, &script->steps[i]));
    return KSPEC_OK;
}

kspec_status kspec_run_plan(Launch *launch) {
    static const size_t unset[3] = {0};
    const kspec_launch *options = launch->options;
    if (memcmp(options->offset, unset, sizeof unset) != 0 ||
        memcmp(options->global, unset, sizeof unset) != 0 ||
        memcmp(options->local, unset, sizeof unset) != 0)
        return FAIL(KSPEC_BAD_ARGUMENT,
                    "offset, global and local are for extern ops; this op's layout is in its spec");
    TRY(kspec_find_edges(launch));
    TRY(build_kernels(launch));
    if (options->build_only || launch->interrupted) return KSPEC_OK;
    Lease leases[MAX_PARAMETERS];
    launch->leases = leases;
    kspec_status status =
        launch->loaded->script.has_controls ? kspec_run_turns(launch) : run_straight(launch);
    launch->leases = NULL;
    return status;
}
