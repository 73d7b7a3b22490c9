/* SWAR, "SIMD within a register": a stencil of bytes visits a pair of points at once, one in the
 * left half of a GPU's block and the same one in the right half. */
#ifndef KSPEC_TRANSFORM_SWAR_H
#define KSPEC_TRANSFORM_SWAR_H

#include "ir/ir.h"

typedef enum Packing {
    PACKING_ALIKE, /* the buffer gives both points the same value */
    PACKING_PAIRS, /* it can give a pair */
    PACKING_NONE
} Packing;

/* The pass on pairs, or NULL if it does something that they cannot. All its streams must give
 * pairs; `packings` says what each buffer does. */
Pass *pack_pairs(Arena *arena, const Pass *pass, const Packing *packings);

#endif
