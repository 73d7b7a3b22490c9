/* floor((sample - low) * bins / width), exactly. SELF(method) says how:
 *   0  the width is the bins times a power of two: a shift;
 *   1  the width is below 2^32: a product with bins / width, rounded up in its 64th bit;
 *   2  that product may be one too high, which a comparison in 128 bits finds.
 * With SELF(complete), the range holds every value of the type; without SELF(displaced), it starts
 * at 0. */
typedef struct {
    SELF(Sample) first, last; /* in range */
    u64 low, width, fraction;
    u32 bins, whole, shift;
} SELF(Bins);

INLINE SELF(Bins) SELF(bins)(long4 range, long4 ratio) {
    return (SELF(Bins)){range.x,          range.y, range.z, range.w,
                        (u64)ratio.z + 1, ratio.x, ratio.y, 63 - clz(ratio.w)};
}

INLINE bool SELF(holds)(const SELF(Bins) *bins, SELF(Sample) sample) {
    return SELF(complete) || (sample >= bins->first && sample <= bins->last);
}

INLINE u32 SELF(index)(const SELF(Bins) *bins, SELF(Sample) sample) {
    const u64 offset = (u64)sample - (SELF(displaced) ? bins->low : 0);
#if SELF(method) == 0
    const u32 bin = (u32)offset >> bins->shift;
#elif SELF(method) == 1
    const u64 low = (u32)offset * (u64)(u32)bins->fraction,
              high = (u32)offset * (bins->fraction >> 32);
    const u32 bin = (u32)offset * bins->whole + (u32)((high + (low >> 32)) >> 32);
#else
    u64 bin = mul_hi(offset, bins->fraction);
    const u64 guessed = mul_hi(bin, bins->width), exact = mul_hi(offset, (u64)bins->bins);
    bin -= guessed > exact || (guessed == exact && bin * bins->width > offset * bins->bins);
#endif
    return !SELF(CLOSED) || bin < bins->bins ? bin : bins->bins - 1;
}
