#ifndef KSPEC_EXPLAIN_PARTS_H
#define KSPEC_EXPLAIN_PARTS_H

#include "explain/words.h"

void explain_binning(Explainer *explainer, const BinningPlan *plan, const char *subject);
void explain_sinks(Explainer *explainer);
bool looks_back(const Explainer *explainer);
/* Words for a traversal that the launch has chosen for its sinks; NULL if it keeps the schedule's.
 */
const char *sinks_traversal(const Explainer *explainer);
void explain_arrays(Explainer *explainer);
void explain_pipeline(Explainer *explainer);
void explain_why_apart(Explainer *explainer);

#endif
