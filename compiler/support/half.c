#include "support/half.h"

#include <math.h>

enum { SIGN = 0x8000 };

static int infinity_of(Half half) { return (SIGN - 1) >> half << half; }
/* Of the smallest normal number. */
static int least_exponent(Half half) { return 2 - (1 << (14 - half)); }

uint16_t half_bits(Half half, long double value) {
    int sign = signbit(value) ? SIGN : 0, least = least_exponent(half),
        infinity = infinity_of(half);
    if (!isfinite(value)) return (uint16_t)(sign | infinity | (isnan(value) ? 1 << (half - 1) : 0));
    int exponent = fabsl(value) < ldexpl(1, least) ? least : ilogbl(value);
    long double units = ldexpl(fabsl(value), (int)half - exponent), rest = units - floorl(units);
    long bits = ((long)(exponent - least) << half) + (long)units;
    bits += rest > 0.5L || (rest == 0.5L && bits % 2);
    return (uint16_t)(sign | (bits < infinity ? bits : infinity));
}

float half_value(Half half, uint16_t bits) {
    int size = bits & (SIGN - 1), infinity = infinity_of(half),
        steps = size >> half ? (size >> half) - 1 : 0;
    float magnitude = size > infinity    ? NAN
                      : size == infinity ? INFINITY
                                         : ldexpf((float)(size - (steps << half)),
                                                  least_exponent(half) + steps - (int)half);
    return bits & SIGN ? -magnitude : magnitude;
}
