/* The arithmetic that is left of a point once its loops are unrolled and its reads are in
 * registers. `Measure` is an upper bound for limits, and this is an estimate for choices. */
#ifndef KSPEC_ANALYSE_WORK_H
#define KSPEC_ANALYSE_WORK_H

#include "analyse/facts.h"

enum { TYPICAL_REACH = 3 }; /* of a window whose radius the launch gives */

/* In rough instructions; at least 1. */
int64_t unrolled_work(const Facts *facts);

#endif
