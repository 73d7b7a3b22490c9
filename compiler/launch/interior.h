#ifndef KSPEC_LAUNCH_INTERIOR_H
#define KSPEC_LAUNCH_INTERIOR_H

#include "launch/cuts.h"

/* The part of the grid where no window leaves its array; for a GPU's tiles, cut down to whole
 * blocks. The rest is the *boundary*. */
Box interior_box(const Cutter *cutter);

/* Whether the boundary is so large that blocks should load their windows through the border; NULL
 * if they never can. */
const Formula *padding_pays(Builder *builder);

#endif
