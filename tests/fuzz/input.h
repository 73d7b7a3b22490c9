/* Compiles any bytes as a spec, as the fuzzer and the check of its corpus both do. */
#ifndef KSPEC_TESTS_FUZZ_INPUT_H
#define KSPEC_TESTS_FUZZ_INPUT_H

#include "emit/emit.h"
#include "support/text.h"

/* False if the spec is refused. Aborts if it is refused without a message, or if the runtime could
 * not read its descriptors. `variants` gets the -D options of its kernels, one set a line. */
bool compile_input(Arena *arena, const char *bytes, size_t length, Generated *generated,
                   Text *variants);

#endif
