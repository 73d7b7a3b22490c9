/* A plan in plain words, once a device and some arguments have given its formulas their values. */
#ifndef KSPEC_EXPLAIN_EXPLAIN_H
#define KSPEC_EXPLAIN_EXPLAIN_H

#include "plan/plan.h"

/* Of a step's first two formulas. */
typedef struct StepValues {
    int64_t first, second;
} StepValues;

typedef struct Evaluated {
    const OpPlan *plan;
    Family family;
    LIST(StepValues) steps; /* one for each of the plan's */
    int64_t temp_bytes;
} Evaluated;

const char *explain_plan(Arena *arena, const Evaluated *evaluated);
/* The positions, among the plan's checks, of those that give the two ends of a binning's range. */
void find_range_checks(Arena *arena, const OpPlan *plan, const Binning *binning, int positions[2]);

#endif
