/* Timing, and the failures that end a run. */
#include "bench.h"

#include <stdlib.h>
#include <time.h>

enum { BATCHES = 7, LONGEST_BATCH = 1000 };

/* Long enough to hide the wait at its end. */
static const double batch_seconds = 5e-3;

void check(kspec_status status) {
    if (status == KSPEC_OK) return;
    fprintf(stderr, "bench: %s\n", kspec_last_error());
    exit(1);
}

void check_opencl(cl_int code) {
    if (code == CL_SUCCESS) return;
    fprintf(stderr, "bench: OpenCL error %d\n", code);
    exit(1);
}

void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (memory) return memory;
    fputs("bench: out of memory\n", stderr);
    exit(1);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static int by_value(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

static double time_batch(const Timed *timed, int batch) {
    double begun = now();
    for (int i = 0; i < batch; i++) timed->call(timed->state);
    timed->finish(timed->state);
    return (now() - begun) / batch;
}

void time_roughly(Timed *timed) {
    const double first = time_batch(timed, 1), second = time_batch(timed, 1);
    timed->seconds = first < second ? first : second;
}

void time_calls(Timed *timed, int count) {
    double seconds[2][BATCHES];
    int batches[2];
    for (int side = 0; side < count; side++) {
        if (timed[side].seconds == 0) time_roughly(&timed[side]);
        const double calls = 1 + batch_seconds / timed[side].seconds;
        batches[side] = calls > 100 ? LONGEST_BATCH : (int)calls;
    }
    for (int round = 0; round < BATCHES; round++) {
        for (int side = 0; side < count; side++) {
            /* An untimed call pays for a GPU's switch between the sides. */
            if (timed[side].seconds < 4 * batch_seconds) time_batch(&timed[side], 1);
            seconds[side][round] = time_batch(&timed[side], batches[side]);
        }
    }
    for (int side = 0; side < count; side++) timed[side].seconds = median(seconds[side], BATCHES);
}
