#ifndef KSPEC_EXPLAIN_TILING_H
#define KSPEC_EXPLAIN_TILING_H

#include "explain/words.h"
#include "schedule/tiling.h"

void explain_tiling(Explainer *explainer, const Tiling *tiling);
/* Says so if the grid is not walked in the order of the spec. */
void explain_axis_order(Explainer *explainer);

#endif
