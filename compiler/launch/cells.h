/* How the cells of a histogram or a table are kept in local memory. */
#ifndef KSPEC_LAUNCH_CELLS_H
#define KSPEC_LAUNCH_CELLS_H

#include "launch/builder.h"

enum { SLICE_POINTS = 1 << 17 }; /* that pay for a group's start and finish */

/* Whether the hardware adds floats atomically; see table/table_result.cl. */
const Formula *adds_floats(const Builder *builder);
/* At most `group`. */
const Formula *group_for_tables(const Builder *builder, const Formula *group);
/* Chooses among the forms in table/cells.cl. */
void define_form(Builder *builder, const Sink *sink, SinkPlan *plan);

#endif
