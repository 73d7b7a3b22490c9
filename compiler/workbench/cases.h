/* The cases on which `kspec verify` tries one compilation of an op. */
#ifndef KSPEC_WORKBENCH_CASES_H
#define KSPEC_WORKBENCH_CASES_H

#include "workbench/job.h"

typedef struct Cases {
    const Job *job; /* its sizes and scalars, where given, hold in every case */
    kspec_context *context;
    Trial trial; /* comes with its op and doubts */
    bool is_brief; /* keeps to the cases that need few kernel variants */
    bool has_wild_loops; /* so large data could keep it running for hours */
    uint64_t random;
    int agreed;
    uint64_t excused; /* as in a verdict */
} Cases;

/* The verdict on the smallest failing case that it can find. If no case could run, the reason. */
Verdict try_cases(Cases *cases);

#endif
