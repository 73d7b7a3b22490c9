/* Whether a launch makes its scan or list in one sweep; see order/look_back.cl. */
#ifndef KSPEC_LAUNCH_LOOK_BACK_H
#define KSPEC_LAUNCH_LOOK_BACK_H

#include "launch/cuts.h"

enum { FIRST_GENERATION = 7 }; /* of NVIDIA's GPUs, that has the instructions in fold/warp.cl */

/* Defines `$LOOKS_BACK`, and amends the variant for it. No group may be larger than `largest`. */
void choose_look_back(Builder *builder, int64_t largest);
/* The groups that finish what was put off. Names `$batches`, and `$takers`: the groups that take
 * them first. `otherwise` stands for launches that take two sweeps. */
const Formula *look_back_groups(const Cutter *cutter, const Formula *otherwise);

#endif
