/* The search behind `kspec tune`. It changes one setting of one pass at a time, in the spec's text,
 * and keeps a change that is faster and gives the same results. */
#ifndef KSPEC_WORKBENCH_SEARCH_H
#define KSPEC_WORKBENCH_SEARCH_H

#include "workbench/clause.h"
#include "workbench/job.h"

typedef struct Tuning {
    const char *text;
    Compiled *compiled;
    double *seconds; /* of the whole op, then of each pass */
} Tuning;

typedef struct Search {
    Job *job; /* uploaded */
    double deadline;

    Tuning original, best; /* at the end, timed side by side */
    int tried;
    bool ran_out_of_time;
    Strings rejected; /* the layouts that failed or changed a result, each with the reason */
} Search;

bool search_layouts(Search *search);

#endif
