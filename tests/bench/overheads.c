/* What Kernspec costs around the kernels: launching, transferring and starting up, each beside the
 * same work written by hand against OpenCL. */
#include "bench.h"

#include "histogram.h"
#include "vector.h"

#include <kernspec/descriptor.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SMALL = 1024, LAUNCHES = 1000 };

static const char multiply_source[] =
    "kernel void multiply(global const float *a, global const float *b, global float *c, long n) {"
    "    size_t i = get_global_id(0);"
    "    if (i < n) c[i] = a[i] * b[i];"
    "}";

extern const kspec_op *const kspec_ops_vector[];

typedef struct Trial {
    Bench *bench;
    kspec_f32_1d arrays[3];
    cl_kernel generated, minimal;
    void *host;
    uint32_t counts[256];
} Trial;

static void check_opencl(cl_int code) {
    if (code == CL_SUCCESS) return;
    fprintf(stderr, "bench: OpenCL error %d\n", code);
    exit(1);
}

static cl_kernel build_by_hand(const kspec_context *context, const char *const *source,
                               const char *options, const char *name) {
    cl_int code = CL_SUCCESS;
    cl_uint pieces = 0;
    while (source[pieces]) pieces++;
    cl_program program = clCreateProgramWithSource(kspec_context_handle(context), pieces,
                                                   (const char **)source, NULL, &code);
    check_opencl(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, name, &code);
    check_opencl(code);
    clReleaseProgram(program);
    return kernel;
}

static void enqueue_by_hand(const Trial *trial, cl_kernel kernel, size_t global, size_t local) {
    check_opencl(clEnqueueNDRangeKernel(kspec_context_queue(trial->bench->context), kernel, 1, NULL,
                                        &global, &local, 0, NULL, NULL));
}

static void launch_minimal(void *state) {
    const Trial *trial = state;
    for (cl_uint i = 0; i < 3; i++)
        check_opencl(
            clSetKernelArg(trial->minimal, i, sizeof(cl_mem), &trial->arrays[i].array.memory));
    check_opencl(clSetKernelArg(trial->minimal, 3, sizeof(cl_long), &(cl_long){SMALL}));
    enqueue_by_hand(trial, trial->minimal, SMALL, 256);
}

/* The generated kernel of vector_multiply_f32, in the variant that its launcher picks. */
static cl_kernel build_generated(const Bench *bench) {
#define COMMON "-w -DPASS_multiply_f32_1 -DROWS=1 -DRUNS=1 -DEXCHANGE=0 -DNARROW=1 -DALIGNMENT=16 "
    const char *options = bench->on_gpu ? COMMON "-DCPU=0 -DRUN=4 -DGROUP=128 -DTRAVERSAL=0"
                                        : COMMON "-DCPU=1 -DRUN=4096 -DGROUP=1 -DTRAVERSAL=1";
    return build_by_hand(bench->context, kspec_ops_vector[0]->source, options, "visit_grid");
}

static void launch_generated(void *state) {
    const Trial *trial = state;
    const bool gpu = trial->bench->on_gpu;
    const cl_long geometry[5][4] = {
        {1, 1, 1, SMALL}, {0}, {1, 1, 1, SMALL}, {gpu ? 128 : 1, !gpu, 0, 2}, {1, 0, 0, 1}};
    cl_uint next = 0;
    for (; next < 5; next++)
        check_opencl(clSetKernelArg(trial->generated, next, sizeof *geometry, geometry[next]));
    for (int i = 0; i < 3; i++) {
        check_opencl(clSetKernelArg(trial->generated, next++, sizeof(cl_mem),
                                    &trial->arrays[i].array.memory));
        check_opencl(clSetKernelArg(trial->generated, next++, sizeof(cl_long), &(cl_long){0}));
    }
    enqueue_by_hand(trial, trial->generated, gpu ? SMALL / 4 : 1, gpu ? 128 : 1);
}

static void launch_typed(void *state) {
    const Trial *trial = state;
    check(vector_multiply(NULL, trial->arrays[0], trial->arrays[1], trial->arrays[2]));
}

static void finish(void *state) { check(kspec_finish(((Trial *)state)->bench->context)); }

static void make_small_arrays(Trial *trial) {
    static const float zeros[SMALL];
    for (int i = 0; i < 3; i++)
        check(kspec_f32_1d_new(trial->bench->context, &trial->arrays[i], zeros, SMALL));
}

static void bench_launches(Bench *bench) {
    Trial trial = {.bench = bench,
                   .generated = build_generated(bench),
                   .minimal = build_by_hand(bench->context, (const char *[]){multiply_source, NULL},
                                            "", "multiply")};
    make_small_arrays(&trial);
    for (int minimal = 0; minimal < 2; minimal++) {
        Timed timed[2] = {{launch_typed, finish, &trial, 0},
                          {minimal ? launch_minimal : launch_generated, finish, &trial, 0}};
        time_calls(timed, 2, LAUNCHES);
        print_row(minimal ? "a launch, beside a minimal kernel"
                          : "a launch, beside the same kernel",
                  12 * SMALL, timed[0].seconds, 0, "by hand", timed[1].seconds, "");
    }
    for (int i = 0; i < 3; i++) kspec_f32_1d_free(&trial.arrays[i]);
    clReleaseKernel(trial.generated);
    clReleaseKernel(trial.minimal);
}

static void call_host(void *state) {
    Trial *trial = state;
    check(histogram_gray_host(trial->bench->context, trial->host, trial->counts, 1,
                              trial->bench->bytes));
}

static void write_plainly(void *state) {
    const Trial *trial = state;
    const Bench *bench = trial->bench;
    check_opencl(clEnqueueWriteBuffer(kspec_context_queue(bench->context), bench->memory[0].memory,
                                      CL_TRUE, 0, bench->bytes, trial->host, 0, NULL, NULL));
}

static void write_launch_read(void *state) {
    Trial *trial = state;
    kspec_u8_2d pixels = {
        view_of(trial->bench, 0, kspec_u8_2d_type(), 0, (size_t[]){1, trial->bench->bytes}, NULL)};
    kspec_u32_1d counts = {view_of(trial->bench, 2, kspec_u32_1d_type(), 0, (size_t[]){256}, NULL)};
    write_plainly(trial);
    check(histogram_gray(NULL, pixels, counts));
    check(kspec_u32_1d_read(counts, trial->counts));
    kspec_u8_2d_free(&pixels);
    kspec_u32_1d_free(&counts);
}

static void bench_transfers(Bench *bench) {
    Trial trial = {.bench = bench, .host = bench->data};
    Timed timed[2] = {{call_host, finish, &trial, 0}, {write_launch_read, finish, &trial, 0}};
    time_calls(timed, 2, 1);
    print_row("_host histogram, ordinary memory", (double)bench->bytes, timed[0].seconds, 0,
              "by hand", timed[1].seconds, "");
    if (!bench->on_gpu) return;
    check(kspec_pinned_new(bench->context, &trial.host, bench->bytes));
    memcpy(trial.host, bench->data, bench->bytes);
    timed[1].call = write_plainly;
    time_calls(timed, 2, 1);
    print_row("_host histogram, pinned memory", (double)bench->bytes, timed[0].seconds, 0,
              "the link", timed[1].seconds, "");
    kspec_pinned_free(bench->context, trial.host);
}

/* Both sides open the device and make their arrays alike; they differ in who builds and launches
 * the kernel.
 */
int first_call(bool by_hand) {
    Bench bench = {0};
    check(kspec_open(&bench.context, NULL));
    Trial trial = {.bench = &bench};
    make_small_arrays(&trial);
    bench.on_gpu = kspec_context_device(bench.context)->is_gpu;
    if (by_hand) trial.generated = build_generated(&bench);
    (by_hand ? launch_generated : launch_typed)(&trial);
    finish(&trial);
    return 0;
}

static void run_process(const Bench *bench, const char *option) {
    int status = 1;
    pid_t child = fork();
    if (child == 0)
        _exit(execl(bench->program, bench->program, "--first-call", option, (char *)NULL));
    if (child > 0 && waitpid(child, &status, 0) > 0 && status == 0) return;
    fputs("bench: a timed process failed\n", stderr);
    exit(1);
}

static void start_typed(void *state) { run_process(((Trial *)state)->bench, NULL); }

static void start_by_hand(void *state) { run_process(((Trial *)state)->bench, "by-hand"); }

void bench_overheads(Bench *bench) {
    print_heading("Overheads");
    bench_launches(bench);
    load_bytes(bench, PHOTO, 4, 1920);
    run_job(bench, "1080p RGBA histogram, back to back",
            (Job){.work = RGBA, .rows = 1080, .columns = 1920});
    bench_transfers(bench);
    Trial trial = {.bench = bench};
    Timed timed[2] = {{start_typed, finish, &trial, 0}, {start_by_hand, finish, &trial, 0}};
    time_calls(timed, 2, 1);
    print_row("a new process, to its first result", 12 * SMALL, timed[0].seconds, 0, "by hand",
              timed[1].seconds, "");
}
