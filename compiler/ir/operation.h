/* The one table of operators and functions: how each is typed, folded and printed. */
#ifndef KSPEC_IR_OPERATION_H
#define KSPEC_IR_OPERATION_H

#include "ir/type.h"

/* Operations that an analysis looks into. The others are all OP_FUNCTION. */
typedef enum Opcode {
    OP_FUNCTION,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_NEGATE,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_COMPLEMENT,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    OP_NOT,
    OP_MIN,
    OP_MAX,
    OP_ABS,
    OP_SIGN,
    OP_POPCOUNT,
    OP_LEADING_ZEROS,
    OP_TRAILING_ZEROS,
    OP_MULTIPLY_HIGH,
    /* Conversions, which no spec can name. */
    OP_TO_F16, /* from f32 to its bits */
    OP_TO_BF16,
    OP_FROM_F16,
    OP_FROM_BF16,
    OP_TO_ODD, /* to an f32 that has ten of its bits or more, and its last set if any were lost */
} Opcode;

typedef enum Typing {
    TYPING_NUMBERS, /* the usual arithmetic type */
    TYPING_INTEGERS,
    TYPING_BITS, /* integers or bools */
    TYPING_SHIFT, /* from the first operand alone */
    TYPING_SHARED, /* keeps a type that the operands share */
    TYPING_FLOATS, /* integers become floats */
    TYPING_ORDER, /* numbers, to bool */
    TYPING_EQUALITY, /* numbers or bools, to bool */
    TYPING_CLASSIFY, /* floats, to bool */
    TYPING_LOGIC,
} Typing;

/* A form computes one lane from `a`, `b` and `c`, in C and OpenCL C alike. In it, $T is the type,
 * $U its unsigned twin, $B its bits, $F the suffix of C's float functions, and $N(f) a function
 * that CPU compilers know under a built-in name. With no form, an operator prints as itself, and
 * a function as a call of its namesake. */
typedef struct Operation {
    const char *name;
    int arity;
    Typing typing;
    Opcode code;
    Scalar gives; /* conversions: the type of the result */
    const char *word; /* operators: a name for helper functions */
    int precedence; /* operators: higher binds tighter */
    const char *integer_form, *float_form;
    const char *reference_form; /* where C lacks what OpenCL C has */
    const char *skeleton; /* that defines inline_<name>, a kernel's form for f32 */
    const char *macro; /* of one that only a rewrite makes: how its call begins */
    double (*fold_one)(double);
    double (*fold_two)(double, double);
    double (*fold_three)(double, double, double);
    float (*fold_single)(float, float, float); /* where going through f64 would round otherwise */
} Operation;

enum { PRECEDENCE_SELECT = 1, PRECEDENCE_UNARY = 12, PRECEDENCE_PRIMARY = 13 };

/* NULL if there is none. An arity of 0 matches any. */
const Operation *operation_named(const char *name, int arity);
const Operation *operation_with(Opcode code);
/* Separated by spaces. */
const char *function_names(Arena *arena);

#endif
