/* Whether two results agree, as far as the language promises that they will. */
#ifndef KSPEC_WORKBENCH_COMPARE_H
#define KSPEC_WORKBENCH_COMPARE_H

#include "workbench/trial/host_array.h"

/* Why a result may differ between devices and layouts. With none of these it must be the same. */
enum {
    DOUBT_ROUNDS = 1, /* a float sum, or a function such as `sin`, is behind it */
    DOUBT_SAMPLES = 2, /* the hardware's filter is */
    DOUBT_STEPS = 4, /* such a value became an integer or a decision, so some lanes may jump */
    DOUBT_DRIFTS = 8, /* a reducer took such jumps in, so every lane may be off */
};

typedef struct Expectation {
    HostArray values;
    unsigned doubts;
    /* The same result when all arithmetic rounds down, and up, if known. Where terms cancel, the
     * gap to these tells how much rounding can matter. */
    HostArray skewed[2];
} Expectation;

typedef struct Difference {
    size_t count, first; /* lanes beyond the tolerance */
    bool is_fault; /* the doubts do not explain them */
} Difference;

Difference compare_arrays(const HostArray *got, const Expectation *expected);
/* As in "counts[2, 17] is 4, but should be 5". */
const char *difference_text(Arena *arena, const char *name, const HostArray *got,
                            const HostArray *expected, Difference difference);

#endif
