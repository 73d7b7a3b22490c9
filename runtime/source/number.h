/* The values of formulas, and their checked arithmetic. An overflow is a value too, which spreads
 * through whatever uses it, so a branch that is not taken cannot refuse a launch. */
#ifndef KSPEC_RUNTIME_NUMBER_H
#define KSPEC_RUNTIME_NUMBER_H

#include <stdint.h>

typedef enum NumberKind {
    NUMBER_INTEGER,
    NUMBER_HUGE /* 2^63 and up */,
    NUMBER_REAL,
    NUMBER_OVERFLOW
} NumberKind;

typedef struct Number {
    NumberKind kind;
    union {
        int64_t integer;
        double real;
    };
} Number;

/* In groups by the kind of operand, which `kspec_number_apply` tells apart by their order. */
typedef enum Operator {
    DO_SELECT,
    DO_OR,
    DO_AND,
    DO_NOT,
    DO_EQUAL,
    DO_UNEQUAL,
    DO_LESS,
    DO_AT_MOST,
    DO_GREATER,
    DO_AT_LEAST,
    DO_MIN,
    DO_MAX,
    DO_BEFORE,
    DO_DISTANCE,
    DO_FRACTION,
    DO_F32,
    DO_F64,
    DO_INT,
    DO_SQRT,
    DO_FLOOR,
    DO_CEIL,
    DO_IS_NAN,
    DO_IS_INFINITE,
    DO_IS_FINITE,
    DO_LDEXP,
    DO_ADD,
    DO_SUBTRACT,
    DO_MULTIPLY,
    DO_DIVIDE,
    DO_NEGATE,
    DO_ABS,
    DO_REMAINDER,
    DO_MASK,
    DO_SHIFT_LEFT,
    DO_SHIFT_RIGHT,
    DO_COVER,
    DO_POWER,
    DO_LOWEST,
} Operator;

static inline Number kspec_integer(int64_t value) {
    return (Number){NUMBER_INTEGER, {.integer = value}};
}
static inline Number kspec_real(double value) { return (Number){NUMBER_REAL, {.real = value}}; }
static inline Number kspec_unsigned(uint64_t value) {
    return (Number){value > INT64_MAX ? NUMBER_HUGE : NUMBER_INTEGER, {.integer = (int64_t)value}};
}

double kspec_number_real(Number number);
/* Operands that the operator lacks repeat the first. */
Number kspec_number_apply(Operator operation, Number left, Number right, Number third);

#endif
