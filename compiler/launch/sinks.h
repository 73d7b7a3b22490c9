/* Each kind of sink's scratch memory and arguments, and the groups of its first and last kernels.
 * These follow the geometry. */
#ifndef KSPEC_LAUNCH_SINKS_H
#define KSPEC_LAUNCH_SINKS_H

#include "launch/builder.h"

void bind_fold(Builder *builder, const Sink *sink, SinkPlan *plan);
void bind_table(Builder *builder, const Sink *sink, SinkPlan *plan);
void bind_ordered(Builder *builder, const Sink *sink, SinkPlan *plan);
/* The rest of that, for a sink whose initializer starts with `result`. */
void bind_running(Builder *builder, const Sink *sink, SinkPlan *plan, const char *result);
void bind_sorted(Builder *builder, const Sink *sink, SinkPlan *plan);
void bind_column_scan(Builder *builder, const Sink *sink, SinkPlan *plan);

#endif
