/* Adds to a u64 with two 32-bit atomics, which every device has. */
#ifdef __ENDIAN_LITTLE__
#define LOW_HALF 0
#else
#define LOW_HALF 1
#endif
#define ADD_WITH_CARRY(space, cell, amount)                                                        \
    do {                                                                                           \
        volatile space u32 *halves = (volatile space u32 *)(cell);                                 \
        const u32 high = (atomic_add(halves + LOW_HALF, (u32)(amount)) + (u64)(amount)) >> 32;     \
        if (high) atomic_add(halves + 1 - LOW_HALF, high);                                         \
    } while (0)
