/* How samples find their bins: by integer arithmetic, or by a table of edges. */
#ifndef KSPEC_LAUNCH_BINNING_H
#define KSPEC_LAUNCH_BINNING_H

#include "launch/builder.h"

void check_binning_at_launch(Builder *builder, const Binning *binning);
BinningPlan bind_binning(Builder *builder, const Binning *binning);

#endif
