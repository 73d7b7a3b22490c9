#include "workbench/trial/host_array.h"

#include "support/half.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define EACH_SCALAR(CASE)                                                                          \
    CASE(KSPEC_U8, uint8_t)                                                                        \
    CASE(KSPEC_U16, uint16_t)                                                                      \
    CASE(KSPEC_U32, uint32_t)                                                                      \
    CASE(KSPEC_U64, uint64_t)                                                                      \
    CASE(KSPEC_I8, int8_t)                                                                         \
    CASE(KSPEC_I16, int16_t)                                                                       \
    CASE(KSPEC_I32, int32_t)                                                                       \
    CASE(KSPEC_I64, int64_t)                                                                       \
    CASE(KSPEC_F32, float)                                                                         \
    CASE(KSPEC_F64, double)

typedef struct ScalarFacts {
    const char *name;
    size_t size;
    Lane least, greatest;
} ScalarFacts;

static const ScalarFacts facts[] = {
    [KSPEC_U8] = {"u8", 1, 0, UINT8_MAX},
    [KSPEC_U16] = {"u16", 2, 0, UINT16_MAX},
    [KSPEC_U32] = {"u32", 4, 0, UINT32_MAX},
    [KSPEC_U64] = {"u64", 8, 0, UINT64_MAX},
    [KSPEC_I8] = {"i8", 1, INT8_MIN, INT8_MAX},
    [KSPEC_I16] = {"i16", 2, INT16_MIN, INT16_MAX},
    [KSPEC_I32] = {"i32", 4, INT32_MIN, INT32_MAX},
    [KSPEC_I64] = {"i64", 8, INT64_MIN, INT64_MAX},
    [KSPEC_F32] = {"f32", 4, -FLT_MAX, FLT_MAX},
    [KSPEC_F64] = {"f64", 8, -DBL_MAX, DBL_MAX},
    [KSPEC_F16] = {"f16", 2, -65504, 65504},
    [KSPEC_BF16] = {"bf16", 2, -0x1.fep127, 0x1.fep127},
};

size_t lane_size(kspec_type type) { return facts[type.scalar].size; }
Lane least_lane(kspec_type type) { return facts[type.scalar].least; }
Lane greatest_lane(kspec_type type) { return facts[type.scalar].greatest; }

static Half half_in(kspec_type type) { return type.scalar == KSPEC_F16 ? HALF_F16 : HALF_BF16; }

Lane least_normal_lane(kspec_type type) {
    return type.scalar == KSPEC_F64 ? DBL_MIN : type.scalar == KSPEC_F16 ? 0x1p-14 : FLT_MIN;
}

Lane rounded_lane(kspec_type type, Lane value) {
    if (holds_halves(type)) return half_value(half_in(type), half_bits(half_in(type), value));
    return type.scalar == KSPEC_F32 ? (float)value : (double)value;
}

HostArray array_of_view(const kspec_array *view) {
    HostArray array = {.type = view->type};
    for (int axis = 0; axis < view->type.rank; axis++) array.shape[axis] = view->shape[axis];
    return array;
}

size_t lane_count(const HostArray *array) {
    size_t count = array->type.lanes;
    for (int axis = 0; axis < array->type.rank; axis++) count *= array->shape[axis];
    return count;
}

size_t byte_count(const HostArray *array) { return lane_count(array) * lane_size(array->type); }

void allocate_lanes(Arena *arena, HostArray *array) {
    array->data = arena_allocate(arena, byte_count(array));
}

Lane get_lane(const HostArray *array, size_t index) {
#define GET(scalar, Type)                                                                          \
    case scalar: return ((const Type *)array->data)[index];
    switch (array->type.scalar) {
        EACH_SCALAR(GET)
    default: return half_value(half_in(array->type), ((const uint16_t *)array->data)[index]);
    }
}

void put_lane(HostArray *array, size_t index, Lane value) {
#define PUT(scalar, Type)                                                                          \
    case scalar: ((Type *)array->data)[index] = (Type)value; break;
    switch (array->type.scalar) {
        EACH_SCALAR(PUT)
    default: ((uint16_t *)array->data)[index] = half_bits(half_in(array->type), value);
    }
}

bool put_exactly(HostArray *array, size_t index, Lane value) {
    bool in_range = value >= least_lane(array->type) && value <= greatest_lane(array->type);
    if (!in_range && (isfinite(value) || !holds_floats(array->type))) return false;
    put_lane(array, index, value);
    return isnan(value) || get_lane(array, index) == value;
}

bool put_digits(HostArray *array, size_t index, const char *text, char **end) {
    errno = 0;
    Lane value = array->type.scalar == KSPEC_F32   ? strtof(text, end)
                 : array->type.scalar == KSPEC_F64 ? strtod(text, end)
                                                   : strtold(text, end);
    if (holds_halves(array->type) && isfinite(rounded_lane(array->type, value)))
        value = rounded_lane(array->type, value);
    return !(errno && isinf(value)) && put_exactly(array, index, value);
}

LaneText lane_text(kspec_type type, Lane value) {
    LaneText result = {"nan"};
    if (isnan(value)) return result;
    if (!holds_floats(type)) {
        if (value < 0) snprintf(result.text, sizeof result.text, "%lld", (long long)value);
        else snprintf(result.text, sizeof result.text, "%llu", (unsigned long long)value);
        return result;
    }
    bool single = type.scalar == KSPEC_F32;
    for (int digits = holds_halves(type) ? 3
                      : single           ? FLT_DIG
                                         : DBL_DIG;
         digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, (double)value);
        if (rounded_lane(type, single ? strtof(result.text, NULL) : strtod(result.text, NULL)) ==
            value)
            break;
    }
    return result;
}

const char *element_text(Arena *arena, kspec_type type) {
    const char *name = facts[type.scalar].name;
    return type.lanes > 1 ? format(arena, "%sx%d", name, type.lanes) : name;
}

const char *array_type_text(Arena *arena, const HostArray *array) {
    Strings extents = {0};
    for (int axis = 0; axis < array->type.rank; axis++)
        APPEND(arena, extents, format(arena, "%zu", array->shape[axis]));
    const char *element = element_text(arena, array->type);
    return extents.count ? format(arena, "%s[%s]", element, join(arena, extents, ", ")) : element;
}

const char *elements_text(Arena *arena, const HostArray *array, size_t first, size_t count) {
    Text text = {.arena = arena};
    size_t lanes = array->type.lanes;
    for (size_t i = 0; i < count * lanes; i++) {
        append(&text, i % lanes ? ", " : i ? " " : "");
        if (lanes > 1 && i % lanes == 0) append(&text, "(");
        append(&text, lane_text(array->type, get_lane(array, first * lanes + i)).text);
        if (lanes > 1 && i % lanes == lanes - 1) append(&text, ")");
    }
    return text_string(&text);
}
