/* Plans the launch of a pipeline: when it applies, and how its grid is cut into strips. */
#ifndef KSPEC_LAUNCH_STRIPS_H
#define KSPEC_LAUNCH_STRIPS_H

#include "launch/builder.h"

/* Every step before the arrays' arguments. */
void plan_strips(Builder *builder);

#endif
