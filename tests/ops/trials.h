/* Trials of the stock ops and of those in specs/, as assertions. */
#ifndef KSPEC_TESTS_OPS_TRIALS_H
#define KSPEC_TESTS_OPS_TRIALS_H

#include "testing.h"
#include "workbench/trial/trial.h"

/* NULL past the last. */
const kspec_op *op_at(size_t index);
/* Returns how many there are. */
int size_names(const kspec_op *op, const char **names);
void choose_scalars_and_doubts(const kspec_context *context, Trial *trial);
/* False, with no run, if an array would have more than `most_elements` or a `require` fails. */
bool run_and_assert(kspec_context *context, const Trial *trial, size_t most_elements);

#endif
