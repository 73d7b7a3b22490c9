/* A warp is WARP_LANES neighbouring work-items that trade values with no barrier. All of them must
 * make each call. NVIDIA's OpenCL has no sub-groups, but takes its own instructions. Elsewhere each
 * work-item is a warp of its own. */
enum { FROM_LANE, FROM_BELOW, FROM_ACROSS }; /* lane `by`, this lane less it, or this lane xor it */
#if defined(__NV_CL_C_VERSION) && NVIDIA_GENERATION >= 7 && GROUP % 32 == 0
#define WARP_LANES 32
#define SHUFFLE(way, clamp)                                                                        \
    __asm__ volatile("shfl.sync." way ".b32 %0, %0, %1, " clamp ", -1;" : "+r"(word) : "r"(by))
INLINE u32 shuffle_word(u32 word, int way, int by) {
    if (way == FROM_LANE) SHUFFLE("idx", "31");
    if (way == FROM_BELOW) SHUFFLE("up", "0");
    if (way == FROM_ACROSS) SHUFFLE("bfly", "31");
    return word;
}

/* Has the word worked out here. The compiler would rather keep all that it is made from. */
#define PIN(word) __asm__ volatile("" : "+r"(word))

/* A bit for each lane in which the condition holds. */
INLINE u32 lanes_where(bool condition) {
    u32 lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(lanes)
                     : "r"((u32)condition));
    return lanes;
}

/* A bit for each lane that has the same bit, or the same byte. */
INLINE u32 lanes_with_bit(u32 bit) {
    u32 alike;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; "
                     "@!p not.b32 %0, %0; }"
                     : "=r"(alike)
                     : "r"(bit));
    return alike;
}

INLINE u32 lanes_with_byte(u32 byte) {
    u32 lanes = ~0u;
    UNROLL for (int bit = 0; bit < 8; bit += 2) {
        const u32 low = lanes_with_bit(byte & 1 << bit), high = lanes_with_bit(byte & 2 << bit);
        __asm__("lop3.b32 %0, %0, %1, %2, 0x80;"
                : "+r"(lanes)
                : "r"(low), "r"(high)); /* a & b & c */
    }
    return lanes;
}

#define SYNC_WARP() __asm__ volatile("bar.warp.sync -1;" ::: "memory")
#else
#define WARP_LANES 1
#define shuffle_word(word, way, by) (word)
#define PIN(word)
#define lanes_where(condition) (u32)(condition)
#endif
#define LANE_OF(walk) ((walk)->item & (WARP_LANES - 1))
#define WARP_OF(walk) ((int)((u32)(walk)->item / WARP_LANES))
