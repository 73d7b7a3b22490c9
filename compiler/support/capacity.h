/* Every limit on what a spec may hold. docs/promises.md lists them for users. */
#ifndef KSPEC_SUPPORT_CAPACITY_H
#define KSPEC_SUPPORT_CAPACITY_H

#include <kernspec/format.h>

enum {
    MAX_RANK = 4,
    MAX_LANES = 4,
    MAX_SOURCE_BYTES = 1 << 20, /* a spec and its imports together */
    MAX_IMPORTS = 100,
    MAX_INCLUDE_DEPTH = 64, /* in an extern op's file */
    MAX_NAME_LENGTH = 200,
    MAX_EXPRESSION_DEPTH = 200,
    MAX_CONVERTED_DEPTH = 240, /* C and OpenCL compilers stop at 256 nested brackets */
    MAX_BLOCK_DEPTH = 100,
    MAX_REFERENCE_DEPTH = 64, /* calls within calls, and constants defined by constants */
    MAX_EXPANDED_NODES = 1 << 18, /* drivers inline every call */
    MAX_FORMULA_DEPTH = 2000, /* through the lets that the launcher works out on demand */
    /* A whole spec, counting every generic instance. */
    MAX_SPEC_NODES = 1 << 20,
    NODES_PER_SKELETON = 128, /* what a pass or a `bin` counts as, for the code that it brings in */
    NODES_PER_CALL = 16, /* of an op, besides the callee's own */
    BYTES_PER_NODE = 32, /* of an extern op's file */
    SCANNED_BYTES_PER_NODE = 1024, /* on the way to a line's number */
    NODES_PER_PROOF_STEP = 2,
    MAX_PRIVATE_BYTES = 4096,
    MAX_CONSTANT_BYTES = 1 << 16, /* the least constant memory that OpenCL promises */
    MAX_PARAMETERS = KSPEC_MOST_PARAMETERS, /* with temps */
    MAX_STREAMS = 128, /* distinct own-point elements in one pass */
    MAX_INSTANCES = 64,
    MAX_ERRORS = 20,
    LONGEST_LITERAL = 4000, /* in generated C, within what C99 and MSVC promise */
    SIZE_BITS = KSPEC_SIZE_BITS, /* launchers refuse more, so index arithmetic cannot wrap */
    SMALL_SIZE_BITS = 28, /* up to here, kernels index in 32 bits */
    MAX_BINS = 1 << 28,
};

#endif
