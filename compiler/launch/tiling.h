/* Sizes the tiles of a tiled kernel for a launch, and decides whether it runs. */
#ifndef KSPEC_LAUNCH_TILING_H
#define KSPEC_LAUNCH_TILING_H

#include "launch/builder.h"
#include "schedule/tiling.h"

/* In place of the sweeps, once the variant is defined and the inputs are bound. */
void plan_tiling(Builder *builder, const Tiling *tiling);

#endif
