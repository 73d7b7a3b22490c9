/* The cases on which `kspec verify` tries one compilation of an op. */
#ifndef KSPEC_WORKBENCH_CASES_H
#define KSPEC_WORKBENCH_CASES_H

#include "workbench/job.h"

typedef struct Cases {
    const Job *job; /* its sizes and scalars, where given, hold in every case */
    kspec_context *context;
    Trial trial; /* comes with its op, doubts and placement */
    int series; /* how many came before */
    bool has_wild_loops; /* so large data could keep it running for hours */
    uint64_t random;
    int agreed;
    uint64_t excused; /* as in a verdict */
} Cases;

/* Tries a series of ever larger cases. Gives the verdict on the smallest failing one that it can
 * find or, if no case could run, the reason. */
Verdict try_series(Cases *cases);

#endif
