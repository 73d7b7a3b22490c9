/* Gives each reduction a sink, and says how much memory sinks take. */
#ifndef KSPEC_SCHEDULE_SINKS_H
#define KSPEC_SCHEDULE_SINKS_H

#include "schedule/kernel.h"

SinkKind sink_kind(const Reduction *reduction, int rank);
/* Whether the last stage of a pipeline can feed it. */
bool suits_strips(const Reduction *reduction, int rank);
/* Whether the order of the points decides the last bits of the reducer's result. */
bool rounds_by_order(const Array *array);
/* `passes` are the kernel's. */
void add_sinks(Arena *arena, Kernel *kernel, const Facts *const *passes);

/* Whether it is a sum of floats, which keeps what rounding has lost beside its value. */
bool is_compensated(const Sink *sink);
/* Whether a fold's values must be joined one after another. */
bool is_serial(const Sink *sink);
bool is_keyed_scan(const Sink *sink);
/* Whether its values may be joined out of order. */
bool commutes(const Sink *sink);
/* Whether a scan's two sweeps need not join its values in the same order. */
bool scans_in_any_order(const Sink *sink);
bool folds_rows_in_panels(const Kernel *kernel, const Sink *sink);
/* Whether it is a float sum that takes a whole run without compensation. */
bool adds_runs_plainly(const Sink *sink);
/* Of a sorted list: the bytes in which its keys can differ. */
int key_digits(const Sink *sink);
/* The unsigned type that has those. */
Scalar order_scalar(const Sink *sink);
/* Whether its samples are counted by value, and binned once for each group. */
bool counts_bytes(const Sink *sink);
/* Whether a table's cells only ever grow by 1. */
bool counts_ones(const Sink *sink);
/* Whether a table's updates take atomics of 64 bits. */
bool needs_wide_atomics(const Sink *sink);
bool may_be_sliced(const Sink *sink);
/* Whether the spec's layout has groups leave their tables to a second kernel. */
bool leaves_partials(const Kernel *kernel);
/* Whether its one scan or list can be made in one sweep; see order/look_back.cl. */
bool may_look_back(const Kernel *kernel);
/* Whether a kernel runs for it before the sweeps, and one after. */
bool is_prepared(const Sink *sink);
bool is_merged(const Kernel *kernel, const Sink *sink);

int cell_bytes(const Sink *sink);
/* With the key, where that is kept. */
int fed_bytes(const Sink *sink);
int partial_bytes(const Sink *sink);
/* Of a partial value and its cell, in a fold of ragged rows. */
int piece_bytes(const Sink *sink);
/* Of the group's exchange, for each work-item. */
int exchange_bytes(const Sink *sink, int run, int runs);

#endif
