/* Runs any op on made-up data, on the device and as its C reference, and compares every byte of the
 * buffers, those around a slice included. */
#ifndef KSPEC_WORKBENCH_TRIAL_H
#define KSPEC_WORKBENCH_TRIAL_H

#include "workbench/trial/compare.h"
#include "workbench/trial/data.h"

enum { MAX_SIZES = MAX_PARAMETERS * MAX_RANK };

typedef enum Placement {
    PLACED_DENSE,
    PLACED_PITCHED, /* rows start on 16-byte boundaries */
    PLACED_ODD, /* any offset and pitch that the lanes allow */
    PLACED_IN_PLACE, /* odd, with each output that may be an input's view on that view */
    PLACEMENTS
} Placement;

typedef struct Trial {
    const kspec_op *op;
    size_t sizes[MAX_SIZES];
    Lane scalars[MAX_PARAMETERS][MAX_LANES]; /* by parameter, as is the next */
    unsigned doubts[MAX_PARAMETERS];
    Placement placement;
    DataKind data;
    uint64_t seed;
} Trial;

typedef enum Outcome {
    OUTCOME_AGREES,
    OUTCOME_TOO_LARGE,
    OUTCOME_REFUSED, /* by the op's own checks of its sizes and scalars */
    OUTCOME_UNSUPPORTED, /* by the device */
    OUTCOME_FAILS
} Outcome;

typedef struct Verdict {
    Outcome outcome;
    const char *words; /* why it was not run, or the case and what went wrong in it */
    uint64_t excused; /* a bit for each parameter that differs in a way that its doubts explain */
    double reference_seconds;
} Verdict;

/* Nothing runs if an array would have more than `most_elements`. Only the words stay in `arena`. */
Verdict run_trial(Arena *arena, kspec_context *context, const Trial *trial, size_t most_elements);

/* Since some fixed moment. */
double seconds_now(void);

#endif
