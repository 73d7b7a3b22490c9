/* Makes one row of the last axes of a grid, where they are all folded and lie densely. */
#ifndef KSPEC_LAUNCH_ROWS_H
#define KSPEC_LAUNCH_ROWS_H

#include "launch/builder.h"

/* Amends the builder's extents. */
void join_rows(Builder *builder);

#endif
