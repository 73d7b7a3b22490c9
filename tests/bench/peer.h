/* The libraries that Kernspec is measured against: CUB and NPP on NVIDIA GPUs, OpenCV and plain
 * loops on CPUs. Each reads the same bytes, and writes its result in the same layout as ours. */
#ifndef KSPEC_BENCH_PEER_H
#define KSPEC_BENCH_PEER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum Work {
    READ_CEILING,
    COPY_CEILING,
    GRAY,
    RGBA,
    RGB_OF_RGBA,
    PACKED_RGB,
    FLOAT_BINS,
    SHORT_BINS,
    MULTIPLY,
    CUBIC,
    SUM,
    LARGEST,
    ARGMAX,
    SUMMARY,
    PREFIX_SUM,
    COMPACT,
    ROW_SUMS,
    COLUMN_SUMS,
    MARGINS,
    EQUALIZE,
    MEAN,
    GAUSSIAN,
    LIFE,
    ZOOM,
    LAPLACIAN,
    TRANSPOSE,
} Work;

typedef struct Job {
    Work work;
    size_t rows, columns; /* of the input, in elements */
    int bins;
    double low, high;
    bool unpaired; /* no peer runs it */
    size_t skew; /* arrays start so many elements into rows that are that much longer */
} Job;

typedef struct Peer {
    void *(*open)(size_t bytes);
    void (*load)(void *peer, const void *data);
    /* Starts the job, and returns the library's name; NULL if it has no such operation. */
    const char *(*call)(void *peer, const Job *job);
    void (*finish)(void *peer);
    void (*read)(void *peer, void *result, size_t bytes);
} Peer;

const Peer *nvidia_peer(void);
const Peer *opencv_peer(void);

#ifdef __cplusplus
}
#endif

#endif
