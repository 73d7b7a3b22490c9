/* A schedule in plain words, once a device and some arguments have given its formulas their values.
 */
#ifndef KSPEC_EXPLAIN_EXPLAIN_H
#define KSPEC_EXPLAIN_EXPLAIN_H

#include "launch/plan.h"

/* Of a step's first two formulas. */
typedef struct StepValues {
    int64_t first, second;
} StepValues;

typedef struct Evaluated {
    const Plan *plan;
    Family family;
    LIST(StepValues) steps; /* one for each of the plan's */
    int64_t array_bytes[MAX_PARAMETERS]; /* by the arrays' indices */
} Evaluated;

const char *explain_plan(Arena *arena, const Evaluated *evaluated);

#endif
