/* Compiles any bytes as a spec, as the fuzzer and the check of its corpus both do. */
#ifndef KSPEC_TESTS_FUZZ_INPUT_H
#define KSPEC_TESTS_FUZZ_INPUT_H

#include "compile/compile.h"
#include "support/text.h"

/* NULL if the spec is refused. Aborts if it is refused without a message, or accepted with a node
 * that has no type. */
const Module *check_input(Arena *arena, const char *bytes, size_t length);
/* Aborts if the runtime could not read a descriptor. `variants` gets clang's options for the
 * kernels, one set a line. */
Generated emit_input(const Module *module, Text *variants);

#endif
