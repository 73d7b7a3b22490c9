/* A costly value that depends on one byte, and otherwise only on the launch, has 256 cases. They
 * can be worked out beforehand and looked up. */
#ifndef KSPEC_TRANSFORM_TABULATE_H
#define KSPEC_TRANSFORM_TABULATE_H

#include "ir/ir.h"

#define BYTE_LABEL "byte"

typedef struct Tabulation {
    Expressions entries; /* of each table, in terms of a variable with that label */
    Block body; /* which reads them as buffers, numbered from `first_buffer`, at a u8 */
} Tabulation;

Tabulation tabulate(Arena *arena, const Pass *pass, int first_buffer);

#endif
