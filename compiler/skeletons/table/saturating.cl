/* A u32 count stops at its maximum. Whoever takes it past that sets it back, and so does each one
 * who adds later. Without SELF(may_fill) there are too few samples, and nobody waits for the sum.
 */
INLINE void SELF(ADD)(global u32 *count, SELF(Amount) amount) {
    const u32 before = atomic_add(count, (u32)amount);
    if (amount > UINT_MAX - before && SELF(may_fill)) atomic_xchg(count, UINT_MAX);
}
