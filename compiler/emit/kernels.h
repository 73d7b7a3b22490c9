#ifndef KSPEC_EMIT_KERNELS_H
#define KSPEC_EMIT_KERNELS_H

#include "emit/emit.h"

/* Fills in the OpenCL C of the ops that have plans of kernels. */
void emit_kernels(Arena *arena, const Module *module, Generated *generated);

#endif
