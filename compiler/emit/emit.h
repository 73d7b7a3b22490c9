/* From a checked module to the text of its three files. */
#ifndef KSPEC_EMIT_EMIT_H
#define KSPEC_EMIT_EMIT_H

#include "plan/plan.h"

typedef struct Generated {
    OpPlan **plans; /* one for each of the module's ops */
    const char *kernels, *header, *source;
} Generated;

Generated emit_module(Arena *arena, const Module *module);
/* An extern op's file, after the module's constants. */
const char *extern_source(Arena *arena, const Module *module, const Op *op);

#endif
