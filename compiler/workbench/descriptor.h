/* A plan as the runtime reads it. */
#ifndef KSPEC_WORKBENCH_DESCRIPTOR_H
#define KSPEC_WORKBENCH_DESCRIPTOR_H

#include "kernspec/descriptor.h"
#include "launch/plan.h"

/* It has neither a source nor a reference. */
kspec_op describe_op(Arena *arena, const Plan *plan);

#endif
