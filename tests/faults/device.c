/* The calls that can describe another device, and those that build. */
#include "driver.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
INTERPOSE(clRetainContext);

#define ADDED_GPU ((cl_device_id)&driver)

static const Pretence *pretence_for(cl_uint key) {
    for (size_t i = 0; i < LENGTH(driver.pretences); i++)
        if (driver.pretences[i].key == key) return &driver.pretences[i];
    return NULL;
}

static cl_int answer(const Pretence *pretence, size_t room, void *value, size_t *size) {
    if (size) *size = pretence->text ? strlen(pretence->text) + 1 : room;
    if (!value) return CL_SUCCESS;
    if (pretence->text) snprintf(value, room, "%s", pretence->text);
    else if (room == sizeof(cl_uint)) *(cl_uint *)value = (cl_uint)pretence->number;
    else *(uint64_t *)value = pretence->number;
    return CL_SUCCESS;
}

INTERPOSE(clGetDeviceIDs);
cl_int __wrap_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count) {
    if (fails("clGetDeviceIDs")) return driver.code;
    cl_int code = __real_clGetDeviceIDs(platform, type, room, devices, count);
    if (code == CL_SUCCESS && driver.adds_gpu) {
        driver.real_device = devices[1] = devices[0];
        devices[0] = ADDED_GPU;
        *count = 2;
    }
    if (code != CL_SUCCESS || !driver.lists_devices) return code;
    for (*count = 0; *count < driver.devices; ++*count) devices[*count] = devices[0];
    return *count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

INTERPOSE(clGetDeviceInfo);
cl_int __wrap_clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t room, void *value,
                              size_t *size) {
    if (fails("clGetDeviceInfo")) return driver.code;
    if (device == ADDED_GPU) {
        if (key == driver.unanswered_key) return CL_INVALID_VALUE;
        if (key == CL_DEVICE_TYPE)
            return answer(&(Pretence){.number = CL_DEVICE_TYPE_GPU}, room, value, size);
        device = driver.real_device;
    } else if (driver.adds_gpu) {
        return key == CL_DEVICE_TYPE
                   ? answer(&(Pretence){.number = CL_DEVICE_TYPE_CPU}, room, value, size)
                   : __real_clGetDeviceInfo(device, key, room, value, size);
    }
    if (key == CL_DEVICE_TYPE && driver.lists_devices)
        return answer(&(Pretence){.number = driver.types_asked++ % 2 ? CL_DEVICE_TYPE_GPU
                                                                     : CL_DEVICE_TYPE_CPU},
                      room, value, size);
    return pretence_for(key) ? answer(pretence_for(key), room, value, size)
                             : __real_clGetDeviceInfo(device, key, room, value, size);
}

INTERPOSE(clGetMemObjectInfo);
cl_int __wrap_clGetMemObjectInfo(cl_mem memory, cl_uint key, size_t room, void *value,
                                 size_t *size) {
    if (fails("clGetMemObjectInfo")) return driver.code;
    return pretence_for(key) ? answer(pretence_for(key), room, value, size)
                             : __real_clGetMemObjectInfo(memory, key, room, value, size);
}

INTERPOSE(clGetKernelWorkGroupInfo);
cl_int __wrap_clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_uint key,
                                       size_t room, void *value, size_t *size) {
    if (fails("clGetKernelWorkGroupInfo")) return driver.code;
    return pretence_for(key)
               ? answer(pretence_for(key), room, value, size)
               : __real_clGetKernelWorkGroupInfo(kernel, device, key, room, value, size);
}

INTERPOSE(clGetProgramBuildInfo);
cl_int __wrap_clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_uint key,
                                    size_t room, void *value, size_t *size) {
    if (fails("clGetProgramBuildInfo")) return driver.code;
    return pretence_for(key)
               ? answer(pretence_for(key), room, value, size)
               : __real_clGetProgramBuildInfo(program, device, key, room, value, size);
}

static bool is_past(cl_uint key, uint64_t value) {
    return pretence_for(key) && value > pretence_for(key)->number;
}

INTERPOSE(clEnqueueNDRangeKernel);
cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                                     const size_t *offset, const size_t *global,
                                     const size_t *local, cl_uint count, const cl_event *wait,
                                     cl_event *event) {
    if (fails("clEnqueueNDRangeKernel")) return driver.code;
    if (!*global) return CL_INVALID_GLOBAL_WORK_SIZE;
    if (local && (*global % *local || is_past(CL_KERNEL_WORK_GROUP_SIZE, *local)))
        return CL_INVALID_WORK_GROUP_SIZE;
    cl_ulong shared = 0;
    __real_clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof shared, &shared,
                                    NULL);
    if (is_past(CL_DEVICE_LOCAL_MEM_SIZE, shared)) return CL_OUT_OF_RESOURCES;
    cl_int code = __real_clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, count,
                                                wait, event);
    driver.objects += event && code == CL_SUCCESS;
    return code;
}

/* A test opens hundreds of contexts, which all stand for one, so that each variant is built once.
 * The options tell variants apart, since they name the pass. */
typedef struct Build {
    char options[sizeof driver.options];
    cl_program built, stand_in;
} Build;

static struct {
    cl_context context;
    Build builds[64];
    int count;
} kept; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

INTERPOSE(clCreateContext);
cl_context __wrap_clCreateContext(const cl_context_properties *properties, cl_uint count,
                                  const cl_device_id *devices,
                                  void(CL_CALLBACK *notify)(const char *, const void *, size_t,
                                                            void *),
                                  void *data, cl_int *code) {
    *code = driver.code;
    if (fails("clCreateContext")) return NULL;
    *code = CL_DEVICE_NOT_AVAILABLE;
    if (*devices == ADDED_GPU) return NULL;
    if (!kept.context)
        kept.context = __real_clCreateContext(properties, count, devices, notify, data, code);
    *code = __real_clRetainContext(kept.context);
    driver.objects++;
    return kept.context;
}

INTERPOSE(clBuildProgram);
cl_int __wrap_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                             const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                             void *data) {
    if (fails("clBuildProgram")) return driver.code;
    void (*during_build)(void) = driver.during_build;
    driver.during_build = NULL;
    if (during_build) during_build();
    driver.builds++;
    driver.programs++;
    snprintf(driver.options, sizeof driver.options, "%s", options);
    const char *key = driver.builds_once ? "" : driver.options;
    Build *found = NULL;
    for (Build *build = kept.builds; build < kept.builds + kept.count; build++) {
        if (build->stand_in == program) build->stand_in = NULL;
        if (strcmp(build->options, key) == 0) found = build;
    }
    if (!found) {
        cl_int code = __real_clBuildProgram(program, count, devices, options, notify, data);
        if (code != CL_SUCCESS) return code;
        assert_in_range(kept.count, 0, LENGTH(kept.builds) - 1);
        found = &kept.builds[kept.count++];
        snprintf(found->options, sizeof found->options, "%s", key);
        clRetainProgram(found->built = program);
    }
    found->stand_in = program;
    return CL_SUCCESS;
}

INTERPOSE(clCreateKernel);
cl_kernel __wrap_clCreateKernel(cl_program program, const char *name, cl_int *code) {
    *code = driver.code;
    if (fails("clCreateKernel")) return NULL;
    cl_program built = program;
    for (const Build *build = kept.builds; build < kept.builds + kept.count; build++)
        if (build->stand_in == program) built = build->built;
    cl_kernel kernel = __real_clCreateKernel(built, name, code);
    driver.objects += kernel != NULL;
    return kernel;
}
/* NOLINTEND(bugprone-reserved-identifier) */
