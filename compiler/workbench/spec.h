/* From a spec's text to descriptors in memory, like those of generated code. */
#ifndef KSPEC_WORKBENCH_SPEC_H
#define KSPEC_WORKBENCH_SPEC_H

#include "compile/compile.h"
#include "workbench/workbench.h"

/* It lives as long as the arena, because a context knows an op by its descriptor's address. */
typedef struct Compiled {
    const Op *op;
    const Plan *plan;
    Generated generated; /* for a module of this op alone, whose stem is "spec" */
    kspec_op descriptor; /* it has no reference */
    kspec_trace *checks, *steps; /* from the latest launch; the steps follow the checks */
} Compiled;

bool load_spec(Workbench *workbench);
/* Whether the command line names this op, or the generic op that it is an instance of. */
bool is_named_op(const Workbench *workbench, const Op *op);
/* The op that the command line names, or the spec's only one. NULL on failure. */
const Op *choose_op(Workbench *workbench);
/* The planner marks an op's tree, so each can be compiled once. */
Compiled *compile_op(Arena *arena, const Module *module, const Op *op);
/* Compiles the named op from another text for the spec's file. NULL on failure. */
Compiled *compile_text(Workbench *workbench, const char *text, const char *op_name);

/* As the spec declares it, on one line. */
const char *signature_text(Arena *arena, const Op *op);

#endif
