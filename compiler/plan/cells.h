#ifndef KSPEC_PLAN_CELLS_H
#define KSPEC_PLAN_CELLS_H

#include "plan/planner.h"

/* Bytes are counted by value, and binned once for each group. */
bool counts_bytes(const Sink *sink);
Scalar amount_scalar(const Sink *sink);
bool is_compensated(const Sink *sink);
int cell_bytes(const Sink *sink);
/* Chooses among the forms in table/cells.cl. */
void define_form(Planner *planner, const Sink *sink);

#endif
