/* Finds OpenCL devices on every platform, and picks one. */
#include "context.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 64 };
enum { NO_PLATFORM = -1001 }; /* the loader's CL_PLATFORM_NOT_FOUND_KHR */

enum { REASON_ROOM = 128 };

typedef struct Extensions {
    bool f64, atomics_64, integers_64;
} Extensions;

static bool lists(const char *names, const char *name) {
    for (const char *at = strstr(names, name); at; at = strstr(at + 1, name))
        if ((at == names || at[-1] == ' ') && (!at[strlen(name)] || at[strlen(name)] == ' '))
            return true;
    return false;
}

static kspec_status find_extensions(cl_device_id device, Extensions *has) {
    size_t size = 0;
    TRY(kspec_opencl(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size),
                     "query the device"));
    char *names = calloc(size + 1, 1);
    if (!names) return NO_MEMORY();
    cl_int code = clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, names, NULL);
    *has = (Extensions){lists(names, "cl_khr_fp64"), lists(names, "cl_khr_int64_base_atomics"),
                        lists(names, "cles_khr_int64")};
    free(names);
    return kspec_opencl(code, "query the device");
}

/* The first number in the text is the version, as in "OpenCL C 1.1 Mesa". */
static bool is_before_1_2(const char *version) {
    version += strcspn(version, "0123456789");
    return strncmp(version, "1.0", 3) == 0 || strncmp(version, "1.1", 3) == 0;
}

/* Mesa's faults that kernels cannot avoid, or NULL. Tests that stay clear of them may go on. */
static const char *mesa_fault(const kspec_device_info *info) {
    if (strcmp(info->platform, "rusticl") != 0 || getenv("KSPEC_TEST_RUSTICL")) return NULL;
    if (strncmp(info->name, "llvmpipe", strlen("llvmpipe")) == 0)
        return "llvmpipe cuts loops short after 65,535 turns, and reports no error";
    return strncmp(info->driver, "22.", strlen("22.")) == 0
               ? "Rusticl 22 gets some comparisons of 64-bit integers wrong"
               : NULL;
}

#define QUERY(key, field)                                                                          \
    { key, sizeof(field), &(field) }

kspec_status kspec_describe_device(cl_device_id device, kspec_device_info *info) {
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl_device_fp_config single = 0, doubles = 0;
    cl_uint units = 0;
    cl_bool images = 0, unified = 0, available = 0, compiler = 0, little_endian = 0;
    char version[256] = "", language[256] = "", profile[64] = "";
    Extensions has = {0};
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
        QUERY(CL_DEVICE_VERSION, version),
        QUERY(CL_DEVICE_OPENCL_C_VERSION, language),
        QUERY(CL_DEVICE_PROFILE, profile),
        QUERY(CL_DEVICE_AVAILABLE, available),
        QUERY(CL_DEVICE_COMPILER_AVAILABLE, compiler),
        QUERY(CL_DEVICE_ENDIAN_LITTLE, little_endian),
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
    TRY(find_extensions(device, &has));
    /* A vector width is no sign: Apple's M1 and Intel's Xe give one for doubles that they lack. */
    if (has.f64)
        TRY(kspec_opencl(
            clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL),
            "query the device"));
    info->is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    info->is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    info->has_f64 = doubles != 0;
    info->has_64_bit_atomics = has.atomics_64;
    info->has_images = images != 0;
    info->shares_host_memory = unified != 0;
    info->rounds_division_correctly = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    info->compute_units = units;
    info->group_limit = group < items[0] ? group : items[0];
    const char *flaw =
        !available                                                 ? "it is not available"
        : !compiler                                                ? "it has no compiler"
        : is_before_1_2(version) || is_before_1_2(language)        ? "it is older than OpenCL 1.2"
        : strcmp(profile, "FULL_PROFILE") != 0 && !has.integers_64 ? "it has no 64-bit integers"
        : !little_endian                                           ? "it is big-endian"
                                                                   : mesa_fault(info);
    info->is_usable = !flaw;
    return flaw ? FAIL(KSPEC_UNSUPPORTED, "%s", flaw) : KSPEC_OK;
}

typedef char Reason[REASON_ROOM];

/* A device that is unusable, or fails a query, keeps its index and hides no other. */
static kspec_status add_device(cl_device_id device, kspec_device_info *info, char *reason) {
    kspec_status status = kspec_describe_device(device, info);
    if (status && reason) snprintf(reason, REASON_ROOM, "%s", kspec_last_error());
    return status == KSPEC_OUT_OF_MEMORY && !kspec_last_opencl_error() ? status : KSPEC_OK;
}

static kspec_status list_devices(kspec_device_info *devices, Reason *reasons, size_t capacity,
                                 size_t *count) {
    *count = 0;
    TRY(kspec_enter_opencl());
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
            if (*count < capacity)
                TRY(add_device(found[j], &devices[*count], reasons ? reasons[*count] : NULL));
    }
    if (*count) return KSPEC_OK;
    if (kspec_opencl(code, "list a driver's devices")) return KSPEC_NO_DEVICE;
    return FAIL(KSPEC_NO_DEVICE, "an OpenCL driver is installed, but it offers no device");
}

kspec_status kspec_list_devices(kspec_device_info *devices, size_t capacity, size_t *count) {
    if (!count || (capacity && !devices))
        return FAIL(KSPEC_BAD_ARGUMENT, "kspec_list_devices was given NULL");
    return list_devices(devices, NULL, capacity, count);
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

/* GPUs before others, those with their own memory first, then the widest. A device that says that
 * it has 32-bit addresses comes after all the rest. */
static uint64_t merit(const kspec_device_info *info) {
    cl_uint address_bits = 64;
    clGetDeviceInfo(info->device, CL_DEVICE_ADDRESS_BITS, sizeof address_bits, &address_bits, NULL);
    uint64_t kind = !info->is_gpu || info->is_cpu ? 1 : info->shares_host_memory ? 2 : 3;
    return (kind + (address_bits < 64 ? 0 : 4)) << 32 | info->compute_units;
}

typedef struct Listing {
    kspec_device_info devices[MAX_DEVICES];
    Reason reasons[MAX_DEVICES];
    size_t count;
} Listing;

static kspec_status choose_among(const Listing *listing, const char *wish,
                                 kspec_device_info *info) {
    const kspec_device_info *best = NULL, *devices = listing->devices;
    size_t count = listing->count < MAX_DEVICES ? listing->count : MAX_DEVICES;
    for (size_t i = 0; i < count; i++)
        if (devices[i].is_usable && matches(&devices[i], i, wish) &&
            (!best || merit(&devices[i]) > merit(best)))
            best = &devices[i];
    if (best) {
        *info = *best;
        return KSPEC_OK;
    }
    bool any_matches = false;
    for (size_t i = 0; i < count; i++) any_matches |= matches(&devices[i], i, wish);
    if (!*wish) kspec_record("no OpenCL device is usable; the devices are:");
    else
        kspec_record("no %sOpenCL device matches \"%s\"; the devices are:",
                     any_matches ? "usable " : "", wish);
    for (size_t i = 0; i < count; i++)
        kspec_append_error("\n  %zu: %s (%s)%s%s", i, devices[i].name, devices[i].platform,
                           devices[i].is_usable ? "" : ": ", listing->reasons[i]);
    return KSPEC_NO_DEVICE;
}

kspec_status kspec_choose_device(const char *wish, kspec_device_info *info) {
    Listing *listing = calloc(1, sizeof *listing);
    if (!listing) return NO_MEMORY();
    kspec_status status =
        list_devices(listing->devices, listing->reasons, MAX_DEVICES, &listing->count);
    if (!status) status = choose_among(listing, wish, info);
    free(listing);
    return status;
}
