/* The command line's spec, and its ops. */
#ifndef KSPEC_WORKBENCH_SPEC_H
#define KSPEC_WORKBENCH_SPEC_H

#include "workbench/compiled.h"
#include "workbench/workbench.h"

bool load_spec(Workbench *workbench);
/* Whether the command line names this op, or the generic op that it is an instance of. */
bool is_named_op(const Workbench *workbench, const Op *op);
/* The op that the command line names, or the spec's only one. NULL on failure. */
const Op *choose_op(Workbench *workbench);
/* Compiles the named op from another text for the spec's file. NULL on failure. */
Compiled *compile_text(Workbench *workbench, const char *text, const char *op_name);

/* As the spec declares it, on one line. */
const char *signature_text(Arena *arena, const Op *op);

#endif
