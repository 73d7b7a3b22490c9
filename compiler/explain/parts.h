#ifndef KSPEC_EXPLAIN_PARTS_H
#define KSPEC_EXPLAIN_PARTS_H

#include "explain/words.h"

void explain_binning(Explainer *explainer, const BinningPlan *plan, const char *subject);
void explain_sink(Explainer *explainer, const Sink *sink, const SinkPlan *plan);
void explain_arrays(Explainer *explainer);

#endif
