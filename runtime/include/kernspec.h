/* The Kernspec runtime: devices, contexts and arrays. Generated headers add typed arrays and
 * launchers on top of it. Any number of threads may share a context. */
#ifndef KERNSPEC_H
#define KERNSPEC_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define KSPEC_API __attribute__((visibility("default")))
#elif defined(KSPEC_BUILDING_SHARED)
#define KSPEC_API __declspec(dllexport)
#else
#define KSPEC_API
#endif

/* A generated name reaches the linker with a digest of its module, so that no other module of that
 * name can stand in for it. */
#ifdef __GNUC__
#define KSPEC_QUOTE(text) #text
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the name is a string, which joins the one before */
#define KSPEC_LABEL(prefix, name) __asm__(KSPEC_QUOTE(prefix) name)
#define KSPEC_SYMBOL(name, digest) KSPEC_LABEL(__USER_LABEL_PREFIX__, name "_" KSPEC_QUOTE(digest))
#else
#define KSPEC_SYMBOL(name, digest)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors */

typedef enum kspec_status {
    KSPEC_OK = 0,
    KSPEC_NO_DEVICE = 1, /* no driver, no usable device matches, or the process is a fork */
    KSPEC_BAD_ARGUMENT = 2,
    KSPEC_BAD_SHAPE = 3, /* a wrong extent, or a size that overflows or leaves its buffer */
    KSPEC_OVERLAP = 4,
    KSPEC_UNSUPPORTED = 5, /* the device lacks what the op needs */
    KSPEC_BUILD_FAILED = 6,
    KSPEC_OUT_OF_MEMORY = 7,
    KSPEC_OPENCL_FAILED = 8,
    KSPEC_BAD_VERSION = 9, /* generated code and runtime do not belong together */
    KSPEC_BAD_SIGNATURE = 10 /* an extern op disagrees with its kernel */
} kspec_status;

/* This thread's latest failure, in words. */
KSPEC_API const char *kspec_last_error(void);
/* The OpenCL code behind it, or CL_SUCCESS if it did not come from OpenCL. */
KSPEC_API cl_int kspec_last_opencl_error(void);

/* ---- Devices and contexts */

typedef struct kspec_context kspec_context;

typedef struct kspec_device_info {
    cl_device_id device;
    char name[256], platform[256], driver[256];
    int is_gpu, is_cpu;
    int has_f64, has_images, has_64_bit_atomics, rounds_division_correctly, shares_host_memory;
    int is_usable; /* if not, other fields may be zero, and `kspec_open` says why */
    uint64_t compute_units, group_limit, local_memory, global_memory, largest_buffer;
} kspec_device_info;

/* Devices of all platforms, in the order of their indices. `*count` may exceed `capacity`. */
KSPEC_API kspec_status kspec_list_devices(kspec_device_info *devices, size_t capacity,
                                          size_t *count);

/* `device` is "gpu", "cpu", an index, or part of a device's or platform's name. NULL means
 * $KSPEC_DEVICE, or else the best device. */
KSPEC_API kspec_status kspec_open(kspec_context **context, const char *device);
/* Works on an existing queue, which it retains. */
KSPEC_API kspec_status kspec_adopt(kspec_context **context, cl_command_queue queue);
/* Waits for the default queue. Once a command has failed, this and all that waits or launches on
 * the context reports it. */
KSPEC_API kspec_status kspec_finish(kspec_context *context);
/* Arrays that are not yet freed keep the context alive. */
KSPEC_API void kspec_close(kspec_context *context);

/* Borrowed, for as long as the context lives. */
KSPEC_API const kspec_device_info *kspec_context_device(const kspec_context *context);
KSPEC_API cl_context kspec_context_handle(const kspec_context *context);
KSPEC_API cl_command_queue kspec_context_queue(const kspec_context *context);
/* Device memory that the context holds for temps and partial results. */
KSPEC_API size_t kspec_scratch_bytes(kspec_context *context);
/* Gives it back to the driver, which frees each part once the launches that use it have ended. */
KSPEC_API void kspec_scratch_trim(kspec_context *context);

/* Host memory that transfers at the link's full speed. It keeps the context alive. */
KSPEC_API kspec_status kspec_pinned_new(kspec_context *context, void **memory, size_t bytes);
KSPEC_API void kspec_pinned_free(kspec_context *context, void *memory);

/* ---- Launch options. NULL, or a field left zero, means the default. */

typedef struct kspec_launch {
    cl_command_queue queue; /* default: the queue of the arrays' context */
    const cl_event *wait; /* start after these */
    size_t wait_count;
    cl_event *done; /* receives one event for the whole op, flushed */
    size_t offset[3], global[3], local[3]; /* extern ops only, in OpenCL's axis order */
    int build_only; /* check the arguments and build the kernels, but run nothing */
} kspec_launch;

#ifdef __cplusplus
#define KSPEC_LAUNCH(...) (&static_cast<const kspec_launch &>(kspec_launch{__VA_ARGS__}))
#else
#define KSPEC_LAUNCH(...) (&(const kspec_launch){__VA_ARGS__})
#endif

/* ---- Device time of whole ops */

typedef struct kspec_timing {
    const char *op;
    uint64_t calls;
    double total_seconds, last_seconds;
} kspec_timing;

/* Times every later launch on a queue with CL_QUEUE_PROFILING_ENABLE. A context from `kspec_open`
 * gets a new queue for this, so call it before taking the queue's handle or sharing the context. */
KSPEC_API kspec_status kspec_profile_start(kspec_context *context);
/* Waits for the timed launches. `*count` may exceed `capacity`. */
KSPEC_API kspec_status kspec_profile_read(kspec_context *context, kspec_timing *timings,
                                          size_t capacity, size_t *count);

/* ---- Arrays of any type. Programs use the typed wrappers, such as kspec_f32_2d. */

typedef enum kspec_scalar {
    KSPEC_U8 = 1,
    KSPEC_U16,
    KSPEC_U32,
    KSPEC_U64,
    KSPEC_I8,
    KSPEC_I16,
    KSPEC_I32,
    KSPEC_I64,
    KSPEC_F32,
    KSPEC_F64,
    KSPEC_F16, /* C sees these two as uint16_t */
    KSPEC_BF16
} kspec_scalar;

typedef struct kspec_type {
    unsigned char scalar, lanes, rank, is_image;
} kspec_type;

/* Read its fields freely; only the runtime sets them. */
typedef struct kspec_array {
    kspec_context *context;
    cl_mem memory; /* NULL if it was made with no elements */
    size_t offset; /* bytes from the start of `memory` */
    size_t shape[4], strides[4]; /* strides are in bytes */
    kspec_type type;
    int owns;
    cl_mem_flags flags;
    cl_mem root; /* the buffer that `memory` is part of, or NULL for a view of host memory */
    size_t origin; /* aligned as `memory` is on the device; with no `root`, the host address */
    size_t host; /* with CL_MEM_USE_HOST_PTR, `host + origin` is the host address of `memory` */
} kspec_array;

KSPEC_API kspec_status kspec_array_new(kspec_context *context, kspec_array *array, kspec_type type,
                                       const size_t *shape, const void *data);
/* An image gives its own shape, and takes no offset or strides. */
KSPEC_API kspec_status kspec_array_wrap(kspec_context *context, kspec_array *array, kspec_type type,
                                        cl_mem memory, size_t byte_offset, const size_t *shape,
                                        const size_t *byte_strides);
KSPEC_API kspec_status kspec_array_slice(kspec_array *part, const kspec_array *whole,
                                         const size_t *start, const size_t *shape);
KSPEC_API void kspec_array_free(kspec_array *array);

/* These follow all earlier work on the context's queue. Host memory is dense. */
KSPEC_API kspec_status kspec_array_read(const kspec_array *array, void *to);
KSPEC_API kspec_status kspec_array_write(const kspec_array *array, const void *from);
KSPEC_API kspec_status kspec_array_copy(const kspec_array *to, const kspec_array *from);
/* `value` points to the lanes of one element. Like a copy, it does not wait. */
KSPEC_API kspec_status kspec_array_fill(const kspec_array *array, const void *value);

/* These are ordered like launches, and return at once: keep the host memory until they are done.
 * `row_pitch` is the bytes from one host row to the next, or 0 for dense rows. */
KSPEC_API kspec_status kspec_array_download(const kspec_launch *launch, const kspec_array *array,
                                            void *to, size_t row_pitch);
KSPEC_API kspec_status kspec_array_upload(const kspec_launch *launch, const kspec_array *array,
                                          const void *from, size_t row_pitch);

#ifdef __cplusplus
}
#endif

#include "kernspec/arrays.h"

#endif
