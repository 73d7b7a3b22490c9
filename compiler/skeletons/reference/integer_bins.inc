/* floor(offset * bins / width) by long multiplication, for an offset up to the width. */
KSPEC_INLINE i64 kspec_integer_bin(u64 offset, u64 width, i64 bins) {
    if (offset == width) return bins - 1;
    if (offset < (u64)1 << 32) return (i64)(offset * (u64)bins / width);
    i64 quotient = 0;
    u64 rest = 0;
    for (int bit = 30; bit >= 0; bit--) {
        quotient *= 2;
        for (int part = 0; part <= (bins >> bit & 1); part++) {
            u64 term = part ? offset : rest;
            quotient += rest >= width - term;
            rest = rest >= width - term ? rest - (width - term) : rest + term;
        }
    }
    return quotient;
}
