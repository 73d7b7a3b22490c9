#include "model/number.h"

#include <math.h>
#include <string.h>

static double reciprocal_root(double a) { return 1 / sqrt(a); }
static double sign(double a) { return a > 0 ? 1 : a < 0 ? -1 : isnan(a) ? 0 : a; }

#define UNARY(name)                                                                                \
    { #name, 1, 0, name, NULL }
#define BINARY(name)                                                                               \
    { #name, 2, 0, NULL, name }
#define PLAIN(text, operands, precedence)                                                          \
    { text, operands, precedence, NULL, NULL }

const Spelling *spelling(Operation operation) {
    /* clang-format off */
    static const Spelling spellings[HYPOT + 1] = {
        PLAIN("*", 2, 10), PLAIN("/", 2, 10), PLAIN("%", 2, 10), PLAIN("+", 2, 9), PLAIN("-", 2, 9),
        PLAIN("<<", 2, 8), PLAIN(">>", 2, 8), PLAIN("&", 2, 5), PLAIN("^", 2, 4), PLAIN("|", 2, 3),
        PLAIN("<", 2, 7), PLAIN("<=", 2, 7), PLAIN(">", 2, 7), PLAIN(">=", 2, 7), PLAIN("==", 2, 6),
        PLAIN("!=", 2, 6), PLAIN("&&", 2, 2), PLAIN("||", 2, 1), PLAIN("-", 1, UNARY_PRECEDENCE),
        PLAIN("~", 1, UNARY_PRECEDENCE), PLAIN("!", 1, UNARY_PRECEDENCE), PLAIN("min", 2, 0),
        PLAIN("max", 2, 0), PLAIN("clamp", 3, 0), PLAIN("mul_hi", 2, 0), PLAIN("dot", 2, 0),
        {"abs", 1, 0, fabs, NULL}, UNARY(sign), PLAIN("popcount", 1, 0), PLAIN("clz", 1, 0),
        PLAIN("ctz", 1, 0), PLAIN("any", 1, 0), PLAIN("all", 1, 0), PLAIN("isnan", 1, 0), PLAIN("isinf", 1, 0),
        PLAIN("isfinite", 1, 0), PLAIN("f16", 1, 0), PLAIN("bf16", 1, 0),
        UNARY(floor), UNARY(ceil), UNARY(trunc), UNARY(rint), UNARY(round),
        PLAIN("fract", 1, 0), UNARY(sqrt), BINARY(fmod), BINARY(copysign),
        PLAIN("smoothstep", 3, 0), PLAIN("mix", 3, 0), PLAIN("fma", 3, 0),
        {"rsqrt", 1, 0, reciprocal_root, NULL}, UNARY(exp), UNARY(exp2), UNARY(expm1), UNARY(log),
        UNARY(log2), UNARY(log10), UNARY(log1p), UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin),
        UNARY(acos), UNARY(atan), UNARY(tanh), UNARY(erf), UNARY(erfc), UNARY(cbrt), UNARY(sinh),
        UNARY(cosh), BINARY(pow), BINARY(atan2),
        BINARY(hypot)};
    /* clang-format on */
    return &spellings[operation];
}

Exact greatest_of(Scalar integer) {
    return ((Exact)1 << (8 * bytes_of(integer) - is_signed(integer))) - 1;
}

Exact least_of(Scalar integer) { return is_signed(integer) ? -greatest_of(integer) - 1 : 0; }

Lane wrapped(uint64_t bits, Scalar integer) {
    int spare = 64 - 8 * bytes_of(integer);
    bits <<= spare;
    return (Lane){is_signed(integer) ? (uint64_t)((int64_t)bits >> spare) : bits >> spare};
}

Lane rounded(double real, Scalar to) { return (Lane){.real = to == F32 ? (float)real : real}; }

Lane from_exact(Exact value, Scalar to) {
    if (to == F32)
        return (Lane){.real = value < 0 ? (float)(int64_t)value : (float)(uint64_t)value};
    if (to == F64) return (Lane){.real = (double)value};
    Exact least = least_of(to), greatest = greatest_of(to);
    return (Lane){(uint64_t)(value < least ? least : value > greatest ? greatest : value)};
}

Lane converted(Lane lane, Scalar from, Scalar to) {
    if (from == to) return lane;
    if (!is_real(from)) return from_exact(exact(lane, from), to);
    if (is_real(to)) return rounded(lane.real, to);
    return from_exact(isnan(lane.real) ? 0 : (Exact)fmax(fmin(lane.real, 1e25), -1e25), to);
}

uint64_t packed(Lane lane, Scalar scalar) {
    if (scalar != F32) return lane.bits & UINT64_MAX >> (64 - 8 * bytes_of(scalar));
    float real = (float)lane.real;
    uint32_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

Lane unpacked(uint64_t bits, Scalar scalar) {
    if (scalar != F32) return wrapped(bits, scalar == F64 ? U64 : scalar);
    uint32_t low = (uint32_t)bits;
    float real = 0;
    memcpy(&real, &low, sizeof real);
    return (Lane){.real = real};
}

static bool compare(Operation operation, bool less, bool equal, bool greater) {
    switch (operation) {
    case LESS: return less;
    case AT_MOST: return less || equal;
    case GREATER: return greater;
    case AT_LEAST: return greater || equal;
    case EQUAL: return equal;
    default: return !equal;
    }
}

/* Of the bits without their sign. Those of infinity give the power of two that rounds to it. */
static double half_size(int bits, Half half) {
    int bias = (1 << (14 - half)) - 1, exponent = bits >> half, fraction = bits % (1 << half);
    return ldexp(exponent ? fraction + (1 << half) : fraction,
                 (exponent ? exponent : 1) - bias - (int)half);
}

/* By a search among the sizes, which rise with their bits. */
uint16_t packed_half(double real, Half half) {
    int low = 0, infinity = 0x7fff >> half << half;
    if (isnan(real)) return 0x7fff;
    for (int step = 0x4000; step; step /= 2)
        if (low + step < infinity && half_size(low + step, half) <= fabs(real)) low += step;
    double middle = (half_size(low, half) + half_size(low + 1, half)) / 2;
    return (uint16_t)((signbit(real) ? 0x8000 : 0) + low +
                      (fabs(real) == middle ? low % 2 : fabs(real) > middle));
}

double unpacked_half(uint16_t bits, Half half) {
    int size = bits & 0x7fff, infinity = 0x7fff >> half << half;
    double real = size > infinity ? NAN : size == infinity ? INFINITY : half_size(size, half);
    return bits >> 15 ? -real : real;
}

static double smoothed(Scalar scalar, double low, double high, double value) {
    double share =
        rounded(rounded(value - low, scalar).real / rounded(high - low, scalar).real, scalar).real;
    share = share > 1 ? 1 : share > 0 ? share : 0;
    return rounded(share * share, scalar).real * rounded(3 - 2 * share, scalar).real;
}

/* An f64 result, rounded once more, is the right f32 one for all of these but fma. */
static double calculate_real(Operation operation, Scalar scalar, double a, double b, double c) {
    switch (operation) {
    case MULTIPLY: return a * b;
    case DIVIDE: return a / b;
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case NEGATE: return -a;
    case MIN: return isnan(a) || b < a ? b : a;
    case MAX: return isnan(a) || b > a ? b : a;
    case TO_F16: return unpacked_half(packed_half(a, HALF_F16), HALF_F16);
    case TO_BF16: return unpacked_half(packed_half(a, HALF_BF16), HALF_BF16);
    case FRACT:
        return rounded(a - floor(a), scalar).real == 1 ? 1 - (scalar == F32 ? 0x1p-24 : 0x1p-53)
                                                       : a - floor(a);
    case SMOOTHSTEP: return smoothed(scalar, a, b, c);
    case MIX: return a + rounded(rounded(b - a, scalar).real * c, scalar).real;
    case FMA: return scalar == F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    default:
        return spelling(operation)->unary ? spelling(operation)->unary(a)
                                          : spelling(operation)->binary(a, b);
    }
}

static uint64_t calculate_integer(Operation operation, Scalar scalar, Lane a, Lane b) {
    __extension__ typedef unsigned __int128 Product;
    Exact left = exact(a, scalar), right = exact(b, scalar);
    int width = 8 * bytes_of(scalar);
    switch (operation) {
    case MULTIPLY: return a.bits * b.bits;
    case DIVIDE: return right ? (uint64_t)(left / right) : 0;
    case REMAINDER: return right ? (uint64_t)(left % right) : 0;
    case ADD: return a.bits + b.bits;
    case SUBTRACT: return a.bits - b.bits;
    case SHIFT_LEFT: return a.bits << b.bits % width;
    case SHIFT_RIGHT: return (uint64_t)(left >> b.bits % width);
    case BIT_AND: return a.bits & b.bits;
    case BIT_XOR: return a.bits ^ b.bits;
    case BIT_OR: return a.bits | b.bits;
    case NEGATE: return -a.bits;
    case COMPLEMENT: return ~a.bits;
    case MIN: return left < right ? a.bits : b.bits;
    case MAX: return left > right ? a.bits : b.bits;
    case MUL_HI: return (uint64_t)((Product)left * (Product)right >> width);
    case ABS: return left < 0 ? -a.bits : a.bits;
    case SIGN: return (uint64_t)((left > 0) - (left < 0));
    case CTZ: return (uint64_t)(a.bits ? __builtin_ctzll(a.bits) : width);
    case POPCOUNT: return (uint64_t)__builtin_popcountll(packed(a, scalar));
    default: return (uint64_t)(a.bits ? __builtin_clzll(packed(a, scalar)) - (64 - width) : width);
    }
}

Lane calculate(Operation operation, Scalar scalar, Lane a, Lane b, Lane c) {
    if (operation == NOT) return (Lane){!a.bits};
    if (scalar == BOOL)
        return calculate(operation == AND  ? BIT_AND
                         : operation == OR ? BIT_OR
                                           : operation,
                         U8, a, b, c);
    if (!is_real(scalar)) {
        Exact difference = exact(a, scalar) - exact(b, scalar);
        if (!is_comparison(operation))
            return wrapped(calculate_integer(operation, scalar, a, b), scalar);
        return (Lane){compare(operation, 0 > difference, difference == 0, difference > 0)};
    }
    if (is_comparison(operation))
        return (Lane){compare(operation, b.real > a.real, a.real == b.real, a.real > b.real)};
    if (operation == ISNAN) return (Lane){isnan(a.real) != 0};
    if (operation == ISINF) return (Lane){isinf(a.real) != 0};
    if (operation == ISFINITE) return (Lane){isfinite(a.real) != 0};
    return rounded(calculate_real(operation, scalar, a.real, b.real, c.real), scalar);
}
