/* From a checked module to the text of its files. */
#ifndef KSPEC_COMPILE_COMPILE_H
#define KSPEC_COMPILE_COMPILE_H

#include "emit/emit.h"

#define DUMP_STAGES "check transform analyse schedule structure launch"

typedef struct Inspection {
    bool verifies; /* the tree, after each rewrite */
    const char *stage; /* one of DUMP_STAGES, or NULL */
    Text dump; /* gets what that stage made */
} Inspection;

/* `inspection` may be NULL. */
Generated compile_module(Arena *arena, const Module *module, Inspection *inspection);

#endif
