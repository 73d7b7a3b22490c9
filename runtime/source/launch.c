/* The way in for every typed launcher: finds the context, checks the arguments, and runs the op. */
#include "launch.h"

#include "array.h"
#include "edges.h"
#include "profile.h"
#include "scratch.h"

static kspec_status check_access(const kspec_parameter *parameter, const kspec_array *array) {
    if (is_output(parameter) && array->flags & CL_MEM_READ_ONLY)
        return FAIL(KSPEC_BAD_ARGUMENT, "'%s' is written, but its memory is CL_MEM_READ_ONLY",
                    parameter->name);
    if (parameter->role != KSPEC_OUT && array->flags & CL_MEM_WRITE_ONLY)
        return FAIL(KSPEC_BAD_ARGUMENT, "kernels read '%s', but its memory is CL_MEM_WRITE_ONLY",
                    parameter->name);
    return KSPEC_OK;
}

static kspec_status find_context(const kspec_op *op, const void *const *arguments,
                                 kspec_context **context) {
    for (int i = 0; i < op->parameter_count; i++) {
        const kspec_parameter *parameter = &op->parameters[i];
        if (!is_argument_array(parameter)) continue;
        const kspec_array *array = arguments[i];
        TRY(kspec_blame(kspec_array_check(array), parameter->name));
        TRY(check_access(parameter, array));
        if (!*context) *context = array->context;
        if (array->context->handle != (*context)->handle)
            return FAIL(KSPEC_BAD_ARGUMENT,
                        "'%s' belongs to another context than the arrays before it",
                        parameter->name);
    }
    return *context ? KSPEC_OK : FAIL(KSPEC_BAD_ARGUMENT, "it has no array to take a context from");
}

static void trace_values(const Script *script, kspec_trace *traces) {
    for (int i = 0; i < script->step_count; i++)
        for (int j = 0; j < script->steps[i].slot_count && j < 4; j++)
            traces[i].values[j] = published_value(script, &script->steps[i], j);
}

static kspec_status check_and_run(const kspec_op *op, Launch *launch) {
    launch->interrupted = false;
    TRY(kspec_resolve_checks(&launch->loaded->script, &(Call){.arguments = launch->arguments,
                                                              .views = launch->loaded->views}));
    return op->extern_kernel ? kspec_run_extern(launch) : kspec_run_plan(launch);
}

static kspec_status run_locked(const kspec_op *op, Launch *launch) {
    kspec_context *context = launch->context;
    TRY(kspec_load(context, op, &launch->loaded));
    bool timed = context->profiling && launch->chain.can_profile;
    launch->chain.keeps_events = launch->chain.keeps_events || timed || launch->traces;
    launch->loaded->is_taken = launch->loaded->script.has_controls;
    kspec_status status = check_and_run(op, launch);
    while (!status && launch->interrupted) status = check_and_run(op, launch);
    if (!status && launch->traces) trace_values(&launch->loaded->script, launch->traces);
    launch->loaded->is_taken = false;
    kspec_scratch_return(context, &launch->chain, !status);
    kspec_edges_trim(context);
    if (!status && timed && launch->chain.started)
        kspec_profile_add(context, launch->loaded->op_timing, &launch->chain);
    return status;
}

static kspec_status run_chained(const kspec_op *op, Launch *launch) {
    kspec_status status = kspec_chain_begin(&launch->chain, launch->context, launch->options);
    if (!status) {
        lock_acquire(&launch->context->lock);
        status = run_locked(op, launch);
        lock_release(&launch->context->lock);
    }
    return kspec_chain_end(&launch->chain, status);
}

static bool has_sub_buffer(const kspec_op *op, const void *const *arguments, int index) {
    if (!is_argument_array(&op->parameters[index])) return false;
    const kspec_array *array = arguments[index];
    return array->memory != array->root && !array->type.is_image;
}

static bool shares_root(const kspec_op *op, const void *const *arguments, int parameter) {
    const kspec_array *array = arguments[parameter];
    for (int i = 0; i < op->parameter_count; i++)
        if (i != parameter && is_argument_array(&op->parameters[i]) &&
            ((const kspec_array *)arguments[i])->root == array->root)
            return true;
    return false;
}

/* OpenCL leaves it undefined to write a buffer while a sub-buffer of it is in use, or the reverse.
 * So a sub-buffer that shares its buffer with another argument becomes a view of that buffer. */
static kspec_status run_on_whole_buffers(const kspec_op *op, Launch *launch) {
    kspec_array views[MAX_PARAMETERS];
    const void *arguments[MAX_PARAMETERS];
    Launch rebased = *launch;
    rebased.arguments = arguments;
    for (int i = 0; i < op->parameter_count && op->parameters[i].role != KSPEC_TEMP; i++) {
        arguments[i] = launch->arguments[i];
        if (!has_sub_buffer(op, arguments, i) || !shares_root(op, launch->arguments, i)) continue;
        size_t start = 0;
        views[i] = *(const kspec_array *)arguments[i];
        TRY(kspec_opencl(
            clGetMemObjectInfo(views[i].memory, CL_MEM_OFFSET, sizeof start, &start, NULL),
            "query the buffer"));
        views[i].memory = views[i].root;
        views[i].offset += start;
        views[i].origin -= start;
        arguments[i] = &views[i];
    }
    return run_chained(op, &rebased);
}

static kspec_status run(const kspec_op *op, Launch *launch) {
    TRY(find_context(op, launch->arguments, &launch->context));
    for (int i = 0; i < op->parameter_count; i++)
        if (has_sub_buffer(op, launch->arguments, i)) return run_on_whole_buffers(op, launch);
    return run_chained(op, launch);
}

kspec_status kspec_run_traced(const kspec_op *op, const kspec_launch *launch,
                              const void *const *arguments, kspec_trace *traces) {
    static const kspec_launch defaults = {0};
    kspec_status status = kspec_check_version(op);
    if (!status)
        status = kspec_blame(run(op, &(Launch){.options = launch ? launch : &defaults,
                                               .arguments = arguments,
                                               .traces = traces}),
                             op->name);
    if (status && launch && launch->done) *launch->done = NULL;
    return status;
}

kspec_status kspec_run(const kspec_op *op, const kspec_launch *launch,
                       const void *const *arguments) {
    return kspec_run_traced(op, launch, arguments, NULL);
}

int kspec_uses_cpu_kernels(const kspec_context *context) { return context->cpu_family; }
