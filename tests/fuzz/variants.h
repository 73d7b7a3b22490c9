/* Reads a descriptor as the runtime would, with no device. The runtime's inner names clash with
 * the compiler's, so this is a file of its own. */
#ifndef KSPEC_TESTS_FUZZ_VARIANTS_H
#define KSPEC_TESTS_FUZZ_VARIANTS_H

#include "kernspec/descriptor.h"
#include "support/text.h"

/* Adds the options with which clang compiles each kernel that the op runs on a CPU or on a GPU, one
 * set a line; or none, if the op refuses every launch that is tried. Aborts if the descriptor is
 * malformed. */
void list_variants(Text *lines, const kspec_op *op);

#endif
