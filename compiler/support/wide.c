#include "support/wide.h"

#include <math.h>

Wide wide(int64_t value) { return (Wide){value < 0 ? UINT64_MAX : 0, (uint64_t)value}; }

Wide wide_unsigned(uint64_t value) { return (Wide){0, value}; }

Wide wide_from_double(double value) {
    double high = floor(ldexp(fabs(value), -64));
    Wide magnitude = {(uint64_t)high, (uint64_t)(fabs(value) - ldexp(high, 64))};
    return value < 0 ? wide_negate(magnitude) : magnitude;
}

/* The top 63 bits of the magnitude, with a sticky last bit so that they round as the whole does. */
static int64_t leading_bits(Wide value, int *dropped) {
    *dropped = wide_bits(value) > 63 ? wide_bits(value) - 63 : 0;
    bool inexact = wide_sign(wide_remainder(value, wide_power_of_two(*dropped))) != 0;
    return wide_sign(value) * (int64_t)(wide_shift_right(wide_abs(value), *dropped).low | inexact);
}

double wide_to_double(Wide value) {
    int dropped = 0;
    double leading = (double)leading_bits(value, &dropped);
    return ldexp(leading, dropped);
}

float wide_to_float(Wide value) {
    int dropped = 0;
    float leading = (float)leading_bits(value, &dropped);
    return ldexpf(leading, dropped);
}

int64_t wide_to_i64(Wide value) {
    return (int64_t)wide_max(wide(INT64_MIN), wide_min(value, wide(INT64_MAX))).low;
}

const char *wide_text(Arena *arena, Wide value) {
    char digits[48];
    char *first = digits + sizeof digits;
    Wide rest = wide_abs(value);
    do {
        *--first = (char)('0' + wide_remainder(rest, wide(10)).low);
        rest = wide_divide(rest, wide(10));
    } while (wide_sign(rest));
    if (wide_sign(value) < 0) *--first = '-';
    return arena_string(arena, first, (size_t)(digits + sizeof digits - first));
}

int wide_sign(Wide value) { return value.high >> 63 ? -1 : value.high || value.low; }

int wide_compare(Wide left, Wide right) { return wide_sign(wide_subtract(left, right)); }

int wide_bits(Wide value) {
    value = wide_abs(value);
    int bits = value.high ? 64 : 0;
    uint64_t rest = value.high ? value.high : value.low;
    for (; rest >> 8; rest >>= 8) bits += 8;
    for (; rest; rest >>= 1) bits++;
    return bits;
}

Wide wide_add(Wide left, Wide right) {
    uint64_t low = left.low + right.low;
    return (Wide){left.high + right.high + (low < left.low), low};
}

Wide wide_subtract(Wide left, Wide right) { return wide_add(left, wide_negate(right)); }

Wide wide_negate(Wide value) { return wide_add((Wide){~value.high, ~value.low}, wide(1)); }

Wide wide_abs(Wide value) { return wide_sign(value) < 0 ? wide_negate(value) : value; }

Wide wide_min(Wide left, Wide right) { return wide_compare(left, right) <= 0 ? left : right; }

Wide wide_max(Wide left, Wide right) { return wide_compare(left, right) >= 0 ? left : right; }

Wide wide_multiply(Wide left, Wide right) {
    uint64_t left_top = left.low >> 32, left_bottom = left.low & UINT32_MAX;
    uint64_t right_top = right.low >> 32, right_bottom = right.low & UINT32_MAX;
    uint64_t middle = left_top * right_bottom + (left_bottom * right_bottom >> 32);
    uint64_t other = left_bottom * right_top + (middle & UINT32_MAX);
    uint64_t high = left_top * right_top + (middle >> 32) + (other >> 32);
    return (Wide){high + left.high * right.low + left.low * right.high, left.low * right.low};
}

bool wide_product_fits(Wide left, Wide right) {
    return wide_bits(left) + wide_bits(right) <= WIDE_BITS;
}

Wide wide_divide(Wide left, Wide right) {
    Wide rest = wide_abs(left), divisor = wide_abs(right), quotient = wide(0);
    if (!wide_sign(right)) return quotient;
    if (!rest.high && !divisor.high) {
        quotient.low = rest.low / divisor.low;
    } else {
        for (int bit = wide_bits(rest) - wide_bits(divisor); bit >= 0; bit--) {
            Wide step = wide_power_of_two(bit);
            Wide less = wide_subtract(rest, wide_multiply(divisor, step));
            if (wide_sign(less) < 0) continue;
            rest = less;
            quotient = wide_add(quotient, step);
        }
    }
    return wide_sign(left) == wide_sign(right) ? quotient : wide_negate(quotient);
}

Wide wide_remainder(Wide left, Wide right) {
    if (!wide_sign(right)) return right;
    return wide_subtract(left, wide_multiply(wide_divide(left, right), right));
}

Wide wide_power_of_two(int exponent) {
    uint64_t bit = (uint64_t)1 << (exponent & 63);
    return exponent < 64 ? (Wide){0, bit} : (Wide){bit, 0};
}

Wide wide_shift_right(Wide value, int count) {
    for (int i = 0; i < count && i < 128; i++)
        value =
            (Wide){value.high >> 1 | (value.high >> 63 << 63), value.low >> 1 | value.high << 63};
    return value;
}
