/* Arithmetic on small counts. */
#ifndef KSPEC_SUPPORT_COUNTS_H
#define KSPEC_SUPPORT_COUNTS_H

#include <stdint.h>

static inline int lowest_bit(int64_t value) { return (int)(value & -value); }

static inline int at_most(int64_t value, int64_t limit) {
    return (int)(value < limit ? value : limit);
}

/* The largest power of two up to `value`, and at least 1. */
static inline int power_up_to(int64_t value) {
    int power = 1;
    while (power <= value / 2 && power < 1 << 20) power *= 2;
    return power;
}

#endif
