/* What Kernspec costs around the kernels: launching, transferring and starting up, each beside the
 * same work written by hand against OpenCL. */
#include "bench.h"

#include "histogram.h"
#include "replay.h"
#include "vector.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SMALL = 1024 };

static const char *const minimal_source[] = {
    "kernel void multiply(global const float *a, global const float *b, global float *c, long n) {"
    "    size_t i = get_global_id(0);"
    "    if (i < n) c[i] = a[i] * b[i];"
    "}",
    NULL};

static const Recording minimal_launch = {
    .kernel = "multiply",
    .arguments = {{.array = 0}, {.array = 1}, {.array = 2}, {.longs = 1, .numbers = {SMALL}}},
    .argument_count = 4,
    .global = SMALL,
    .local = 256};

typedef struct Trial {
    Bench *bench;
    kspec_f32_1d arrays[3];
    cl_mem buffers[3];
    Recording recording;
    cl_kernel kernel;
    void *host;
    uint32_t counts[256];
} Trial;

static void finish(void *state) { check(kspec_finish(((Trial *)state)->bench->context)); }

static void compare(Trial *trial, Row row, void (*ours)(void *), void (*theirs)(void *)) {
    if (!is_wanted(trial->bench, row.operation, row.detail)) return;
    Timed timed[2] = {{ours, finish, trial, 0}, {theirs, finish, trial, 0}};
    time_calls(timed, 2);
    row.seconds = timed[0].seconds;
    row.peer_seconds = timed[1].seconds;
    report(trial->bench, &row);
}

static const kspec_op *multiply(void) { return find_op(operation_of(MULTIPLY)->op); }

static void launch_typed(void *state) {
    const Trial *trial = state;
    check(vector_multiply(NULL, trial->arrays[0], trial->arrays[1], trial->arrays[2]));
}

static void launch_by_hand(void *state) {
    const Trial *trial = state;
    replay(kspec_context_queue(trial->bench->context), &trial->recording, trial->kernel,
           trial->buffers);
}

static void make_small_arrays(Trial *trial) {
    static const float zeros[SMALL];
    for (int i = 0; i < 3; i++) {
        check(kspec_f32_1d_new(trial->bench->context, &trial->arrays[i], zeros, SMALL));
        trial->buffers[i] = trial->arrays[i].array.memory;
    }
}

static void compare_launches(Trial *trial, const char *detail, const char *const *source) {
    trial->kernel = build_recorded(trial->bench->context, &trial->recording, source);
    compare(trial, (Row){"a launch", detail, .peer = "by hand"}, launch_typed, launch_by_hand);
    clReleaseKernel(trial->kernel);
}

static void call_host(void *state) {
    Trial *trial = state;
    check(histogram_gray_host(trial->bench->context, trial->host, trial->counts, 1,
                              trial->bench->bytes));
}

/* The inputs' memory gets what it holds already. */
static void write_plainly(void *state) {
    const Trial *trial = state;
    const Bench *bench = trial->bench;
    check_opencl(clEnqueueWriteBuffer(kspec_context_queue(bench->context),
                                      bench->memory[INPUTS].memory, CL_TRUE, 0, bench->bytes,
                                      trial->host, 0, NULL, NULL));
}

static void write_launch_read(void *state) {
    Trial *trial = state;
    const Bench *bench = trial->bench;
    kspec_u8_2d pixels = {
        view_of(bench, INPUTS, kspec_u8_2d_type(), 0, (size_t[]){1, bench->bytes}, NULL)};
    kspec_u32_1d counts = {view_of(bench, OUTPUTS, kspec_u32_1d_type(), 0, (size_t[]){256}, NULL)};
    write_plainly(trial);
    check(histogram_gray(NULL, pixels, counts));
    check(kspec_u32_1d_read(counts, trial->counts));
    kspec_u8_2d_free(&pixels);
    kspec_u32_1d_free(&counts);
}

static void compare_transfers(Bench *bench) {
    const Row ordinary = {"_host histogram", "ordinary memory", "by hand",
                          .bytes = (double)bench->bytes},
              pinned = {ordinary.operation, "pinned memory", "the link", .bytes = ordinary.bytes};
    if (!is_wanted(bench, ordinary.operation, ordinary.detail) &&
        !is_wanted(bench, pinned.operation, pinned.detail))
        return;
    kspec_array data;
    load(bench, (Contents){.data = UNIFORM, .scalar = KSPEC_U8});
    check(kspec_array_slice(&data, &bench->memory[INPUTS], (size_t[]){0}, &bench->bytes));
    check(kspec_array_read(&data, bench->host));
    Trial trial = {.bench = bench,
                   .host = memcpy(allocate(bench->bytes), bench->host, bench->bytes)};
    compare(&trial, ordinary, call_host, write_launch_read);
    free(trial.host);
    trial.host = bench->host;
    if (bench->on_gpu) compare(&trial, pinned, call_host, write_plainly);
}

/* Both sides open the device and make their arrays alike; they differ in who builds and launches
 * the kernel. */
int first_call(bool by_hand) {
    Bench bench = {0};
    Trial trial = {.bench = &bench};
    if (fread(&trial.recording, sizeof trial.recording, 1, stdin) != 1) return 1;
    check(kspec_open(&bench.context, NULL));
    make_small_arrays(&trial);
    if (by_hand) trial.kernel = build_recorded(bench.context, &trial.recording, multiply()->source);
    (by_hand ? launch_by_hand : launch_typed)(&trial);
    finish(&trial);
    return 0;
}

/* The recording fits in a pipe, so it is written before the reader starts. */
static void run_process(const Trial *trial, const char *option) {
    const char *program = trial->bench->program;
    int status = 1, ends[2] = {-1, -1};
    const bool sent =
        pipe(ends) == 0 && write(ends[1], &trial->recording, sizeof trial->recording) > 0;
    const pid_t child = sent ? fork() : -1;
    if (child == 0) {
        dup2(ends[0], STDIN_FILENO);
        _exit(execlp(program, program, "--first-call", option, (char *)NULL));
    }
    close(ends[0]);
    close(ends[1]);
    if (child > 0 && waitpid(child, &status, 0) > 0 && status == 0) return;
    fputs("bench: a timed process failed\n", stderr);
    exit(1);
}

static void start_typed(void *state) { run_process(state, NULL); }

static void start_by_hand(void *state) { run_process(state, "by-hand"); }

void bench_overheads(Bench *bench) {
    run_case(bench,
             (Case){{RGBA, .rows = 1080, .columns = 1920}, "1080p, back to back", .data = PHOTO});
    if (bench->build_only) return;
    compare_transfers(bench);
    Trial trial = {.bench = bench, .recording = minimal_launch};
    make_small_arrays(&trial);
    compare_launches(&trial, "beside a minimal kernel", minimal_source);
    launch_typed(&trial);
    trial.recording = record_launch(bench->context, multiply());
    compare_launches(&trial, "beside the same kernel", multiply()->source);
    compare(&trial, (Row){"a new process", "to its first result", .peer = "by hand"}, start_typed,
            start_by_hand);
    for (int i = 0; i < 3; i++) kspec_f32_1d_free(&trial.arrays[i]);
}
