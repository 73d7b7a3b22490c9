/* With SWAR, a GPU visits two points at once: one in the left half of its block, and the same one
 * in the right half. Their integers share a word, as `left + 65536 * right`. NVIDIA's GPUs compare
 * the halves of words only from generation 9 on. */
#if !defined(__ENDIAN_LITTLE__) || (defined(__NV_CL_C_VERSION) && NVIDIA_GENERATION < 9)
#undef SWAR
#endif

#if SWAR && defined(__NV_CL_C_VERSION)
#define PAIR_EXTREME(which, a, b)                                                                  \
    ({                                                                                             \
        u32 halves;                                                                                \
        __asm__(#which ".u16x2 %0, %1, %2;" : "=r"(halves) : "r"(a), "r"(b));                      \
        halves;                                                                                    \
    })
#else
/* A function, since Clang turns `as_ushort2` of a constant into what SPIR-V cannot express. */
INLINE ushort2 halves_of(u32 pair) { return as_ushort2(pair); }
#define PAIR_EXTREME(which, a, b) as_uint(which(halves_of(a), halves_of(b)))
#endif

/* Byte `index`, and the same byte `apart` words later. Neighbours share the first step. */
INLINE u32 load_pair(const u32 *words, int index, int apart) {
    const u32 four =
        pick_bytes(words[index / 4], words[index / 4 + apart], index & 2 ? 0x7632 : 0x5410);
    return pick_bytes(four, 0, index & 1 ? 0x4341 : 0x4240);
}

/* Bytes are stored in order, and stay paired until they fill both words. */
INLINE void store_pair(u32 *words, int index, int apart, u32 pair) {
    u32 *left = words + index / 4, *right = left + apart, *filling = index & 2 ? right : left;
    *filling = index & 1 ? *filling + pair * 256 : pair;
    if (index % 4 < 3) return;
    const u32 first = *left, second = *right;
    *left = pick_bytes(first, second, 0x5410), *right = pick_bytes(first, second, 0x7632);
}
