/* Checks that a tree is well formed, to catch a rewrite that breaks one. */
#ifndef KSPEC_IR_VERIFY_H
#define KSPEC_IR_VERIFY_H

#include "ir/ir.h"

/* What is wrong, or NULL. The pass may use so many buffers. */
const char *verify_pass(Arena *arena, const Pass *pass, int buffers);

#endif
