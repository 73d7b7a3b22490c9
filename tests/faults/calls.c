/* The calls that only need to fail and be counted. */
#include "driver.h"

#include <errno.h>
#include <pthread.h>

Driver
    driver; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): calls carry no state */

bool fails(const char *name) {
    long call = ++driver.calls;
    bool failing = call == driver.failing_call ||
                   (driver.stays_broken && driver.failing_call && call > driver.failing_call) ||
                   (driver.failing_name && strcmp(name, driver.failing_name) == 0);
    if (failing) driver.failed = name;
    return failing;
}

int reset_driver(void **state) {
    (void)state;
    memset(&driver, 0, sizeof driver);
    driver.code = CL_OUT_OF_RESOURCES;
    return 0;
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier) */
#define LIST1(f, a) f(a, first)
#define LIST2(f, a, b) LIST1(f, a), f(b, second)
#define LIST3(f, a, b, c) LIST2(f, a, b), f(c, third)
#define LIST4(f, a, b, c, d) LIST3(f, a, b, c), f(d, fourth)
#define LIST5(f, a, b, c, d, e) LIST4(f, a, b, c, d), f(e, fifth)
#define LIST6(f, a, b, c, d, e, g) LIST5(f, a, b, c, d, e), f(g, sixth)
#define LIST8(f, a, b, c, d, e, g, h, i) LIST6(f, a, b, c, d, e, g), f(h, seventh), f(i, eighth)
#define LIST9(f, a, b, c, d, e, g, h, i, j) LIST8(f, a, b, c, d, e, g, h, i), f(j, ninth)
#define LIST10(f, a, b, c, d, e, g, h, i, j, k) LIST9(f, a, b, c, d, e, g, h, i, j), f(k, tenth)
#define LIST11(f, a, b, c, d, e, g, h, i, j, k, l) LIST10(f, a, b, c, d, e, g, h, i, j, k), f(l, last)
#define DECLARED(Type, name) Type name
#define PASSED(Type, name) name

#define CALL(name, list, ...)                                                                      \
    INTERPOSE(name);                                                                               \
    cl_int __wrap_##name(list(DECLARED, __VA_ARGS__)) {                                            \
        return fails(#name) ? driver.code : __real_##name(list(PASSED, __VA_ARGS__));              \
    }

/* It takes effect, whatever it then reports: a test could not go on otherwise. */
#define DONE(name, effect, list, ...)                                                              \
    INTERPOSE(name);                                                                               \
    cl_int __wrap_##name(list(DECLARED, __VA_ARGS__)) {                                            \
        cl_int code = __real_##name(list(PASSED, __VA_ARGS__));                                    \
        effect;                                                                                    \
        return fails(#name) ? driver.code : code;                                                  \
    }
#define RELEASE(name, Type) DONE(name, driver.objects--, LIST1, Type)

#define RETAIN(name, Type)                                                                         \
    INTERPOSE(name);                                                                               \
    cl_int __wrap_##name(Type object) {                                                            \
        if (fails(#name)) return driver.code;                                                      \
        driver.objects++;                                                                          \
        return __real_##name(object);                                                              \
    }

#define CREATE(name, Result, list, ...)                                                            \
    INTERPOSE(name);                                                                               \
    Result __wrap_##name(list(DECLARED, __VA_ARGS__), cl_int *code) {                              \
        *code = driver.code;                                                                       \
        Result made = fails(#name) ? NULL : __real_##name(list(PASSED, __VA_ARGS__), code);        \
        driver.objects += made != NULL;                                                            \
        return made;                                                                               \
    }

#define ENQUEUE(name, list, ...)                                                                   \
    INTERPOSE(name);                                                                               \
    cl_int __wrap_##name(list(DECLARED, __VA_ARGS__), cl_uint count, const cl_event *wait,         \
                         cl_event *event) {                                                        \
        cl_int code = fails(#name) ? driver.code                                                   \
                                   : __real_##name(list(PASSED, __VA_ARGS__), count, wait, event); \
        driver.objects += event && code == CL_SUCCESS;                                             \
        return code;                                                                               \
    }

#define QUERY(name, Type) CALL(name, LIST5, Type, cl_uint, size_t, void *, size_t *)

typedef cl_command_queue Queue;
typedef const size_t *Sizes;

QUERY(clGetCommandQueueInfo, Queue)
QUERY(clGetEventInfo, cl_event)
QUERY(clGetEventProfilingInfo, cl_event)
QUERY(clGetImageInfo, cl_mem)
QUERY(clGetKernelInfo, cl_kernel)
QUERY(clGetPlatformInfo, cl_platform_id)
CALL(clGetKernelArgInfo, LIST6, cl_kernel, cl_uint, cl_uint, size_t, void *, size_t *)
CALL(clGetPlatformIDs, LIST3, cl_uint, cl_platform_id *, cl_uint *)
CALL(clGetSupportedImageFormats, LIST6, cl_context, cl_mem_flags, cl_uint, cl_uint, cl_image_format *, cl_uint *)
DONE(clFinish, (void)0, LIST1, Queue)
DONE(clFlush, driver.flushes++, LIST1, Queue)
DONE(clWaitForEvents, (void)0, LIST2, cl_uint, const cl_event *)
RELEASE(clReleaseCommandQueue, Queue)
RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseEvent, cl_event)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseMemObject, cl_mem)
DONE(clReleaseProgram, driver.objects--; driver.programs--, LIST1, cl_program)
RETAIN(clRetainCommandQueue, Queue)
RETAIN(clRetainContext, cl_context)
RETAIN(clRetainEvent, cl_event)
RETAIN(clRetainMemObject, cl_mem)
CREATE(clCreateBuffer, cl_mem, LIST4, cl_context, cl_mem_flags, size_t, void *)
CREATE(clCreateCommandQueue, Queue, LIST3, cl_context, cl_device_id, cl_command_queue_properties)
CREATE(clCreateImage, cl_mem, LIST5, cl_context, cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *)
CREATE(clCreateProgramWithSource, cl_program, LIST4, cl_context, cl_uint, const char **, Sizes)
CREATE(clCreateSubBuffer, cl_mem, LIST4, cl_mem, cl_mem_flags, cl_uint, const void *)
ENQUEUE(clEnqueueBarrierWithWaitList, LIST1, Queue)
ENQUEUE(clEnqueueCopyBuffer, LIST6, Queue, cl_mem, cl_mem, size_t, size_t, size_t)
ENQUEUE(clEnqueueCopyBufferRect, LIST10, Queue, cl_mem, cl_mem, Sizes, Sizes, Sizes, size_t, size_t, size_t, size_t)
ENQUEUE(clEnqueueCopyBufferToImage, LIST6, Queue, cl_mem, cl_mem, size_t, Sizes, Sizes)
ENQUEUE(clEnqueueCopyImage, LIST6, Queue, cl_mem, cl_mem, Sizes, Sizes, Sizes)
ENQUEUE(clEnqueueCopyImageToBuffer, LIST6, Queue, cl_mem, cl_mem, Sizes, Sizes, size_t)
ENQUEUE(clEnqueueFillBuffer, LIST6, Queue, cl_mem, const void *, size_t, size_t, size_t)
ENQUEUE(clEnqueueMarkerWithWaitList, LIST1, Queue)
ENQUEUE(clEnqueueReadBuffer, LIST6, Queue, cl_mem, cl_bool, size_t, size_t, void *)
ENQUEUE(clEnqueueReadBufferRect, LIST11, Queue, cl_mem, cl_bool, Sizes, Sizes, Sizes, size_t, size_t, size_t, size_t, void *)
ENQUEUE(clEnqueueReadImage, LIST8, Queue, cl_mem, cl_bool, Sizes, Sizes, size_t, size_t, void *)
ENQUEUE(clEnqueueUnmapMemObject, LIST3, Queue, cl_mem, void *)
ENQUEUE(clEnqueueWriteBuffer, LIST6, Queue, cl_mem, cl_bool, size_t, size_t, const void *)
ENQUEUE(clEnqueueWriteBufferRect, LIST11, Queue, cl_mem, cl_bool, Sizes, Sizes, Sizes, size_t, size_t, size_t, size_t, const void *)
ENQUEUE(clEnqueueWriteImage, LIST8, Queue, cl_mem, cl_bool, Sizes, Sizes, size_t, size_t, const void *)

#define ALLOCATE(name, list, ...)                                                                  \
    INTERPOSE(name);                                                                               \
    void *__wrap_##name(list(DECLARED, __VA_ARGS__)) {                                             \
        void *block = fails(#name) ? NULL : __real_##name(list(PASSED, __VA_ARGS__));              \
        driver.allocations++;                                                                      \
        driver.blocks += block != NULL;                                                            \
        return block;                                                                              \
    }

ALLOCATE(calloc, LIST2, size_t, size_t)
ALLOCATE(malloc, LIST1, size_t)
/* clang-format on */

INTERPOSE(free);
void __wrap_free(void *block) {
    driver.blocks -= block != NULL;
    __real_free(block);
}

INTERPOSE(pthread_create);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument) {
    return fails("pthread_create") ? EAGAIN
                                   : __real_pthread_create(thread, attributes, function, argument);
}

INTERPOSE(clEnqueueMapBuffer);
void *__wrap_clEnqueueMapBuffer(Queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                                size_t offset, size_t size, cl_uint count, const cl_event *wait,
                                cl_event *event, cl_int *code) {
    *code = driver.code;
    if (fails("clEnqueueMapBuffer")) return NULL;
    void *mapped = __real_clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, count,
                                             wait, event, code);
    driver.objects += event && mapped;
    return mapped;
}

INTERPOSE(clSetKernelArg);
cl_int __wrap_clSetKernelArg(cl_kernel kernel, cl_uint position, size_t size, const void *value) {
    if (fails("clSetKernelArg")) return driver.code;
    if (value && size == sizeof(cl_mem) && position < LENGTH(driver.arguments))
        memcpy((void *)&driver.arguments[position], value, size);
    return __real_clSetKernelArg(kernel, position, size, value);
}
/* NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier) */
