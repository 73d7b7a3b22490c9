/* The two floats of 16 bits: IEEE's f16, and bf16, which has f32's exponents. */
#ifndef KSPEC_SUPPORT_HALF_H
#define KSPEC_SUPPORT_HALF_H

#include <stdint.h>

/* By the bits of its fraction. */
typedef enum Half { HALF_F16 = 10, HALF_BF16 = 7 } Half;

/* Rounds to nearest, ties to even, and overflows to infinity. */
uint16_t half_bits(Half half, long double value);
float half_value(Half half, uint16_t bits);

#endif
