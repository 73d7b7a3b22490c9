/* Made-up contents for arrays. */
#ifndef KSPEC_WORKBENCH_DATA_H
#define KSPEC_WORKBENCH_DATA_H

#include "workbench/trial/host_array.h"

typedef enum DataKind {
    /* Integers are any bits, small numbers, or few values in long stretches. Floats are multiples
     * of 1/4, so their sums are exact in any order. */
    DATA_ORDINARY,
    DATA_NOISE, /* floats from 0 to 1; any 8 or 16 bits; wider integers from 0 to 255 */
    DATA_SPECIAL, /* ordinary, but strewn with the ends of a type, zeros, infinities and NaN */
    DATA_EXTREME, /* any bits, except for denormal floats */
    DATA_SMALL, /* from 0 to 15, for ops whose data may decide how long a loop runs */
    DATA_KINDS
} DataKind;

uint64_t random_bits(uint64_t *state);
void fill_array(HostArray *array, DataKind kind, uint64_t *random);

#endif
