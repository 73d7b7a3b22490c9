/* Prints a module's files from the plans of its ops. */
#ifndef KSPEC_EMIT_EMIT_H
#define KSPEC_EMIT_EMIT_H

#include "launch/plan.h"

typedef struct Generated {
    Plan **plans; /* one for each of the module's ops */
    const char *kernels; /* x.cl: the spec's functions, and each kernel's stages and entry points */
    const char *bindings; /* x.clh: what binds those to the skeletons */
    Strings *programs; /* for each op: the pieces of the text that a driver gets */
    const char *header, *source;
} Generated;

Generated emit_module(Arena *arena, const Module *module, Plan **plans);

#endif
