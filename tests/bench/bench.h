/* The benchmark: Kernspec's typed launchers beside their peers, on the same data, in one run. */
#ifndef KSPEC_BENCH_BENCH_H
#define KSPEC_BENCH_BENCH_H

#include "peer.h"

#include <kernspec.h>

typedef struct Bench {
    kspec_context *context;
    bool on_gpu;
    size_t bytes; /* of an input */
    const char *program, *photo, *filter;
    unsigned char *data, *ours, *theirs; /* on the host: the input, and room for two results */
    kspec_array memory[3]; /* bytes on the device: two inputs and an output */
    double read_ceiling, copy_ceiling; /* bytes a second; 0 without a peer that measures them */
    const Peer *peer; /* NULL if none was built for this kind of device */
    void *peer_state;
    int failures;
} Bench;

typedef enum Data { FLAT, SMOOTH, UNIFORM, PHOTO, DATA_KINDS } Data;

/* data.c: fills `bench->data` and gives it to the device and to the peer. */
const char *data_name(Data data);
void load_bytes(Bench *bench, Data data, int channels, size_t columns);
/* The same values as f32 in 0..1, or as u16. */
void load_floats(Bench *bench, Data data);
void load_shorts(Bench *bench, Data data);
void share_data(Bench *bench);

/* measure.c */
void check(kspec_status status);

typedef struct Timed {
    void (*call)(void *state);
    void (*finish)(void *state);
    void *state;
    double seconds; /* for one call */
} Timed;
/* The median of 7 batches of back-to-back calls, after a first call. Two sides take turns. */
void time_calls(Timed *timed, int count, int batch);
bool is_wanted(const Bench *bench, const char *name);
/* A view of one of `bench->memory`; free it with kspec_array_free. */
kspec_array view_of(const Bench *bench, int which, kspec_type type, size_t offset,
                    const size_t *shape, const size_t *strides);
void print_heading(const char *title);
void print_row(const char *name, double bytes, double seconds, double ceiling, const char *peer,
               double peer_seconds, const char *remark);

/* jobs.c */
void measure_ceilings(Bench *bench);
/* Times our launcher and the peer's call, compares their results, and prints a row. */
void run_job(Bench *bench, const char *name, Job job);

/* suites.c, overheads.c */
void bench_histograms(Bench *bench);
void bench_maps(Bench *bench);
void bench_reducers(Bench *bench);
void bench_stencils(Bench *bench);
void bench_overheads(Bench *bench);
/* What a new process does when its first call is timed. */
int first_call(bool by_hand);

#endif
