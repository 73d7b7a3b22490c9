#include "generate/generator.h"

#include <math.h>

/* SplitMix64. */
uint64_t roll(Dice *dice) {
    uint64_t bits = dice->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

Dice dice_for(uint64_t seed, uint64_t purpose) {
    Dice mixed = {roll(&(Dice){seed}) + purpose};
    return (Dice){roll(&mixed)};
}

int between(Dice *dice, int low, int high) {
    return low + (int)(roll(dice) % (uint64_t)(high - low + 1));
}

bool chance(Dice *dice, int percent) { return between(dice, 0, 99) < percent; }

Lane extreme_lane(Dice *dice, Scalar scalar) {
    static const double reals[] = {NAN,    INFINITY, -INFINITY, 0,      -0.0,    0.5,   -0.5,
                                   1e30,   -1e20,    1e-20,     255.5,  0x1p31,  0.1,   -0x1p31,
                                   0x1p32, 0x1p63,   0x1p64,    0x1p24, 65535.5, -128.5};
    if (is_real(scalar))
        return rounded(reals[between(dice, 0, sizeof reals / sizeof *reals - 1)], scalar);
    int width = 8 * bytes_of(scalar);
    uint64_t near = chance(dice, 30)
                        ? 0
                        : (uint64_t)1 << PICK(dice, width - 1, width - 1, 7, 8, 15, 16, 24, 31, 32);
    return wrapped((chance(dice, 25) ? -near : near) + (uint64_t)between(dice, -1, 1), scalar);
}
