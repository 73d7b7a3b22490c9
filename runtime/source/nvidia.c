#include "nvidia.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEGATION "\tneg.s32"
/* The assembler cannot know that the third axis has only group 0. */
#define SUBTRACTION "\t{ .reg .b32 zero; mov.u32 zero, %%ctaid.z; sub.s32%.*s, zero%.*s; }"

cl_int kspec_nvidia_generation(const kspec_device_info *device, cl_uint *generation) {
    enum { COMPUTE_CAPABILITY_MAJOR_NV = 0x4000 };
    *generation = 0;
    if (!device->is_gpu || !strstr(device->platform, "NVIDIA")) return CL_SUCCESS;
    return clGetDeviceInfo(device->device, COMPUTE_CAPABILITY_MAJOR_NV, sizeof *generation,
                           generation, NULL);
}

char *kspec_nvidia_mend(const char *assembly) {
    size_t room = strlen(assembly) + 1, used = 0;
    for (const char *at = strstr(assembly, NEGATION); at; at = strstr(at + 1, NEGATION))
        room += sizeof SUBTRACTION;
    char *mended = malloc(room);
    if (!mended) return NULL;
    for (const char *at = strstr(assembly, NEGATION); at; at = strstr(assembly, NEGATION)) {
        const char *result = at + strlen(NEGATION), *value = result + strcspn(result, ","),
                   *end = value + strcspn(value, ";");
        used +=
            (size_t)snprintf(mended + used, room - used, "%.*s" SUBTRACTION, (int)(at - assembly),
                             assembly, (int)(value - result), result, (int)(end - value), value);
        assembly = end + (*end == ';');
    }
    snprintf(mended + used, room - used, "%s", assembly);
    return mended;
}

/* Of the one device, among its context's, for which the program was built. */
static cl_int read_assembly(cl_program program, char **assembly) {
    enum { MAX_DEVICES = 64 };
    size_t sizes[MAX_DEVICES] = {0};
    char *binaries[MAX_DEVICES] = {0};
    cl_int code = clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL);
    if (code != CL_SUCCESS) return code;
    int built = 0;
    while (built + 1 < MAX_DEVICES && !sizes[built]) built++;
    *assembly = binaries[built] = calloc(sizes[built] + 1, 1);
    if (!*assembly) return CL_OUT_OF_HOST_MEMORY;
    return clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, (void *)binaries, NULL);
}

static cl_int assemble(const kspec_context *context, const char *assembly, cl_program *program) {
    size_t size = strlen(assembly) + 1;
    cl_int code = CL_SUCCESS;
    clReleaseProgram(*program);
    *program = clCreateProgramWithBinary(context->handle, 1, &context->device.device, &size,
                                         (const unsigned char **)&assembly, NULL, &code);
    if (code != CL_SUCCESS) return code;
    return clBuildProgram(*program, 1, &context->device.device, "", NULL, NULL);
}

cl_int kspec_nvidia_rebuild(const kspec_context *context, cl_program *program) {
    char *assembly = NULL;
    cl_int code = read_assembly(*program, &assembly);
    if (code == CL_SUCCESS && strstr(assembly, NEGATION)) {
        char *mended = kspec_nvidia_mend(assembly);
        code = mended ? assemble(context, mended, program) : CL_OUT_OF_HOST_MEMORY;
        free(mended);
    }
    free(assembly);
    return code;
}
