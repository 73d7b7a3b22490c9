/* From a checked op to a descriptor in memory, like those of generated code. The workbench and the
 * Python package both run ops this way. */
#ifndef KSPEC_WORKBENCH_COMPILED_H
#define KSPEC_WORKBENCH_COMPILED_H

#include "compile/compile.h"
#include "kernspec/descriptor.h"

/* It lives as long as the arena, because a context knows an op by its descriptor's address. */
typedef struct Compiled {
    const Op *op;
    const Plan *plan;
    Generated generated; /* for a module of this op alone, whose stem is "spec" */
    kspec_op descriptor; /* it has no reference */
    kspec_trace *checks, *steps; /* from the latest launch; the steps follow the checks */
} Compiled;

Compiled *compile_op(Arena *arena, const Module *module, const Op *op);

#endif
