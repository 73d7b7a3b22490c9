/* A GPU moves a block as 32-bit words, in the widest pieces that its alignment allows. Every count
 * and alignment is a constant by the time these functions are inlined. */
#define WORDS(bytes) (CPU ? 1 : ((bytes) + 3) / 4)
#define ALIGNED(bytes, lane) max(min((int)((bytes) & -(bytes)), ALIGNMENT), min((int)(lane), 4))
#ifdef __ENDIAN_LITTLE__
#define BYTE_SHIFT(offset, size) (8 * (offset))
#define FUNNEL(first, second, skipped) (u32)(upsample(second, first) >> 8 * (skipped))
#else
#define BYTE_SHIFT(offset, size) (8 * (4 - (size) - (offset)))
#define FUNNEL(first, second, skipped) (u32)(upsample(first, second) << 8 * (skipped) >> 32)
#endif

/* How far past a word's start row `row` of a block begins; -1 if only its address tells. `skew` has
 * that of row 0 in its low two bits, and the pitch's above them. */
#define SKEW(skew, row) ((skew) < 0 ? -1 : ((skew) + (skew) / 4 * (row)) & 3)
#define SKIPPED(address, skew) ((skew) < 0 ? (int)((size_t)(address)&3) : (skew))

INLINE u64 load_field(const u32 *words, int index, int size) {
    if (size == 8) return as_ulong((uint2)(words[2 * index], words[2 * index + 1]));
    return words[index * size / 4] >> BYTE_SHIFT(index * size % 4, size) &
           0xffffffffu >> (32 - 8 * size);
}

/* Each hexadecimal digit of `picks` names a byte: 0 to 3 in `a`, 4 to 7 in `b`. NVIDIA's compiler
 * would shift and mask, where one instruction does it all. */
INLINE u32 pick_bytes(u32 a, u32 b, u32 picks) {
    u32 picked = 0;
#ifdef __NV_CL_C_VERSION
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(a), "r"(b), "r"(picks));
#else
    UNROLL for (int k = 0; k < 4; k++) {
        const u32 pick = picks >> 4 * k;
        picked |= ((pick & 4 ? b : a) >> 8 * (pick & 3) & 255) << 8 * k;
    }
#endif
    return picked;
}

/* Byte `place`, from the least significant. */
INLINE u32 byte_of(u32 word, u32 place) {
#ifdef __NV_CL_C_VERSION
    const u32 byte = pick_bytes(word, 0, 0x4440 + place);
    __builtin_assume(byte < 256);
    return byte;
#else
    return word >> 8 * place & 255;
#endif
}

#define load_byte(words, index) byte_of((words)[(index) / 4], BYTE_SHIFT((index) % 4, 1) / 8)

/* Fields are stored in order. */
INLINE void store_field(u32 *words, int index, int size, u64 bits) {
    int word = index * size / 4, offset = index * size % 4;
    if (size == 8) words[word + 1] = as_uint2(bits).y;
    u32 field = size == 8 ? as_uint2(bits).x : (u32)bits << BYTE_SHIFT(offset, size);
    words[word] = offset ? words[word] | field : field;
}

/* At an odd address, the bytes before the first whole word and after the last make one word between
 * them, so no byte outside the block is touched. */
INLINE void load_skewed(u32 *words, global const u8 *from, int count, int skipped) {
    u32 ends = 0;
    UNROLL for (int i = 0; i < 4; i++) {
        ends |= (u32)from[i - skipped + (i < skipped ? 4 * count : 0)] << BYTE_SHIFT(i, 1);
    }
    u32 word = ends;
    UNROLL for (int i = 1; i <= count; i++) {
        const u32 next = i < count ? *(global const Word *)(from - skipped + 4 * i) : ends;
        words[i - 1] = FUNNEL(word, next, skipped);
        word = next;
    }
}

INLINE void store_skewed(global u8 *to, const u32 *words, int count, int skipped) {
    global u8 *first = to - skipped, *last = first + 4 * count;
    UNROLL for (int i = 1; i < count; i++) {
        ((global Word *)first)[i] = FUNNEL(words[i - 1], words[i], 4 - skipped);
    }
    const u32 ends = FUNNEL(words[count - 1], words[0], 4 - skipped);
    if (skipped == 0) {
        *(global Word *)first = ends;
    } else {
        const ushort2 halves = as_ushort2(ends);
        const uchar4 bytes = as_uchar4(ends);
        if (skipped == 1) last[0] = bytes.x, first[1] = bytes.y;
        else *(global HalfWord *)last = halves.x;
        if (skipped == 3) last[2] = bytes.z, first[3] = bytes.w;
        else *(global HalfWord *)(first + 2) = halves.y;
    }
}

INLINE void load_words(u32 *words, global const u8 *from, int count, int alignment, int skew) {
    if (alignment >= 16) {
        UNROLL for (int i = 0; i < count; i += 4) {
            const uint4 piece = *(global const FourWords *)(from + 4 * i);
            words[i] = piece.x, words[i + 1] = piece.y;
            words[i + 2] = piece.z, words[i + 3] = piece.w;
        }
    } else if (alignment == 8) {
        UNROLL for (int i = 0; i < count; i += 2) {
            const uint2 piece = *(global const TwoWords *)(from + 4 * i);
            words[i] = piece.x, words[i + 1] = piece.y;
        }
    } else if (alignment < 4 && skew != 0) {
        load_skewed(words, from, count, SKIPPED(from, skew));
    } else {
        UNROLL for (int i = 0; i < count; i++) words[i] = ((global const Word *)from)[i];
    }
}

INLINE void store_words(global u8 *to, const u32 *words, int count, int alignment, int skew) {
    if (alignment >= 16) {
        UNROLL for (int i = 0; i < count; i += 4) {
            *(global FourWords *)(to + 4 * i) =
                (uint4)(words[i], words[i + 1], words[i + 2], words[i + 3]);
        }
    } else if (alignment == 8) {
        UNROLL for (int i = 0; i < count; i += 2) {
            *(global TwoWords *)(to + 4 * i) = (uint2)(words[i], words[i + 1]);
        }
    } else if (alignment < 4 && skew != 0) {
        store_skewed(to, words, count, SKIPPED(to, skew));
    } else {
        UNROLL for (int i = 0; i < count; i++) { ((global Word *)to)[i] = words[i]; }
    }
}
