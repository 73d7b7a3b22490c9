/* The language's types, and the values that each can hold. */
#ifndef KSPEC_IR_TYPE_H
#define KSPEC_IR_TYPE_H

#include "support/half.h"
#include "support/wide.h"

typedef enum Scalar {
    SCALAR_ERROR, /* already reported: agrees with everything, so one fault gives one message */
    SCALAR_BOOL,
    SCALAR_U8,
    SCALAR_U16,
    SCALAR_U32,
    SCALAR_U64,
    SCALAR_I8,
    SCALAR_I16,
    SCALAR_I32,
    SCALAR_I64,
    SCALAR_UNTYPED_INTEGER, /* untyped values wait for their surroundings to give them a type */
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_UNTYPED_FLOAT,
    SCALAR_F16, /* these two are formats of arrays, and never the type of a value */
    SCALAR_BF16,
} Scalar;

typedef struct Type {
    Scalar scalar;
    int lanes;
} Type;

/* Both ends are included. */
typedef struct Range {
    Wide low, high;
} Range;

static inline Type scalar_type(Scalar scalar) { return (Type){scalar, 1}; }
static inline Type with_scalar(Type type, Scalar scalar) { return (Type){scalar, type.lanes}; }
static inline bool same_type(Type left, Type right) {
    return left.scalar == right.scalar && left.lanes == right.lanes;
}
static inline bool is_error(Type type) { return type.scalar == SCALAR_ERROR; }
static inline bool is_bool(Type type) { return type.scalar == SCALAR_BOOL; }
static inline bool is_float(Type type) { return type.scalar >= SCALAR_F32; }
static inline bool is_half(Type type) { return type.scalar >= SCALAR_F16; }
static inline Half half_of(Scalar format) { return format == SCALAR_F16 ? HALF_F16 : HALF_BF16; }
static inline bool is_integer(Type type) { return type.scalar >= SCALAR_U8 && !is_float(type); }
static inline bool is_unsigned(Type type) {
    return type.scalar >= SCALAR_U8 && type.scalar <= SCALAR_U64;
}
static inline bool is_untyped(Type type) {
    return type.scalar == SCALAR_UNTYPED_INTEGER || type.scalar == SCALAR_UNTYPED_FLOAT;
}

/* `u8x4` and its kin; the error type for any other word. */
Type type_named(const char *name);
const char *type_name(Arena *arena, Type type);
const char *scalar_name(Scalar scalar);
/* The type's spelling in a C header. */
const char *scalar_c_name(Scalar scalar);
int scalar_size(Scalar scalar);
int type_size(Type type);
Scalar unsigned_scalar(Scalar scalar);

Range scalar_range(Scalar scalar);
bool range_fits(Range range, Scalar scalar);
/* Whether a value may go from one type to the other without a cast. */
bool converts_silently(Scalar from, Scalar to);
/* The smallest of i32, u32, i64 and u64 that holds all of both; the error type if none does. */
Scalar arithmetic_scalar(Range left, Range right);
Scalar promoted_scalar(Scalar scalar);

#endif
