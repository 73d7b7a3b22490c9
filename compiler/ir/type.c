#include "ir/type.h"

#include "support/text.h"

#include <string.h>

static const struct {
    const char *name, *c_name;
    int size;
} scalars[] = {
    [SCALAR_ERROR] = {"?", "int", 1},
    [SCALAR_BOOL] = {"bool", "bool", 1},
    [SCALAR_U8] = {"u8", "uint8_t", 1},
    [SCALAR_U16] = {"u16", "uint16_t", 2},
    [SCALAR_U32] = {"u32", "uint32_t", 4},
    [SCALAR_U64] = {"u64", "uint64_t", 8},
    [SCALAR_I8] = {"i8", "int8_t", 1},
    [SCALAR_I16] = {"i16", "int16_t", 2},
    [SCALAR_I32] = {"i32", "int32_t", 4},
    [SCALAR_I64] = {"i64", "int64_t", 8},
    [SCALAR_UNTYPED_INTEGER] = {"integer", "int64_t", 8},
    [SCALAR_F32] = {"f32", "float", 4},
    [SCALAR_F64] = {"f64", "double", 8},
    [SCALAR_UNTYPED_FLOAT] = {"float", "double", 8},
    [SCALAR_F16] = {"f16", "uint16_t", 2},
    [SCALAR_BF16] = {"bf16", "uint16_t", 2},
};

Type type_named(const char *name) {
    for (Scalar scalar = SCALAR_BOOL; scalar <= SCALAR_BF16; scalar++) {
        Type type = scalar_type(scalar);
        if (is_untyped(type) || !starts_with(name, scalars[scalar].name)) continue;
        const char *lanes = name + strlen(scalars[scalar].name);
        if (!*lanes) return type;
        if (!is_bool(type) && is_one_of(lanes, "x2 x3 x4")) return (Type){scalar, lanes[1] - '0'};
    }
    return scalar_type(SCALAR_ERROR);
}

const char *type_name(Arena *arena, Type type) {
    const char *name = scalar_name(type.scalar);
    return type.lanes > 1 ? format(arena, "%sx%d", name, type.lanes) : name;
}

const char *scalar_name(Scalar scalar) { return scalars[scalar].name; }

const char *scalar_c_name(Scalar scalar) { return scalars[scalar].c_name; }

int scalar_size(Scalar scalar) { return scalars[scalar].size; }

int type_size(Type type) { return scalar_size(type.scalar) * type.lanes; }

Scalar unsigned_scalar(Scalar scalar) {
    Scalar found = SCALAR_U8;
    while (scalar_size(found) < scalar_size(scalar)) found++;
    return found;
}

Range scalar_range(Scalar scalar) {
    if (scalar == SCALAR_BOOL) return (Range){wide(0), wide(1)};
    int bits = scalar == SCALAR_UNTYPED_INTEGER ? WIDE_BITS : 8 * scalar_size(scalar);
    Wide low =
        is_unsigned(scalar_type(scalar)) ? wide(0) : wide_negate(wide_power_of_two(bits - 1));
    return (Range){low, wide_add(low, wide_subtract(wide_power_of_two(bits), wide(1)))};
}

bool range_fits(Range range, Scalar scalar) {
    Range room = scalar_range(scalar);
    return wide_compare(range.low, room.low) >= 0 && wide_compare(range.high, room.high) <= 0;
}

bool converts_silently(Scalar from, Scalar to) {
    Type source = scalar_type(from), target = scalar_type(to);
    if (from == to) return true;
    if (is_float(target)) return is_integer(source) || from == SCALAR_F32 || is_untyped(source);
    return is_integer(source) && is_integer(target) && range_fits(scalar_range(from), to);
}

Scalar arithmetic_scalar(Range left, Range right) {
    static const Scalar candidates[] = {SCALAR_I32, SCALAR_U32, SCALAR_I64, SCALAR_U64};
    for (int i = 0; i < COUNT_OF(candidates); i++)
        if (range_fits(left, candidates[i]) && range_fits(right, candidates[i]))
            return candidates[i];
    return SCALAR_ERROR;
}

Scalar promoted_scalar(Scalar scalar) {
    return is_integer(scalar_type(scalar)) && scalar_size(scalar) < 4 ? SCALAR_I32 : scalar;
}
