#include "nvidia.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEGATION "\tneg.s32"
#define SHORT_REGISTER "%rs"
/* The assembler cannot know that the third axis has only group 0. */
#define SUBTRACTION "\t{ .reg .b32 zero; mov.u32 zero, %%ctaid.z; sub.s32%.*s, zero%.*s; }\n"
#define DISGUISE "\t{ .reg .b16 zero; mov.u16 zero, %%ctaid.z; or.b16 %%rs%ld, %%rs%ld, zero; }\n"

enum { MARKS = 1 << 14, LONGEST_MEND = sizeof DISGUISE + 2 * sizeof "9223372036854775807" };

cl_int kspec_nvidia_generation(const kspec_device_info *device, cl_uint *generation) {
    enum { COMPUTE_CAPABILITY_MAJOR_NV = 0x4000 };
    *generation = 0;
    if (!device->is_gpu || !strstr(device->platform, "NVIDIA")) return CL_SUCCESS;
    return clGetDeviceInfo(device->device, COMPUTE_CAPABILITY_MAJOR_NV, sizeof *generation,
                           generation, NULL);
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static bool opens_with(const char *line, const char *start) {
    return strncmp(line, start, strlen(start)) == 0;
}

/* The number of the line's next register of 16 bits, past which `*at` moves; -1 if there is none.
 */
static long next_short(const char **at) {
    for (; **at && **at != '\n'; ++*at)
        if (opens_with(*at, SHORT_REGISTER)) return strtol(*at += strlen(SHORT_REGISTER), NULL, 10);
    return -1;
}

/* Registers may share a mark, since a needless mend does no harm. */
static void mark_compared(const char *assembly, bool *compared) {
    for (const char *line = assembly; *line; line = next_line(line)) {
        const char *at = line;
        for (long number = 0; opens_with(line, "\tsetp.eq.") && (number = next_short(&at)) >= 0;)
            compared[number % MARKS] = true;
    }
}

char *kspec_nvidia_mend(const char *assembly) {
    bool compared[MARKS] = {0};
    size_t room = strlen(assembly) + 1, used = 0;
    for (const char *line = assembly; *line; line = next_line(line)) room += LONGEST_MEND;
    char *mended = malloc(room);
    if (!mended) return NULL;
    mark_compared(assembly, compared);
    *mended = 0;
    for (const char *line = assembly; *line; line = next_line(line)) {
        if (opens_with(line, NEGATION)) {
            const char *result = line + strlen(NEGATION), *value = result + strcspn(result, ",");
            used += (size_t)snprintf(mended + used, room - used, SUBTRACTION, (int)(value - result),
                                     result, (int)strcspn(value, ";"), value);
            continue;
        }
        used += (size_t)snprintf(mended + used, room - used, "%.*s", (int)(next_line(line) - line),
                                 line);
        const char *at = line;
        long extreme =
            opens_with(line, "\tmin.") || opens_with(line, "\tmax.") ? next_short(&at) : -1;
        if (extreme >= 0 && compared[extreme % MARKS])
            used += (size_t)snprintf(mended + used, room - used, DISGUISE, extreme, extreme);
    }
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
    char *mended = code == CL_SUCCESS ? kspec_nvidia_mend(assembly) : NULL;
    if (code == CL_SUCCESS && !mended) code = CL_OUT_OF_HOST_MEMORY;
    if (mended && strcmp(mended, assembly) != 0) code = assemble(context, mended, program);
    free(mended);
    free(assembly);
    return code;
}
