/* Signed 128-bit integers in portable C: exact literals, and ranges that span both i64 and u64. */
#ifndef KSPEC_SUPPORT_WIDE_H
#define KSPEC_SUPPORT_WIDE_H

#include "support/arena.h"

#include <stdint.h>

/* Two's complement. Callers keep magnitudes below 2^WIDE_BITS, so sums cannot overflow. */
typedef struct Wide {
    uint64_t high, low;
} Wide;

enum { WIDE_BITS = 125 };

Wide wide(int64_t value);
Wide wide_unsigned(uint64_t value);
/* Cuts toward zero; `value` is within the range of Wide. */
Wide wide_from_double(double value);
double wide_to_double(Wide value);
float wide_to_float(Wide value);
/* Saturates. */
int64_t wide_to_i64(Wide value);
const char *wide_text(Arena *arena, Wide value);

int wide_sign(Wide value);
int wide_compare(Wide left, Wide right);
/* Bits in the magnitude. */
int wide_bits(Wide value);

Wide wide_add(Wide left, Wide right);
Wide wide_subtract(Wide left, Wide right);
Wide wide_negate(Wide value);
Wide wide_abs(Wide value);
Wide wide_min(Wide left, Wide right);
Wide wide_max(Wide left, Wide right);
/* Modulo 2^128; exact when `wide_product_fits`. */
Wide wide_multiply(Wide left, Wide right);
bool wide_product_fits(Wide left, Wide right);
/* As in C, and 0 for a zero divisor. */
Wide wide_divide(Wide left, Wide right);
Wide wide_remainder(Wide left, Wide right);
Wide wide_power_of_two(int exponent);
Wide wide_shift_right(Wide value, int count);

#endif
