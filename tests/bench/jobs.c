/* One row of the table: the launcher that does a job, and how its result is held to the peer's. */
#include "bench.h"

#include "baselines.h"
#include "filter.h"
#include "histogram.h"
#include "life.h"
#include "resize.h"
#include "scan.h"
#include "statistics.h"
#include "vector.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LIST_START = 256, MOST_VIEWS = 6 };

typedef struct Run {
    Bench *bench;
    Job job;
    kspec_array views[MOST_VIEWS];
    int view_count;
    size_t result_bytes; /* from the start of the output memory */
    double moved; /* bytes read and written */
    const char *peer;
} Run;

static void add_view(Run *run, int which, kspec_type type, size_t offset, size_t rows,
                     size_t columns, size_t element) {
    const size_t skew = run->job.skew * element, shape[2] = {rows, columns},
                 strides[2] = {columns * element + skew, element};
    size_t first = type.rank == 2 ? 0 : 1, bytes = rows * columns * element;
    run->views[run->view_count++] =
        view_of(run->bench, which, type, offset + skew, shape + first, strides + first);
    run->moved += (double)bytes;
    if (which == 2) run->result_bytes = offset + bytes;
}

#define INPUT(which, Type, size)                                                                   \
    add_view(run, which, kspec_##Type##_type(), 0, kspec_##Type##_type().rank == 2 ? rows : 1,     \
             kspec_##Type##_type().rank == 2 ? columns : rows * columns, size)
#define OUTPUT(Type, offset, rows, columns, size)                                                  \
    add_view(run, 2, kspec_##Type##_type(), offset, rows, columns, size)

static void make_views(Run *run) {
    const size_t rows = run->job.rows, columns = run->job.columns, count = rows * columns,
                 bins = (size_t)run->job.bins;
    switch (run->job.work) {
    case GRAY: INPUT(0, u8_2d, 1), OUTPUT(u32_1d, 0, 1, 256, 4); break;
    case RGBA: INPUT(0, u8x4_2d, 4), OUTPUT(u32_2d, 0, 4, 256, 4); break;
    case RGB_OF_RGBA: INPUT(0, u8x4_2d, 4), OUTPUT(u32_2d, 0, 3, 256, 4); break;
    case PACKED_RGB: INPUT(0, u8x3_2d, 3), OUTPUT(u32_2d, 0, 3, 256, 4); break;
    case FLOAT_BINS: INPUT(0, f32_1d, 4), OUTPUT(u32_1d, 0, 1, bins, 4); break;
    case SHORT_BINS: INPUT(0, u16_1d, 2), OUTPUT(u32_1d, 0, 1, bins, 4); break;
    case MULTIPLY: INPUT(0, f32_1d, 4), INPUT(1, f32_1d, 4), OUTPUT(f32_1d, 0, 1, count, 4); break;
    case CUBIC: INPUT(2, f32_1d, 4), run->moved *= 2; break;
    case SUM:
    case LARGEST: INPUT(0, f32_1d, 4), OUTPUT(f32_0d, 0, 1, 1, 4); break;
    case ARGMAX: INPUT(0, f32_1d, 4), OUTPUT(i64_0d, 0, 1, 1, 8); break;
    case SUMMARY:
        INPUT(0, f32_1d, 4), OUTPUT(f32_0d, 0, 1, 1, 4), OUTPUT(f32_0d, 4, 1, 1, 4),
            OUTPUT(f32_0d, 8, 1, 1, 4), OUTPUT(u32_1d, 12, 1, bins, 4);
        break;
    case PREFIX_SUM: INPUT(0, u32_1d, 4), OUTPUT(u32_1d, 0, 1, count, 4); break;
    case COMPACT:
        INPUT(0, f32_1d, 4), OUTPUT(u64_0d, 0, 1, 1, 8),
            OUTPUT(f32_1d, LIST_START, 1, count / 2 + count / 256, 4);
        break;
    case ROW_SUMS: INPUT(0, f32_2d, 4), OUTPUT(f32_1d, 0, 1, rows, 4); break;
    case COLUMN_SUMS: INPUT(0, f32_2d, 4), OUTPUT(f32_1d, 0, 1, columns, 4); break;
    case MARGINS:
        INPUT(0, f32_2d, 4), OUTPUT(f32_1d, 0, 1, rows, 4), OUTPUT(f32_1d, 4 * rows, 1, columns, 4);
        break;
    case ZOOM: INPUT(0, u8x4_2d, 4), OUTPUT(u8x4_2d, 0, 2 * rows, 2 * columns, 4); break;
    case LAPLACIAN: INPUT(0, f32_2d, 4), OUTPUT(f32_2d, 0, rows, columns, 4); break;
    case TRANSPOSE: INPUT(0, f32_2d, 4), OUTPUT(f32_2d, 0, columns, rows, 4); break;
    default: INPUT(0, u8_2d, 1), OUTPUT(u8_2d, 0, rows, columns, 1); break;
    }
    if (run->job.work == EQUALIZE) run->moved += (double)count; /* it reads twice */
}

#define VIEW(index, Type) ((kspec_##Type){run->views[index]})

static kspec_status launch(const Run *run) {
    const double low = run->job.low, high = run->job.high;
    switch (run->job.work) {
    case GRAY: return histogram_gray(NULL, VIEW(0, u8_2d), VIEW(1, u32_1d));
    case RGBA: return histogram_rgba(NULL, VIEW(0, u8x4_2d), VIEW(1, u32_2d));
    case RGB_OF_RGBA: return histogram_rgb(NULL, VIEW(0, u8x4_2d), VIEW(1, u32_2d));
    case PACKED_RGB: return histogram_packed_rgb(NULL, VIEW(0, u8x3_2d), VIEW(1, u32_2d));
    case FLOAT_BINS: return histogram_between(NULL, VIEW(0, f32_1d), low, high, VIEW(1, u32_1d));
    case SHORT_BINS: return histogram_deep(NULL, VIEW(0, u16_1d), VIEW(1, u32_1d));
    case MULTIPLY: return vector_multiply(NULL, VIEW(0, f32_1d), VIEW(1, f32_1d), VIEW(2, f32_1d));
    case CUBIC: return vector_cubic(NULL, VIEW(0, f32_1d), 0.25F);
    case SUM: return statistics_sum(NULL, VIEW(0, f32_1d), VIEW(1, f32_0d));
    case LARGEST: return statistics_max(NULL, VIEW(0, f32_1d), VIEW(1, f32_0d));
    case ARGMAX: return statistics_argmax(NULL, VIEW(0, f32_1d), VIEW(1, i64_0d));
    case SUMMARY:
        return statistics_summary(NULL, VIEW(0, f32_1d), (float)low, (float)high, VIEW(1, f32_0d),
                                  VIEW(2, f32_0d), VIEW(3, f32_0d), VIEW(4, u32_1d));
    case PREFIX_SUM: return scan_prefix_sum(NULL, VIEW(0, u32_1d), VIEW(1, u32_1d));
    case COMPACT:
        return scan_compact(NULL, VIEW(0, f32_1d), (float)low, VIEW(2, f32_1d), VIEW(1, u64_0d));
    case ROW_SUMS: return statistics_row_sums(NULL, VIEW(0, f32_2d), VIEW(1, f32_1d));
    case COLUMN_SUMS: return statistics_column_sums(NULL, VIEW(0, f32_2d), VIEW(1, f32_1d));
    case MARGINS:
        return statistics_margins(NULL, VIEW(0, f32_2d), VIEW(1, f32_1d), VIEW(2, f32_1d));
    case EQUALIZE: return histogram_equalize(NULL, VIEW(0, u8_2d), VIEW(1, u8_2d));
    case MEAN: return filter_mean(NULL, VIEW(0, u8_2d), VIEW(1, u8_2d));
    case GAUSSIAN: return filter_gaussian(NULL, VIEW(0, u8_2d), VIEW(1, u8_2d));
    case LIFE: return life_step(NULL, VIEW(0, u8_2d), VIEW(1, u8_2d));
    case ZOOM: return resize_zoom(NULL, VIEW(0, u8x4_2d), VIEW(1, u8x4_2d));
    case LAPLACIAN: return filter_laplacian(NULL, VIEW(0, f32_2d), VIEW(1, f32_2d));
    default: return filter_transpose(NULL, VIEW(0, f32_2d), VIEW(1, f32_2d));
    }
}

static void call_ours(void *state) { check(launch(state)); }

static void finish_ours(void *state) { check(kspec_finish(((Run *)state)->bench->context)); }

/* No library plays Life, so its peer is the kernel that a textbook would give. */
static void call_textbook(void *state) {
    Run *run = state;
    kspec_u8_2d next = {view_of(run->bench, 1, kspec_u8_2d_type(), 0, run->views[0].shape, NULL)};
    check(
        baselines_life(KSPEC_LAUNCH(.global = {run->job.columns, run->job.rows}, .local = {32, 8}),
                       VIEW(0, u8_2d), next, (int)run->job.rows, (int)run->job.columns));
    kspec_u8_2d_free(&next);
    run->peer = "textbook";
}

static void call_peer(void *state) {
    Run *run = state;
    run->peer = run->bench->peer->call(run->bench->peer_state, &run->job);
}

static void finish_peer(void *state) {
    const Bench *bench = ((Run *)state)->bench;
    bench->peer->finish(bench->peer_state);
}

static void read_memory(const Bench *bench, int which, void *to, size_t bytes) {
    kspec_array part;
    check(kspec_array_slice(&part, &bench->memory[which], (size_t[]){0}, &bytes));
    check(kspec_array_read(&part, to));
}

/* The share of counts that are in another bin. OpenCV gives counts as f32. */
static double counts_difference(const uint32_t *ours, const uint32_t *theirs, size_t count) {
    double total = 0, moved = 0;
    for (size_t i = 0; i < count; i++) {
        total += ours[i];
        if (ours[i] != theirs[i] && (uint32_t)(float)ours[i] != theirs[i])
            moved += fabs((double)ours[i] - theirs[i]);
    }
    return moved / 2 / total;
}

static double floats_difference(const float *ours, const float *theirs, size_t count) {
    double worst = 0;
    for (size_t i = 0; i < count; i++) {
        double gap = fabs((double)ours[i] - theirs[i]) / (1 + fabs((double)theirs[i]));
        if (!(gap <= worst)) worst = gap;
    }
    return worst;
}

static double mean_difference(const unsigned char *ours, const unsigned char *theirs,
                              size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += (size_t)(ours[i] > theirs[i] ? ours[i] - theirs[i] : theirs[i] - ours[i]);
    return (double)total / (double)count;
}

/* Peers round edges, sums and filters in their own ways: each kind of work has its allowance. */
static double difference(const Run *run, double *allowance) {
    const void *ours = run->bench->ours, *theirs = run->bench->theirs;
    const Work work = run->job.work;
    size_t bytes = work == COMPACT ? LIST_START + 4 * *(const uint64_t *)ours : run->result_bytes;
    *allowance = work == FLOAT_BINS                                    ? 1e-4
                 : work == SUM || work == SUMMARY || work == LAPLACIAN ? 1e-5
                 : work >= ROW_SUMS && work <= MARGINS                 ? 1e-3
                                                                       : 0;
    if (work <= SHORT_BINS) return counts_difference(ours, theirs, bytes / 4);
    if (work == SUMMARY)
        return floats_difference(ours, theirs, 3) + counts_difference((const uint32_t *)ours + 3,
                                                                      (const uint32_t *)theirs + 3,
                                                                      bytes / 4 - 3);
    if (*allowance > 0) return floats_difference(ours, theirs, bytes / 4);
    if (work == COMPACT)
        return memcmp(ours, theirs, 8) != 0 ||
               memcmp((const char *)ours + LIST_START, (const char *)theirs + LIST_START,
                      bytes - LIST_START) != 0;
    /* NPP's Gaussian has other weights, and its zoom other centres. */
    *allowance = work == MEAN || work == EQUALIZE   ? 1
                 : work == GAUSSIAN || work == ZOOM ? (run->bench->on_gpu ? 5 : 1)
                                                    : 0;
    return mean_difference(ours, theirs, bytes);
}

static void compare_results(const Run *run, char *remark, size_t room) {
    Bench *bench = run->bench;
    if (run->job.work == CUBIC && !bench->on_gpu) {
        snprintf(remark, room, "the peer only squares");
        return;
    }
    read_memory(bench, 2, bench->ours, run->result_bytes);
    if (run->job.work == LIFE) read_memory(bench, 1, bench->theirs, run->result_bytes);
    else bench->peer->read(bench->peer_state, bench->theirs, run->result_bytes);
    double allowance = 0, found = difference(run, &allowance);
    bench->failures += !(found <= allowance);
    if (found != 0)
        snprintf(remark, room, found <= allowance ? "differs by %.1e" : "RESULTS DISAGREE by %.1e",
                 found);
}

static int batch_for(const Bench *bench, double bytes) {
    return bytes < 3e7 ? 200 : bench->on_gpu ? 20 : 1;
}

void run_job(Bench *bench, const char *name, Job job) {
    Run run = {.bench = bench, .job = job};
    make_views(&run);
    Timed timed[2] = {{call_ours, finish_ours, &run, 0}, {call_peer, finish_peer, &run, 0}};
    if (job.work == LIFE) timed[1] = (Timed){call_textbook, finish_ours, &run, 0};
    time_calls(timed, !job.unpaired && (bench->peer || job.work == LIFE) ? 2 : 1,
               batch_for(bench, run.moved));
    char remark[64] = "";
    if (run.peer) compare_results(&run, remark, sizeof remark);
    bool writes_much = (double)run.result_bytes > run.moved / 8;
    print_row(name, run.moved, timed[0].seconds,
              writes_much ? bench->copy_ceiling : bench->read_ceiling, run.peer, timed[1].seconds,
              remark);
    for (int i = 0; i < run.view_count; i++) kspec_array_free(&run.views[i]);
}

static double measure_ceiling(Bench *bench, Work work, double bytes) {
    Run run = {.bench = bench, .job = {.work = work, .rows = 1, .columns = bench->bytes / 4}};
    Timed timed = {call_peer, finish_peer, &run, 0};
    time_calls(&timed, 1, batch_for(bench, bytes));
    return run.peer ? bytes / timed.seconds : 0;
}

void measure_ceilings(Bench *bench) {
    if (!bench->peer) return;
    load_bytes(bench, UNIFORM, 1, 0);
    bench->read_ceiling = measure_ceiling(bench, READ_CEILING, (double)bench->bytes);
    bench->copy_ceiling = measure_ceiling(bench, COPY_CEILING, 2 * (double)bench->bytes);
    if (bench->read_ceiling > 0)
        printf("Ceilings: %.0f GB/s to read (CUB's sum), %.0f GB/s to copy\n",
               bench->read_ceiling / 1e9, bench->copy_ceiling / 1e9);
}
