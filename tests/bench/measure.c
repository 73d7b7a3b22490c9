/* Timing, and the table. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BATCHES = 7 };

void check(kspec_status status) {
    if (status == KSPEC_OK) return;
    fprintf(stderr, "bench: %s\n", kspec_last_error());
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
    double start = now();
    for (int i = 0; i < batch; i++) timed->call(timed->state);
    timed->finish(timed->state);
    return (now() - start) / batch;
}

void time_calls(Timed *timed, int count, int batch) {
    double seconds[2][BATCHES];
    for (int round = 0; round < BATCHES; round++) {
        for (int side = 0; side < count; side++) {
            /* An untimed call pays for building kernels, and for a GPU's switch between the sides.
             */
            if (round == 0 || batch > 1) time_batch(&timed[side], 1);
            seconds[side][round] = time_batch(&timed[side], batch);
        }
    }
    for (int side = 0; side < count; side++) timed[side].seconds = median(seconds[side], BATCHES);
}

bool is_wanted(const Bench *bench, const char *name) {
    return !bench->filter || strstr(bench->filter, name);
}

kspec_array view_of(const Bench *bench, int which, kspec_type type, size_t offset,
                    const size_t *shape, const size_t *strides) {
    kspec_array view;
    check(kspec_array_wrap(bench->context, &view, type, bench->memory[which].memory, offset, shape,
                           strides));
    return view;
}

void print_heading(const char *title) {
    printf("\n%-44s %10s %7s %8s  %-10s %10s %6s\n", title, "us", "GB/s", "ceiling", "peer", "us",
           "ratio");
}

void print_row(const char *name, double bytes, double seconds, double ceiling, const char *peer,
               double peer_seconds, const char *remark) {
    printf("%-44s %10.1f %7.1f ", name, seconds * 1e6, bytes / seconds / 1e9);
    if (ceiling > 0) printf("%7.0f%%", 100 * bytes / seconds / ceiling);
    else printf("%8s", "");
    if (peer) printf("  %-10s %10.1f %5.2fx", peer, peer_seconds * 1e6, peer_seconds / seconds);
    printf("%s%s\n", *remark ? "  " : "", remark);
    fflush(stdout);
}
