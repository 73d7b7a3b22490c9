/* How a spec's names meet those of C and C++. */
#ifndef KSPEC_IR_C_NAMES_H
#define KSPEC_IR_C_NAMES_H

#include "ir/ir.h"

/* A keyword, or a name that a standard or system header may define. */
bool is_taken_in_c(const char *name);
bool is_in_c_library(Arena *arena, const char *name);
bool can_name_module(Arena *arena, const char *name);
const char *constant_macro(Arena *arena, const Module *module, const char *name);

#endif
