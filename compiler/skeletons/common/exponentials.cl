/* A CPU driver calls its library once for each point, which keeps the loop over a run from
 * vectorizing. These have no branches, and stay within OpenCL's bounds. */
#if VECTORIZES
/* 2^whole * e^rest, for |rest| up to ln(2) / 2, by Taylor's series. The power comes in two factors,
 * so that it can overflow and underflow. */
INLINE f32 scaled_exp(f32 whole, f32 rest) {
    const f32 high = 1.0f / 24 + rest * (1.0f / 120 + rest * (1.0f / 720 + rest * (1.0f / 5040)));
    const f32 series = 1 + (rest + rest * rest * (0.5f + rest * (1.0f / 6 + rest * high)));
    const u32 power = as_uint(whole + 0x1.8p23f) - 0x4b400000u + 254, first = power >> 1;
    return series * as_float(first << 23) * as_float((power - first) << 23);
}

/* ln(2) in two parts; the first has few enough bits that its multiples are exact. */
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 0x1.7f7d1cp-20f

INLINE f32 inline_exp(f32 a) {
    a = a > 90 ? 90 : a < -105 ? -105 : a;
    const f32 whole = __builtin_rintf(a * M_LOG2E_F);
    return scaled_exp(whole, a - whole * LN2_HIGH - whole * LN2_LOW);
}

INLINE f32 inline_exp2(f32 a) {
    a = a > 130 ? 130 : a < -152 ? -152 : a;
    const f32 whole = __builtin_rintf(a);
    return scaled_exp(whole, (a - whole) * M_LN2_F);
}

/* Splits a into 2^whole * (1 + f), and returns ln(1 + f) = 2 atanh(f / (2 + f)). */
INLINE f32 split_log(f32 a, f32 *whole) {
    const bool tiny = a < FLT_MIN;
    const u32 root_half = 0x3f3504f3u, bits = as_uint(tiny ? a * 0x1p23f : a) - root_half;
    const f32 f = as_float((bits & 0x7fffffu) + root_half) - 1, s = f / (2 + f), z = s * s;
    const f32 tail = z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9))));
    *whole = ((i32)bits >> 23) - (tiny ? 23 : 0);
    return a == 0 ? -INFINITY : a < 0 ? NAN : a < INFINITY ? f - s * (f - tail) : a;
}

INLINE f32 inline_log(f32 a) {
    f32 whole;
    const f32 rest = split_log(a, &whole);
    return whole * LN2_HIGH + (rest + whole * LN2_LOW);
}

INLINE f32 inline_log2(f32 a) {
    f32 whole;
    const f32 rest = split_log(a, &whole);
    return whole + rest * M_LOG2E_F;
}
#else
#define inline_exp exp
#define inline_exp2 exp2
#define inline_log log
#define inline_log2 log2
#endif
