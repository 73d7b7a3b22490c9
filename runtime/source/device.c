/* Finds OpenCL devices on every platform, and picks one. */
#include "context.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 64 };
enum { NO_PLATFORM = -1001 }; /* the loader's CL_PLATFORM_NOT_FOUND_KHR */

static kspec_status has_64_bit_atomics(cl_device_id device, int *has) {
    size_t size = 0;
    TRY(kspec_opencl(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size),
                     "query the device"));
    char *extensions = calloc(size + 1, 1);
    if (!extensions) return NO_MEMORY();
    cl_int code = clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, extensions, NULL);
    *has = strstr(extensions, "cl_khr_int64_base_atomics") != NULL;
    free(extensions);
    return kspec_opencl(code, "query the device");
}

#define QUERY(key, field)                                                                          \
    { key, sizeof(field), &(field) }

kspec_status kspec_describe_device(cl_device_id device, kspec_device_info *info) {
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl_device_fp_config single = 0;
    cl_uint units = 0, double_width = 0;
    cl_bool images = 0, unified = 0;
    size_t group = 0, items[16] = {0};
    *info = (kspec_device_info){.device = device};
    const struct {
        cl_device_info key;
        size_t size;
        void *value;
    } queries[] = {
        {CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform},
        QUERY(CL_DEVICE_TYPE, type),
        QUERY(CL_DEVICE_NAME, info->name),
        QUERY(CL_DRIVER_VERSION, info->driver),
        QUERY(CL_DEVICE_SINGLE_FP_CONFIG, single),
        QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, units),
        QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, double_width),
        QUERY(CL_DEVICE_IMAGE_SUPPORT, images),
        QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, unified),
        QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, group),
        QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, items),
        QUERY(CL_DEVICE_LOCAL_MEM_SIZE, info->local_memory),
        QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, info->global_memory),
        QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->largest_buffer),
    };
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++)
        TRY(kspec_opencl(
            clGetDeviceInfo(device, queries[i].key, queries[i].size, queries[i].value, NULL),
            "query the device"));
    TRY(kspec_opencl(
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info->platform, info->platform, NULL),
        "query the platform"));
    info->is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    info->is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    info->has_f64 = double_width != 0;
    info->has_images = images != 0;
    info->shares_host_memory = unified != 0;
    info->rounds_division_correctly = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    info->compute_units = units;
    info->group_limit = group < items[0] ? group : items[0];
    return has_64_bit_atomics(device, &info->has_64_bit_atomics);
}

kspec_status kspec_list_devices(kspec_device_info *devices, size_t capacity, size_t *count) {
    if (!count || (capacity && !devices))
        return FAIL(KSPEC_BAD_ARGUMENT, "kspec_list_devices was given NULL");
    *count = 0;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    cl_int code = clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    if (code != NO_PLATFORM) TRY(kspec_opencl(code, "list the OpenCL drivers"));
    if (!platform_count)
        return FAIL(KSPEC_NO_DEVICE,
                    "no OpenCL driver is installed; PoCL (pocl-opencl-icd) runs on any CPU");
    /* One broken driver does not hide the devices of the others. */
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        cl_device_id found[MAX_DEVICES];
        cl_uint found_count = 0;
        cl_int listed =
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES, found, &found_count);
        if (listed != CL_SUCCESS && listed != CL_DEVICE_NOT_FOUND) code = listed;
        if (listed != CL_SUCCESS) continue;
        for (cl_uint j = 0; j < found_count && j < MAX_DEVICES; j++, ++*count)
            if (*count < capacity) TRY(kspec_describe_device(found[j], &devices[*count]));
    }
    if (*count) return KSPEC_OK;
    if (kspec_opencl(code, "list a driver's devices")) return KSPEC_NO_DEVICE;
    return FAIL(KSPEC_NO_DEVICE, "an OpenCL driver is installed, but it offers no device");
}

static bool begins_with(const char *text, const char *part) {
    while (*part && tolower((unsigned char)*text) == tolower((unsigned char)*part)) {
        text++;
        part++;
    }
    return !*part;
}

static bool contains(const char *text, const char *part) {
    while (*text && !begins_with(text, part)) text++;
    return *text;
}

static bool matches(const kspec_device_info *info, size_t index, const char *wish) {
    size_t length = strlen(wish);
    if (!length) return true;
    if (length == 3 && begins_with(wish, "gpu")) return info->is_gpu;
    if (length == 3 && begins_with(wish, "cpu")) return info->is_cpu;
    /* Longer numbers are parts of names, such as 4090. */
    if (length <= 2 && strspn(wish, "0123456789") == length)
        return strtoul(wish, NULL, 10) == index;
    return contains(info->name, wish) || contains(info->platform, wish);
}

/* GPUs before others, those with their own memory first, then the widest. */
static uint64_t merit(const kspec_device_info *info) {
    uint64_t kind = !info->is_gpu || info->is_cpu ? 1 : info->shares_host_memory ? 2 : 3;
    return kind << 32 | info->compute_units;
}

static kspec_status choose_among(const kspec_device_info *devices, size_t count, const char *wish,
                                 kspec_device_info *info) {
    const kspec_device_info *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (matches(&devices[i], i, wish) && (!best || merit(&devices[i]) > merit(best)))
            best = &devices[i];
    if (best) {
        *info = *best;
        return KSPEC_OK;
    }
    kspec_record("no OpenCL device matches \"%s\"; the devices are:", wish);
    for (size_t i = 0; i < count; i++)
        kspec_append_error("\n  %zu: %s (%s)", i, devices[i].name, devices[i].platform);
    return KSPEC_NO_DEVICE;
}

kspec_status kspec_choose_device(const char *wish, kspec_device_info *info) {
    kspec_device_info *devices = calloc(MAX_DEVICES, sizeof *devices);
    if (!devices) return NO_MEMORY();
    size_t count = 0;
    kspec_status status = kspec_list_devices(devices, MAX_DEVICES, &count);
    if (!status)
        status = choose_among(devices, count < MAX_DEVICES ? count : MAX_DEVICES, wish ? wish : "",
                              info);
    free(devices);
    return status;
}
