/* An op's `_ref`, compiled by the system's C compiler and loaded into this process. */
#ifndef KSPEC_WORKBENCH_REFERENCE_H
#define KSPEC_WORKBENCH_REFERENCE_H

#include "workbench/spec.h"

typedef struct Reference {
    void *library;
    kspec_reference *function;
} Reference;

bool load_reference(Workbench *workbench, const Compiled *compiled, Reference *reference);
void unload_reference(Reference *reference);

#endif
