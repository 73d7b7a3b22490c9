/* The word that starts at or has byte `k` after `base`, whose address is a multiple of `bytes`,
 * shifted down to that byte. It comes from the widest load that this allows. */
INLINE u32 staged_word(local const void *base, int k, int bytes) {
    if (bytes % 16 == 0) {
        const uint4 four = ((local const FourWords *)base)[k / 16];
        return (k & 8 ? (k & 4 ? four.w : four.z) : (k & 4 ? four.y : four.x)) >> 8 * (k % 4);
    }
    if (bytes % 8 == 0) {
        const uint2 two = ((local const TwoWords *)base)[k / 8];
        return (k & 4 ? two.y : two.x) >> 8 * (k % 4);
    }
    return ((local const Word *)base)[k / 4] >> 8 * (k % 4);
}
