/* A kernel launched through raw OpenCL, as a program without Kernspec would. */
#ifndef KSPEC_BENCH_REPLAY_H
#define KSPEC_BENCH_REPLAY_H

#include <kernspec/descriptor.h>

typedef struct RawArgument {
    size_t longs; /* 0 for a buffer */
    cl_long numbers[4];
    int array; /* a buffer's place among the op's parameters */
} RawArgument;

/* It holds no pointer, so it can be sent to another process. */
typedef struct Recording {
    char options[1024], kernel[64];
    RawArgument arguments[32];
    cl_uint argument_count;
    size_t global, local;
} Recording;

/* What the latest launch of `op` did. The op must be one kernel over its own arrays. */
Recording record_launch(kspec_context *context, const kspec_op *op);
cl_kernel build_recorded(const kspec_context *context, const Recording *recording,
                         const char *const *source);
/* Sets every argument, and enqueues. */
void replay(cl_command_queue queue, const Recording *recording, cl_kernel kernel,
            const cl_mem *buffers);

#endif
