/* Which results of an op the language lets vary between devices and layouts. */
#ifndef KSPEC_WORKBENCH_DOUBTS_H
#define KSPEC_WORKBENCH_DOUBTS_H

#include "ir/ir.h"
#include "workbench/trial/compare.h"

/* Sets the DOUBT flags of each parameter: for comparing `device` with the reference or, if that is
 * NULL, two layouts on one device. */
void find_doubts(const Op *op, const kspec_device_info *device, unsigned *doubts);
/* Whether an array's contents may decide that a loop runs more than 2^16 times. */
bool has_wild_loops(const Op *op);

#endif
