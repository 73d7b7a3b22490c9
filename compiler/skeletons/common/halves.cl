/* Between f32 and the bits of f16, with no extension. */
#if NVIDIA_GENERATION
INLINE u16 inline_to_f16(f32 a) {
    u16 bits;
    __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(a));
    return bits;
}

INLINE f32 inline_from_f16(u16 bits) {
    f32 real;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(real) : "h"(bits));
    return real;
}
#elif VECTORIZES && (defined(__F16C__) || defined(__aarch64__))
INLINE u16 inline_to_f16(f32 a) {
    HalfWord bits;
    __builtin_store_halff(a, (half *)&bits);
    return bits;
}

INLINE f32 inline_from_f16(u16 bits) {
    const HalfWord kept = bits;
    return __builtin_load_halff((const half *)&kept);
}
#else
/* Adding a half rounds a small size to f16's least step, and leaves that in the low bits. */
INLINE u16 inline_to_f16(f32 a) {
    const u32 size = as_uint(a) & 0x7fffffff, small = as_uint(as_float(size) + 0.5f) - 0x3f000000,
              normal = (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13,
              endless = size > 0x7f800000 ? 0x7e00 : 0x7c00;
    return as_uint(a) >> 16 & 0x8000 | (size < 0x38800000   ? small
                                        : size < 0x477ff000 ? normal
                                                            : endless);
}

INLINE f32 inline_from_f16(u16 bits) {
    const u32 size = bits & 0x7fff, small = as_uint((f32)(i32)size * 0x1p-24f),
              large = (size << 13) + (size < 0x7c00 ? 0x38000000 : 0x70000000);
    return as_float((u32)(bits & 0x8000) << 16 | (size < 0x400 ? small : large));
}
#endif
