/* Functions of f32 without calls or branches, so that a CPU's loop over a run vectorizes. Working
 * in f64 keeps each within one unit in the last place. */
#if VECTORIZES && defined(cl_khr_fp64)
/* 2^power - less, by Taylor's series. */
INLINE f64 wide_exp2(f64 power, f64 less) {
    power = power > 200 ? 200 : power < -200 ? -200 : power;
    const f64 whole = __builtin_rint(power), r = (power - whole) * M_LN2;
    const f64 scale = as_double(as_ulong(whole + (0x1p52 + 1023)) << 52);
    const f64 high = 1.0 / 120 + r * (1.0 / 720 + r * (1.0 / 5040 + r * (1.0 / 40320)));
    return scale * (r + r * r * (0.5 + r * (1.0 / 6 + r * (1.0 / 24 + r * high)))) + (scale - less);
}

/* atanh(s) for z = s * s, and atan(s) for z = -s * s, with |s| up to tan(pi / 8). */
INLINE f64 odd_series(f64 s, f64 z) {
    const f64 high = 1.0 / 11 + z * (1.0 / 13 + z * (1.0 / 15 + z * (1.0 / 17)));
    return s + s * z * (1.0 / 3 + z * (1.0 / 5 + z * (1.0 / 7 + z * (1.0 / 9 + z * high))));
}

INLINE f64 wide_log2(f64 a) {
    const u64 root_half = 0x3fe6a09e667f3bcdUL, bits = as_ulong(a) - root_half;
    const f64 rest = as_double((bits & 0xfffffffffffffUL) + root_half), s = (rest - 1) / (rest + 1);
    const f64 result = ((i32)(bits >> 32) >> 20) + odd_series(s, s * s) * (2 * M_LOG2E);
    return a == 0 ? -INFINITY : a < 0 ? NAN : a < INFINITY ? result : a;
}

/* The sine of `turns` turns plus `a` radians. 1 / (2 pi) comes in pieces whose products with an f32
 * are exact, so whole turns drop out without error, however large `a` is. */
INLINE f64 wide_sin(f64 turns, f32 a) {
    const f64 pieces[] = {0x1.45f306cp-3,  0x1.c9c8828p-31,  0x1.29fc27p-58,
                          0x1.5f47d4cp-84, 0x1.3770368p-112, 0x1.6295993c43904p-138};
    f64 halves = 0;
    UNROLL for (int k = 0; k < 6; k++) {
        turns += a * pieces[k] - __builtin_rint(a * pieces[k]);
        const f64 passed = __builtin_rint(2 * turns);
        turns -= passed / 2;
        halves += passed;
    }
    const f64 r = turns * (halves / 2 == __builtin_rint(halves / 2) ? 2 * M_PI : -2 * M_PI),
              z = r * r;
    const f64 high = 1.0 / 362880 - z * (1.0 / 39916800 - z * (1.0 / 6227020800));
    return r - r * z * (1.0 / 6 - z * (1.0 / 120 - z * (1.0 / 5040 - z * high)));
}

INLINE f64 wide_atan2(f64 y, f64 x) {
    const f64 up = __builtin_fabs(y), across = __builtin_fabs(x);
    const f64 low = up > across ? across : up, high = up > across ? up : across;
    const f64 ratio = low == high ? low != 0 : low / high;
    const bool is_far = ratio > M_SQRT2 - 1;
    const f64 s = is_far ? (ratio - 1) / (ratio + 1) : ratio;
    f64 angle = (is_far ? M_PI_4 : 0) + odd_series(s, -s * s);
    angle = up > across ? M_PI_2 - angle : angle;
    return __builtin_copysign(as_long(x) < 0 ? M_PI - angle : angle, y);
}

/* Of |a|. The polynomial is a least-squares fit of erfc(x) exp(x^2) / t, for x up to 10.5. */
INLINE f64 wide_erfc(f64 a) {
    const f64 fit[] = {-0.02962390678, 0.22226473302, -0.71054721708, 1.2248914639,
                       -1.1744640756,  0.60639846343, -0.272066237,   0.15831659351,
                       0.16219815837,  0.24856198654, 0.28197135901,  0.28209867881};
    const f64 t = 2 / (2 + __builtin_fabs(a));
    f64 sum = fit[0];
    UNROLL for (int k = 1; k < 12; k++) sum = sum * t + fit[k];
    return sum * t * wide_exp2(a * a * -M_LOG2E, 0);
}

INLINE f32 inline_pow(f32 a, f32 b) {
    const f32 base = __builtin_fabsf(a);
    const bool is_whole = b == __builtin_rintf(b),
               is_odd = is_whole & (b / 2 != __builtin_rintf(b / 2));
    const f32 size = (base == 1) | (b == 0) ? 1 : wide_exp2(b * wide_log2(base), 0);
    const bool has_no_root = (a < 0) & (base < INFINITY) & !is_whole;
    return has_no_root ? NAN : is_odd ? __builtin_copysignf(size, a) : size;
}

INLINE f32 inline_hypot(f32 a, f32 b) {
    const bool is_endless = (__builtin_fabsf(a) == INFINITY) | (__builtin_fabsf(b) == INFINITY);
    return is_endless ? INFINITY : __builtin_sqrt((f64)a * a + (f64)b * b);
}

INLINE f32 inline_tanh(f32 a) {
    const f64 grown = wide_exp2(a * (2 * M_LOG2E), 1);
    return __builtin_copysignf(grown / (grown + 2), a);
}

INLINE f32 inline_sinh(f32 a) {
    const f64 grown = wide_exp2(__builtin_fabsf(a) * M_LOG2E, 1);
    return __builtin_copysignf((grown + grown / (grown + 1)) / 2, a);
}

INLINE f32 inline_cosh(f32 a) {
    const f64 grown = wide_exp2(a * M_LOG2E, 0);
    return (grown + 1 / grown) / 2;
}

INLINE f32 inline_cbrt(f32 a) {
    return __builtin_copysignf(wide_exp2(wide_log2(__builtin_fabsf(a)) * (1.0 / 3), 0), a);
}

INLINE f32 inline_erf(f32 a) {
    const f64 z = (f64)a * a, series = 1 - z * (1.0 / 3 - z * (1.0 / 10 - z * (1.0 / 42)));
    return __builtin_copysignf(z < 1.0 / 64 ? a * M_2_SQRTPI * series : 1 - wide_erfc(a), a);
}

INLINE f32 inline_erfc(f32 a) {
    const f64 tail = wide_erfc(a);
    return a < 0 ? 2 - tail : tail;
}

INLINE f32 inline_expm1(f32 a) { return __builtin_copysignf(wide_exp2(a * M_LOG2E, 1), a); }
INLINE f32 inline_log10(f32 a) { return wide_log2(a) * (M_LN2 / M_LN10); }
INLINE f32 inline_log1p(f32 a) { return a * a < 0x1p-52f ? a : wide_log2(1.0 + a) * M_LN2; }
INLINE f32 inline_sin(f32 a) { return a == 0 ? a : wide_sin(0, a); }
INLINE f32 inline_cos(f32 a) { return wide_sin(0.25, a); }
INLINE f32 inline_tan(f32 a) { return a == 0 ? a : wide_sin(0, a) / wide_sin(0.25, a); }
INLINE f32 inline_asin(f32 a) { return wide_atan2(a, __builtin_sqrt(1 - (f64)a * a)); }
INLINE f32 inline_acos(f32 a) { return wide_atan2(__builtin_sqrt(1 - (f64)a * a), a); }
INLINE f32 inline_atan(f32 a) { return wide_atan2(a, 1); }
INLINE f32 inline_atan2(f32 a, f32 b) { return wide_atan2(a, b); }
#else
#define inline_pow pow
#define inline_hypot hypot
#define inline_tanh tanh
#define inline_sinh sinh
#define inline_cosh cosh
#define inline_cbrt cbrt
#define inline_erf erf
#define inline_erfc erfc
#define inline_expm1 expm1
#define inline_log10 log10
#define inline_log1p log1p
#define inline_sin sin
#define inline_cos cos
#define inline_tan tan
#define inline_asin asin
#define inline_acos acos
#define inline_atan atan
#define inline_atan2 atan2
#endif
