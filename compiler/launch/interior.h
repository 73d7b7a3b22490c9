#ifndef KSPEC_LAUNCH_INTERIOR_H
#define KSPEC_LAUNCH_INTERIOR_H

#include "launch/cuts.h"

/* The part of the grid where no window leaves its array; for a GPU's tiles, cut down to whole
 * blocks. The rest is the *boundary*. */
Box interior_box(const Cutter *cutter);

#endif
