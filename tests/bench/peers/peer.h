/* The libraries that Kernspec is measured against: CUB, NPP and cuBLAS on NVIDIA GPUs, OpenCV and
 * plain loops on CPUs. They hold the same bytes as we do, at the same offsets. */
#ifndef KSPEC_BENCH_PEER_H
#define KSPEC_BENCH_PEER_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
typedef enum Work {
    READ_CEILING, COPY_CEILING,
    GRAY, RGBA, RGB_OF_RGBA, PACKED_RGB, FLOAT_BINS, SHORT_BINS,
    MULTIPLY, CUBIC,
    SUM, LARGEST, ARGMAX, SUMMARY, PREFIX_SUM, COMPACT, ROW_SUMS, COLUMN_SUMS, MARGINS, EQUALIZE,
    MEAN, GAUSSIAN, LIFE, ZOOM, LAPLACIAN, TRANSPOSE,
    LUMA, NV12, PLANAR, DEMOSAIC, BLUR, MEDIAN, ERODE, WARP, HALVE, OTSU, CLAHE, INTEGRAL,
    CANNY, GUIDED, CAMERA,
    SOFTMAX, KMEANS, TIMES_VECTOR, HEAT, BLACK_SCHOLES, MANDELBROT, PI,
    EDGES, DISTANCE, RECURSIVE, LAYER_NORM, HALF_LAYER_NORM, HALF_MULTIPLY,
    SORT_WORDS, SORT_FLOATS, SORT_PLACES, SORT_ABOVE, SORT_ROWS, TOP, KEYED_SCAN, RAGGED_SUMS,
    WORK_KINDS
} Work;
/* clang-format on */

enum { MOST_ARRAYS = 4, MOST_VALUES = 6, NOT_OFFERED = INT_MIN };

/* Where an array lies in the inputs' or the outputs' memory, in bytes. */
typedef struct Place {
    size_t offset, pitch, length, rows;
} Place;

typedef struct Job {
    Work work;
    size_t rows, columns; /* of the input, in elements */
    int count; /* of bins, centres or planes */
    double values[MOST_VALUES]; /* the lanes of the op's scalar parameters, in order */
    Place inputs[MOST_ARRAYS], outputs[MOST_ARRAYS];
} Job;

/* A peer's memory, and a job to do in it. */
typedef struct Task {
    unsigned char *inputs, *outputs, *scratch;
    size_t scratch_bytes;
    void *handle; /* what its libraries share */
    Job job; /* a library that lays out a result in its own way changes that place */
    bool is_first; /* this call is not timed, and may set up for those that are */
} Task;

typedef struct Library {
    const char *name;
    /* Starts the job. Returns 0, NOT_OFFERED, or the library's code for a failure. */
    int (*call)(Task *task);
    bool is_stand_in; /* for a library that lacks the operation: left out of the summary */
} Library;

/* These return 0, or a code for a failure. */
typedef struct Peer {
    int (*open)(Task *task, size_t bytes); /* of the inputs, and of the outputs */
    int (*copy)(void *to, const void *from, size_t bytes); /* in its memory or the host's */
    int (*clear)(void *memory, size_t bytes);
    int (*finish)(void);
    const Library *libraries; /* up to one with no name */
} Peer;

const Peer *nvidia_peer(void);
const Peer *cpu_peer(void);

int call_cub(Task *task);
int call_npp(Task *task);
/* Where NPP has a second way to do a job. */
int call_npp_otherwise(Task *task);
int call_opencv(Task *task);

#ifdef __cplusplus
}

template <typename Element = unsigned char> Element *input(const Task &task, int index = 0) {
    return reinterpret_cast<Element *>(task.inputs + task.job.inputs[index].offset);
}

template <typename Element = unsigned char> Element *output(const Task &task, int index = 0) {
    return reinterpret_cast<Element *>(task.outputs + task.job.outputs[index].offset);
}

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

/* These two are as in specs/ordering.kspec. */
struct KeyOf {
    ANYWHERE unsigned operator()(unsigned place) const { return place / 1000; }
};
struct RowStart {
    long long points, rows, skew;
    ANYWHERE int operator()(int row) const {
        return static_cast<int>(skew > 0 ? points - skew * points / (skew + row)
                                         : points / rows * row);
    }
};

inline RowStart row_starts(const Job &job) {
    const auto points = static_cast<long long>(job.rows * job.columns);
    if (job.work != RAGGED_SUMS) return {points, static_cast<long long>(job.rows), 0};
    return {points, job.count, static_cast<long long>(job.values[0])};
}

/* Libraries put a row and a column of zeros before an integral image. Returns the corner. */
inline int *widen_integral(Task &task) {
    Place &sums = task.job.outputs[0];
    sums.pitch = sums.length + 256;
    sums.offset = sums.pitch + sizeof(int);
    return reinterpret_cast<int *>(task.outputs);
}
#endif

#endif
