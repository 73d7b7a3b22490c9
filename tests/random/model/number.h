/* The language's types and arithmetic, written from its manual. Nothing in model/ or generate/
 * shares code with the compiler, so that a fault there cannot hide itself. */
#ifndef KSPEC_RANDOM_NUMBER_H
#define KSPEC_RANDOM_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

__extension__ typedef __int128 Exact;

typedef enum Scalar { U8, U16, U32, U64, I8, I16, I32, I64, F32, F64, BOOL } Scalar;

typedef struct Type {
    Scalar scalar;
    int lanes;
} Type;

/* An array of f32 may be stored in 16 bits, of which so many are its fraction. */
typedef enum Half { WHOLE, HALF_BF16 = 7, HALF_F16 = 10 } Half;

/* An integer is extended to 64 bits by its sign, and an f32 is widened. */
typedef union Lane {
    uint64_t bits;
    double real;
} Lane;

typedef struct Value {
    Lane lanes[4];
} Value;

/* clang-format off */
typedef enum Operation {
    MULTIPLY, DIVIDE, REMAINDER, ADD, SUBTRACT, SHIFT_LEFT, SHIFT_RIGHT, BIT_AND, BIT_XOR, BIT_OR,
    LESS, AT_MOST, GREATER, AT_LEAST, EQUAL, UNEQUAL, AND, OR, NEGATE, COMPLEMENT, NOT,
    MIN, MAX, CLAMP, MUL_HI, DOT, ABS, SIGN, POPCOUNT, CLZ, CTZ, ANY, ALL,
    /* From here on, operands are floats. */
    ISNAN, ISINF, ISFINITE, TO_F16, TO_BF16, FLOOR, CEIL, TRUNC, RINT, ROUND, FRACT, SQRT, FMOD,
    COPYSIGN, SMOOTHSTEP, MIX, FMA,
    /* From here on, devices may differ in the last bits. */
    RSQRT, EXP, EXP2, EXPM1, LOG, LOG2, LOG10, LOG1P, SIN, COS, TAN, ASIN, ACOS, ATAN, TANH, ERF,
    ERFC, CBRT, SINH, COSH, POW, ATAN2, HYPOT
} Operation;
/* clang-format on */

enum { UNARY_PRECEDENCE = 11 };

typedef struct Spelling {
    const char *text;
    int operands, precedence; /* a function has no precedence */
    double (*unary)(double);
    double (*binary)(double, double);
} Spelling;

const Spelling *spelling(Operation operation);

static inline bool is_real(Scalar scalar) { return scalar == F32 || scalar == F64; }
static inline bool is_signed(Scalar scalar) { return scalar >= I8 && scalar <= I64; }
static inline bool is_comparison(Operation operation) {
    return operation >= LESS && operation <= UNEQUAL;
}
static inline bool same_type(Type a, Type b) { return a.scalar == b.scalar && a.lanes == b.lanes; }
static inline int bytes_of(Scalar scalar) {
    return is_real(scalar) ? 4 << (scalar - F32) : 1 << scalar % 4;
}
static inline Exact exact(Lane lane, Scalar scalar) {
    return is_signed(scalar) ? (Exact)(int64_t)lane.bits : (Exact)lane.bits;
}

Exact least_of(Scalar integer);
Exact greatest_of(Scalar integer);
Lane wrapped(uint64_t bits, Scalar integer);
Lane rounded(double real, Scalar to);
Lane from_exact(Exact value, Scalar to);
Lane converted(Lane lane, Scalar from, Scalar to);

/* A lane's bits in memory, and back. */
uint64_t packed(Lane lane, Scalar scalar);
Lane unpacked(uint64_t bits, Scalar scalar);

uint16_t packed_half(double real, Half half);
double unpacked_half(uint16_t bits, Half half);
/* One lane of an operation whose operands have the given type. */
Lane calculate(Operation operation, Scalar scalar, Lane a, Lane b, Lane c);

#endif
