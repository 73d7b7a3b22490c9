/* The benchmark: Kernspec's ops beside their peers, on the same data, in one run. */
#ifndef KSPEC_BENCH_BENCH_H
#define KSPEC_BENCH_BENCH_H

#include "peers/peer.h"

#include <kernspec/descriptor.h>
#include <stdio.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* Histograms are sensitive to how often values repeat. */
typedef enum Data { UNIFORM, FLAT, SMOOTH, PHOTO, CELLS } Data;

/* What the inputs' memory holds. */
typedef struct Contents {
    Data data;
    kspec_scalar scalar; /* 0 before the first load */
    int channels; /* of a photo */
    size_t columns; /* of a photo */
} Contents;

/* The ratios of one operation's rows against the best library. */
typedef struct Score {
    double logarithms, worst;
    int rows;
    char worst_row[96];
} Score;

enum { INPUTS, OUTPUTS };

typedef struct Bench {
    kspec_context *context;
    bool on_gpu, build_only;
    size_t bytes; /* of the largest array */
    const char *program, *photo, *suite, *only;
    FILE *csv;
    kspec_array memory[2]; /* twice `bytes` for the inputs, and for the outputs */
    unsigned char *host; /* `bytes` of pinned memory */
    Contents contents;
    double read_ceiling, copy_ceiling; /* bytes a second; 0 without a peer to measure them */
    const Peer *peer; /* NULL if none was built for this kind of device */
    Task task;
    Score scores[WORK_KINDS];
    int failures;
} Bench;

/* ---- operations.c */

/* An extent is one of these, or a constant. */
typedef enum Extent { H = -9, W, POINTS, COUNT, HALF_H, HALF_W, TWICE_H, TWICE_W, ROOM } Extent;

typedef struct Operation {
    const char *title, *op;
    size_t weight; /* the bytes that a point may take of `Bench.bytes` */
    int shapes[MOST_ARRAYS + 1][3]; /* of its arrays, in order */
    struct {
        double cpu, gpu;
    } allowance; /* see `difference` */
    const char *textbook; /* an extern op that does the same */
    bool reads_twice; /* however it is written */
    int more_sweeps; /* than one, each of which reads and writes it all */
    bool is_arithmetic; /* its floor is the textbook kernel's time */
} Operation;

const Operation *operation_of(Work work);
const kspec_op *find_op(const char *name);

/* ---- launch.c */

typedef enum Rows { ALIGNED, ODD_WIDTH, UNALIGNED_SLICE } Rows;

/* One row of the table, before it is measured. */
typedef struct Case {
    Job job; /* a size left 0 is as large and as square as powers of two allow */
    const char *detail;
    Data data;
    Rows rows;
    bool unpaired; /* no peer runs it */
} Case;

/* An op with its arguments, which point into the launch itself. */
typedef struct Launch {
    const kspec_op *op;
    kspec_launch options;
    Job job; /* with its places filled in */
    const void *arguments[2 * MOST_ARRAYS];
    kspec_array arrays[2 * MOST_ARRAYS];
    uint64_t scalars[2 * MOST_ARRAYS][4];
    kspec_type output_types[MOST_ARRAYS];
    int output_count;
    bool in_place;
    double read, written; /* bytes */
} Launch;

size_t lane_size(kspec_type type);
/* Lays the arrays out one after another from `ends`, which it advances. */
void bind_arguments(const Bench *bench, Launch *launch, const Case *test, const char *op,
                    size_t ends[2]);
void free_arguments(Launch *launch);
kspec_status start(const Launch *launch);
/* Free it with kspec_array_free. */
kspec_array view_of(const Bench *bench, int memory, kspec_type type, size_t offset,
                    const size_t *shape, const size_t *strides);

/* ---- data.c */

/* Gives the device and the peer these contents, unless they have them. */
void load(Bench *bench, Contents contents);
void load_for(Bench *bench, const Launch *launch, const Case *test);

/* ---- compare.c */

/* Stretches spread evenly over each output: all of a small one. */
typedef struct Sample {
    void *bytes[MOST_ARRAYS];
    size_t sizes[MOST_ARRAYS];
} Sample;

/* Both reset the outputs, run once, and return 0 or a code. Free the sample in any case. */
int sample_ours(Bench *bench, const Launch *launch, Sample *sample);
int sample_theirs(Bench *bench, const Library *library, const Launch *launch, Sample *sample);
void free_sample(Sample *sample);
/* The worst over the outputs that both have. For bytes it is the mean gap in levels; for floats
 * the largest gap over 1 + the value; for other integers the sum of gaps over the sum of values. */
double difference(const Launch *launch, const Sample *ours, const Sample *theirs);

/* ---- measure.c */

void check(kspec_status status);
void check_opencl(cl_int code);
void *allocate(size_t bytes);

typedef struct Timed {
    void (*call)(void *state);
    void (*finish)(void *state);
    void *state;
    double seconds; /* for one call */
} Timed;

/* The better of two calls. */
void time_roughly(Timed *timed);
/* The median of 7 batches of back-to-back calls. Two sides take turns. */
void time_calls(Timed *timed, int count);

/* ---- report.c */

typedef struct Row {
    const char *operation, *detail, *peer;
    double bytes, seconds, floor_seconds, peer_seconds;
    Score *score; /* set if the peer is a library and agrees */
    bool failed; /* it did not run, or agrees with no peer */
    char remark[160];
} Row;

bool is_wanted(const Bench *bench, const char *operation, const char *detail);
void begin_report(const Bench *bench);
void begin_suite(Bench *bench, const char *suite);
void report(Bench *bench, const Row *row);
void summarize(const Bench *bench);

/* ---- jobs.c */

void measure_ceilings(Bench *bench);
/* Checks our result against each peer's, times it beside the fastest, and reports a row. */
void run_case(Bench *bench, Case test);
/* Times it beside a tenth of its data. */
void run_scaled(Bench *bench, Case test);

/* ---- suites.c, programs.c, overheads.c */

typedef struct Suite {
    const char *name;
    void (*run)(Bench *bench);
} Suite;

/* Up to one with no name. */
const Suite *suites(void);
void bench_programs(Bench *bench);
void bench_overheads(Bench *bench);
/* What a new process does when its first call is timed. */
int first_call(bool by_hand);

#endif
