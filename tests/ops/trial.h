/* Runs any op on random data, on the device and as its C reference, and compares every byte of the
 * buffers, those around a slice included. */
#ifndef KSPEC_TESTS_TRIAL_H
#define KSPEC_TESTS_TRIAL_H

#include "testing.h"

#include <kernspec/descriptor.h>

enum { MOST_PARAMETERS = 64 };

typedef enum Placement {
    DENSE,
    PITCHED, /* rows start on 16-byte boundaries */
    ODD, /* any offset and pitch that the lanes allow */
    IN_PLACE, /* ODD, with each output that may be an input's view on that view */
} Placement;

typedef struct Trial {
    const kspec_op *op;
    size_t sizes[MOST_PARAMETERS];
    Placement placement;
    uint64_t seed;
} Trial;

/* False, with no run, if an array would have more than `most_elements`. Fails the test on any
 * difference. Floats are multiples of 1/4, so their sums are exact in any order; an op with
 * "rough", "moments" or "zoom_image" in its name may differ a little. */
bool run_trial(kspec_context *context, const Trial *trial, size_t most_elements);

#endif
