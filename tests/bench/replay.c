/* Reads the variant and arguments that the runtime chose, so that no copy of them can go stale. */
#include "replay.h"

#include "bench.h"
#include "program.h"

Recording record_launch(kspec_context *context, const kspec_op *op) {
    Loaded *loaded = NULL;
    check(kspec_load(context, op, &loaded));
    const Script *script = &loaded->script;
    const Step *run = script->steps + script->check_count;
    while (run->source->action != KSPEC_RUN || step_integer(script, run, 0) == 0) run++;

    Recording recording = {.local = (size_t)step_integer(script, run, 1)};
    recording.global = recording.local * (size_t)step_integer(script, run, 0);
    snprintf(recording.kernel, sizeof recording.kernel, "%s", run->source->name);
    check_opencl(clGetProgramBuildInfo(
        run->kernel->program->handle, kspec_context_device(context)->device,
        CL_PROGRAM_BUILD_OPTIONS, sizeof recording.options, recording.options, NULL));
    for (const Step *step = run->section; step < run; step++) {
        if (!stands_at(step, KSPEC_ARGUMENT, run)) continue;
        RawArgument *argument = &recording.arguments[step->position];
        *argument = (RawArgument){.longs = (size_t)step->slot_count, .array = step->parameter};
        for (int i = 0; i < step->slot_count; i++)
            argument->numbers[i] = step_integer(script, step, i);
        recording.argument_count++;
    }
    return recording;
}

cl_kernel build_recorded(const kspec_context *context, const Recording *recording,
                         const char *const *source) {
    cl_int code = CL_SUCCESS;
    cl_uint pieces = 0;
    while (source[pieces]) pieces++;
    cl_program program = clCreateProgramWithSource(kspec_context_handle(context), pieces,
                                                   (const char **)source, NULL, &code);
    check_opencl(clBuildProgram(program, 0, NULL, recording->options, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, recording->kernel, &code);
    check_opencl(code);
    clReleaseProgram(program);
    return kernel;
}

void replay(cl_command_queue queue, const Recording *recording, cl_kernel kernel,
            const cl_mem *buffers) {
    for (cl_uint i = 0; i < recording->argument_count; i++) {
        const RawArgument *argument = &recording->arguments[i];
        check_opencl(
            argument->longs
                ? clSetKernelArg(kernel, i, argument->longs * sizeof(cl_long), argument->numbers)
                : clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[argument->array]));
    }
    check_opencl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &recording->global,
                                        &recording->local, 0, NULL, NULL));
}
