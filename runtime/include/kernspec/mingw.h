/* Replaces the functions that MinGW's math library gets wrong, for the C reference and for the
 * constants that kspecc works out. Its sin, cos and tan know only the x87's 66 bits of pi, so those
 * of Windows' C library stand in. Its fma rounds more than once. */
#ifndef KERNSPEC_MINGW_H
#define KERNSPEC_MINGW_H

#if defined(__MINGW32__) && defined(__x86_64__) && !defined(__cplusplus)
#include <math.h>

#define KSPEC_IMPORT(name)                                                                         \
    extern double (*kspec_imported_##name)(double) __asm__("__imp_" #name);                        \
    static inline double kspec_mingw_##name(double angle) { return kspec_imported_##name(angle); } \
    static inline float kspec_mingw_##name##f(float angle) {                                       \
        return (float)kspec_imported_##name((double)angle);                                        \
    }
KSPEC_IMPORT(sin)
KSPEC_IMPORT(cos)
KSPEC_IMPORT(tan)

__extension__ typedef __float128 kspec_quad;

/* The product is exact. A sum that is not gets an odd last bit, so that it rounds once more, to a
 * shorter type, just as the exact one would. */
static inline kspec_quad kspec_fused(kspec_quad left, kspec_quad right, kspec_quad addend) {
    const kspec_quad product = left * right, sum = product + addend, part = sum - product;
    const kspec_quad lost = (product - (sum - part)) + (addend - part);
    __extension__ union {
        kspec_quad value;
        __int128 bits;
    } result = {sum};
    if ((lost < 0 || lost > 0) && !(result.bits & 1))
        result.bits += (lost > 0) == (sum > 0) ? 1 : -1;
    return result.value;
}
static inline double kspec_mingw_fma(double left, double right, double addend) {
    return (double)kspec_fused(left, right, addend);
}
static inline float kspec_mingw_fmaf(float left, float right, float addend) {
    return (float)kspec_fused(left, right, addend);
}

#define sin kspec_mingw_sin
#define cos kspec_mingw_cos
#define tan kspec_mingw_tan
#define fma kspec_mingw_fma
#define sinf kspec_mingw_sinf
#define cosf kspec_mingw_cosf
#define tanf kspec_mingw_tanf
#define fmaf kspec_mingw_fmaf
#define erfcf(value) ((float)erfc((double)(value))) /* its own can be off by 17 units */
#endif

#endif
