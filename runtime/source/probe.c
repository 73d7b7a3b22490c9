#include "probe.h"

#include "array.h"

#include <stdlib.h>

typedef struct Probe {
    cl_program program;
    cl_kernel kernel;
    cl_command_queue queue;
    cl_mem answer;
} Probe;

void kspec_probe_free(kspec_context *context) {
    Probe *probe = context->probe;
    if (!probe) return;
    if (probe->answer) clReleaseMemObject(probe->answer);
    if (probe->queue) clReleaseCommandQueue(probe->queue);
    if (probe->kernel) clReleaseKernel(probe->kernel);
    if (probe->program) clReleaseProgram(probe->program);
    free(probe);
    context->probe = NULL;
}

static kspec_status prepare(kspec_context *context) {
    const char *source = "kernel void locate(global const uchar *buffer, global ulong *answer) {"
                         "    *answer = (size_t)buffer;"
                         "}";
    Probe *probe = context->probe = calloc(1, sizeof *probe);
    if (!probe) return NO_MEMORY();
    cl_device_id device = context->device.device;
    cl_int code = CL_SUCCESS;
    probe->program = clCreateProgramWithSource(context->handle, 1, &source, NULL, &code);
    if (code == CL_SUCCESS) code = clBuildProgram(probe->program, 1, &device, "-w", NULL, NULL);
    if (code == CL_SUCCESS) probe->kernel = clCreateKernel(probe->program, "locate", &code);
    if (code == CL_SUCCESS) probe->queue = clCreateCommandQueue(context->handle, device, 0, &code);
    TRY(kspec_opencl(code, "prepare to find a buffer's alignment"));
    return kspec_buffer_new(context, CL_MEM_WRITE_ONLY, sizeof(cl_ulong), NULL, &probe->answer);
}

static kspec_status ask(const Probe *probe, cl_mem buffer, cl_ulong *address) {
    const size_t one = 1;
    cl_event ran = NULL;
    cl_int code = clSetKernelArg(probe->kernel, 0, sizeof(cl_mem), &buffer);
    if (code == CL_SUCCESS) code = clSetKernelArg(probe->kernel, 1, sizeof(cl_mem), &probe->answer);
    if (code == CL_SUCCESS)
        code =
            clEnqueueNDRangeKernel(probe->queue, probe->kernel, 1, NULL, &one, &one, 0, NULL, &ran);
    if (code == CL_SUCCESS) code = clWaitForEvents(1, &ran);
    if (code == CL_SUCCESS)
        code = clEnqueueReadBuffer(probe->queue, probe->answer, CL_TRUE, 0, sizeof *address,
                                   address, 0, NULL, NULL);
    if (ran) clReleaseEvent(ran);
    return kspec_opencl(code, "find a buffer's alignment");
}

kspec_status kspec_probe_address(kspec_context *context, cl_mem buffer, cl_ulong *address) {
    lock_acquire(&context->probe_lock);
    kspec_status status = context->probe ? KSPEC_OK : prepare(context);
    if (status) kspec_probe_free(context);
    else status = ask(context->probe, buffer, address);
    lock_release(&context->probe_lock);
    return status;
}
