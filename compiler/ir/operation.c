#include "ir/operation.h"

#include "support/text.h"

#include <math.h>

static double mix(double from, double to, double share) { return from + (to - from) * share; }
static float mix_f32(float from, float to, float share) { return from + (to - from) * share; }
static double smoothstep(double low, double high, double value) {
    double share = fmin(fmax((value - low) / (high - low), 0), 1);
    return share * share * (3 - 2 * share);
}
static float smoothstep_f32(float low, float high, float value) {
    float share = fminf(fmaxf((value - low) / (high - low), 0), 1);
    return share * share * (3 - 2 * share);
}
static double fract(double value) {
    return value - floor(value) == 1 ? nextafter(1, 0) : value - floor(value);
}
static float fract_f32(float value, float second, float third) {
    (void)second, (void)third;
    return value - floorf(value) == 1 ? nextafterf(1, 0) : value - floorf(value);
}
static double rsqrt(double value) { return 1 / sqrt(value); }
static double sign(double value) {
    return isnan(value) ? 0 : value == 0 ? value : copysign(1, value);
}
static double is_nan(double value) { return isnan(value) != 0; }
static double is_infinite(double value) { return isinf(value) != 0; }
static double is_finite(double value) { return isfinite(value) != 0; }

#define OPERATOR(symbol, count, rule, opcode, helper, level)                                       \
    .name = (symbol), .arity = (count), .typing = TYPING_##rule, .code = OP_##opcode,              \
    .word = (helper), .precedence = (level)
#define FUNCTION(spelling, count, rule)                                                            \
    .name = (spelling), .arity = (count), .typing = TYPING_##rule
#define UNARY(function) FUNCTION(#function, 1, FLOATS), .fold_one = (function)
#define BINARY(function) FUNCTION(#function, 2, FLOATS), .fold_two = (function)
#define CONVERSION(spelling, opcode, result)                                                       \
    .name = (spelling), .arity = 1, .code = OP_##opcode, .gives = SCALAR_##result
#define EXPONENTIAL .skeleton = "common/exponentials"
#define ELEMENTARY .skeleton = "common/elementary"

/* clang-format off */
static const Operation operations[] = {
    {OPERATOR("||", 2, LOGIC, OR, "either", 2)},
    {OPERATOR("&&", 2, LOGIC, AND, "both", 3)},
    {OPERATOR("|", 2, BITS, BIT_OR, "or", 4)},
    {OPERATOR("^", 2, BITS, BIT_XOR, "xor", 5)},
    {OPERATOR("&", 2, BITS, BIT_AND, "and", 6)},
    {OPERATOR("==", 2, EQUALITY, EQUAL, "equal", 7)},
    {OPERATOR("!=", 2, EQUALITY, UNEQUAL, "unequal", 7)},
    {OPERATOR("<", 2, ORDER, LESS, "less", 8)},
    {OPERATOR("<=", 2, ORDER, AT_MOST, "at_most", 8)},
    {OPERATOR(">", 2, ORDER, GREATER, "greater", 8)},
    {OPERATOR(">=", 2, ORDER, AT_LEAST, "at_least", 8)},
    {OPERATOR("<<", 2, SHIFT, SHIFT_LEFT, "shift_left", 9),
     .integer_form = "($T)(($U)a << (b & ($B - 1)))"},
    {OPERATOR(">>", 2, SHIFT, SHIFT_RIGHT, "shift_right", 9),
     .integer_form = "a >> (b & ($B - 1))"},
    {OPERATOR("+", 2, NUMBERS, ADD, "add", 10), .integer_form = "($T)(($U)a + ($U)b)"},
    {OPERATOR("-", 2, NUMBERS, SUBTRACT, "subtract", 10), .integer_form = "($T)(($U)a - ($U)b)"},
    {OPERATOR("*", 2, NUMBERS, MULTIPLY, "multiply", 11), .integer_form = "($T)(($U)a * ($U)b)"},
    {OPERATOR("/", 2, NUMBERS, DIVIDE, "divide", 11),
     .integer_form = "b == 0 ? 0 : b < 0 && b == ($T)-1 ? ($T)(0 - ($U)a) : a / b"},
    {OPERATOR("%", 2, INTEGERS, REMAINDER, "remainder", 11),
     .integer_form = "b == 0 || (b < 0 && b == ($T)-1) ? 0 : a % b"},
    {OPERATOR("-", 1, NUMBERS, NEGATE, "negate", 12), .integer_form = "($T)(0 - ($U)a)"},
    {OPERATOR("~", 1, INTEGERS, COMPLEMENT, "complement", 12)},
    {OPERATOR("!", 1, LOGIC, NOT, "not", 12)},

    {FUNCTION("min", 2, SHARED), .code = OP_MIN, .fold_two = fmin,
     .integer_form = "a < b ? a : b", .float_form = "$N(fmin)(a, b)"},
    {FUNCTION("max", 2, SHARED), .code = OP_MAX, .fold_two = fmax,
     .integer_form = "a > b ? a : b", .float_form = "$N(fmax)(a, b)"},
    {FUNCTION("abs", 1, NUMBERS), .code = OP_ABS, .fold_one = fabs,
     .integer_form = "($T)MAGNITUDE($U, a)", .float_form = "$N(fabs)(a)"},
    {FUNCTION("sign", 1, NUMBERS), .code = OP_SIGN, .fold_one = sign,
     .integer_form = "($T)((a > 0) - (a < 0))",
     .float_form = "a > 0 ? 1 : a < 0 ? -1 : a == 0 ? a : 0"},
    {FUNCTION("popcount", 1, INTEGERS), .code = OP_POPCOUNT, .integer_form = "popcount(a)",
     .reference_form = "$T count = 0;\n"
                       "for ($U rest = ($U)a; rest; rest &= rest - 1) count++;\n"
                       "return count;"},
    {FUNCTION("clz", 1, INTEGERS), .code = OP_LEADING_ZEROS, .integer_form = "clz(a)",
     .reference_form = "$T count = $B;\n"
                       "for ($U rest = ($U)a; rest; rest >>= 1) count--;\n"
                       "return count;"},
    {FUNCTION("ctz", 1, INTEGERS), .code = OP_TRAILING_ZEROS,
     .integer_form = "popcount(~($U)a & (($U)a - 1))",
     .reference_form = "$T count = 0;\n"
                       "while (count < $B && !(($U)a >> count & 1)) count++;\n"
                       "return count;"},
    {FUNCTION("mul_hi", 2, INTEGERS), .code = OP_MULTIPLY_HIGH, .integer_form = "mul_hi(a, b)",
     .reference_form = "const $U half = $B / 2, mask = (($U)1 << half) - 1, x = ($U)a, y = ($U)b;\n"
                       "$U middle = (x >> half) * (y & mask) + ((x & mask) * (y & mask) >> half);\n"
                       "$U other = (x & mask) * (y >> half) + (middle & mask);\n"
                       "$U high = (x >> half) * (y >> half) + (middle >> half) + (other >> half);\n"
                       "return ($T)(high - (a < 0 ? y : 0) - (b < 0 ? x : 0));"},
    {FUNCTION("mix", 3, FLOATS), .fold_three = mix, .fold_single = mix_f32,
     .float_form = "a + (b - a) * c"},
    {FUNCTION("fma", 3, FLOATS), .fold_three = fma, .fold_single = fmaf,
     .float_form = "$N(fma)(a, b, c)"},
    {FUNCTION("smoothstep", 3, FLOATS), .fold_three = smoothstep, .fold_single = smoothstep_f32,
     .float_form = "const $T share = (c - a) / (b - a), t = BOUNDED(share, ($T)0, ($T)1);\n"
                   "return t * t * (3 - 2 * t);"},
    {UNARY(fract), .fold_single = fract_f32,
     .float_form = "const $T rest = a - $N(floor)(a);\n"
                   "return rest == 1 ? 1 - ($T)($B == 32 ? 0x1p-24f : 0x1p-53f) : rest;"},
    {BINARY(copysign), .float_form = "$N(copysign)(a, b)"},
    {FUNCTION("isnan", 1, CLASSIFY), .fold_one = is_nan, .float_form = "a != a"},
    {FUNCTION("isinf", 1, CLASSIFY), .fold_one = is_infinite,
     .float_form = "$N(fabs)(a) == INFINITY"},
    {FUNCTION("isfinite", 1, CLASSIFY), .fold_one = is_finite,
     .float_form = "$N(fabs)(a) < INFINITY"},
    {UNARY(floor), .float_form = "$N(floor)(a)"},
    {UNARY(ceil), .float_form = "$N(ceil)(a)"},
    {UNARY(trunc), .float_form = "$N(trunc)(a)"},
    {UNARY(rint), .float_form = "$N(rint)(a)"},
    {UNARY(sqrt), .float_form = "$N(sqrt)(a)"},
    {UNARY(rsqrt), .reference_form = "1 / sqrt$F(a)"},
    {UNARY(round)}, {BINARY(fmod)}, {UNARY(lgamma)},
    {UNARY(cbrt), ELEMENTARY}, {UNARY(sinh), ELEMENTARY}, {UNARY(cosh), ELEMENTARY},
    {UNARY(exp), EXPONENTIAL}, {UNARY(exp2), EXPONENTIAL},
    {UNARY(log), EXPONENTIAL}, {UNARY(log2), EXPONENTIAL},
    {UNARY(expm1), ELEMENTARY}, {UNARY(log10), ELEMENTARY}, {UNARY(log1p), ELEMENTARY},
    {UNARY(sin), ELEMENTARY}, {UNARY(cos), ELEMENTARY}, {UNARY(tan), ELEMENTARY},
    {UNARY(asin), ELEMENTARY}, {UNARY(acos), ELEMENTARY}, {UNARY(atan), ELEMENTARY},
    {UNARY(tanh), ELEMENTARY}, {UNARY(erf), ELEMENTARY}, {UNARY(erfc), ELEMENTARY},
    {BINARY(pow), ELEMENTARY}, {BINARY(atan2), ELEMENTARY}, {BINARY(hypot), ELEMENTARY},
    {CONVERSION("to_f16", TO_F16, U16), .skeleton = "common/halves",
     .reference_form = "union { f32 real; u32 bits; } given = {a};\n"
                       "const u32 sign = given.bits >> 16 & 0x8000, size = given.bits & 0x7fffffff;\n"
                       "if (size >= 0x477ff000) return sign | (size > 0x7f800000 ? 0x7e00 : 0x7c00);\n"
                       "if (size < 0x38800000) return sign | (u32)rintf(fabsf(a) * 0x1p24f);\n"
                       "return sign | (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;"},
    {CONVERSION("from_f16", FROM_F16, F32), .skeleton = "common/halves",
     .reference_form = "const int exponent = a >> 10 & 31, fraction = a & 1023;\n"
                       "const f32 size = exponent == 31 ? (fraction ? NAN : INFINITY) : exponent "
                       "? ldexpf(1024 + fraction, exponent - 25) : ldexpf(fraction, -24);\n"
                       "return a >> 15 ? -size : size;"},
    {CONVERSION("to_bf16", TO_BF16, U16),
     .float_form = "union { f32 real; u32 bits; } given = {a};\n"
                   "const u32 rounded = given.bits + 0x7fff + (given.bits >> 16 & 1);\n"
                   "return a != a ? 0x7fc0 : rounded >> 16;"},
    {CONVERSION("from_bf16", FROM_BF16, F32),
     .integer_form = "union { u32 bits; f32 real; } wide = {(u32)a << 16};\nreturn wide.real;"},
    {CONVERSION("to_odd", TO_ODD, F32),
     .float_form = "union { f32 real; u32 bits; } cut = {(f32)a};\n"
                   "if (cut.real < a || cut.real > a) "
                   "cut.bits = (cut.bits - ((cut.real > a) == (a > 0))) | 1;\n"
                   "return cut.real;",
     .integer_form = "const u64 size = MAGNITUDE($U, a);\n"
                     "const int shift = size >> 52 ? 40 : size >> 38 ? 28 : size >> 24 ? 14 : 0;\n"
                     "const u32 kept = (u32)(size >> shift) | (size >> shift << shift != size);\n"
                     "return (a < 0 ? -(f32)kept : (f32)kept) * (f32)((u64)1 << shift);"},
};
/* clang-format on */

const Operation *operation_named(const char *name, int arity) {
    for (int i = 0; i < COUNT_OF(operations); i++)
        if (!operations[i].gives && equal(operations[i].name, name) &&
            (!arity || operations[i].arity == arity))
            return &operations[i];
    return NULL;
}

const Operation *operation_with(Opcode code) {
    const Operation *operation = operations;
    while (operation->code != code) operation++;
    return operation;
}

const char *function_names(Arena *arena) {
    Strings names = {0};
    for (int i = 0; i < COUNT_OF(operations); i++)
        if (!operations[i].precedence && !operations[i].gives)
            APPEND(arena, names, operations[i].name);
    return join(arena, names, " ");
}
