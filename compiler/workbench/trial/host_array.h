/* Dense arrays of any type in host memory, and their numbers one at a time. */
#ifndef KSPEC_WORKBENCH_HOST_ARRAY_H
#define KSPEC_WORKBENCH_HOST_ARRAY_H

#include "kernspec/descriptor.h"
#include "support/capacity.h"
#include "support/text.h"

/* A scalar is an array of rank 0. A file may need one more axis than an op's array, for lanes. */
typedef struct HostArray {
    kspec_type type;
    size_t shape[MAX_RANK + 1];
    unsigned char *data;
} HostArray;

/* Wide enough for every u64, i64 and f64. */
typedef long double Lane;

typedef struct LaneText {
    char text[32];
} LaneText;

static inline bool holds_floats(kspec_type type) { return type.scalar >= KSPEC_F32; }
static inline bool holds_halves(kspec_type type) { return type.scalar >= KSPEC_F16; }
/* Of a float type. */
Lane least_normal_lane(kspec_type type);
/* What an array of a float type would hold of it. */
Lane rounded_lane(kspec_type type, Lane value);
size_t lane_size(kspec_type type);
/* The type's least and greatest finite values. */
Lane least_lane(kspec_type type);
Lane greatest_lane(kspec_type type);

HostArray array_of_view(const kspec_array *view);
/* Of all elements together. */
size_t lane_count(const HostArray *array);
size_t byte_count(const HostArray *array);
/* Gives the array zeroed data. */
void allocate_lanes(Arena *arena, HostArray *array);

Lane get_lane(const HostArray *array, size_t index);
/* An integer type must hold the value. */
void put_lane(HostArray *array, size_t index, Lane value);
/* False if the type does not hold exactly this value. */
bool put_exactly(HostArray *array, size_t index, Lane value);
/* The same for the number that `text` starts with, but a float is rounded, once, from its digits.
 */
bool put_digits(HostArray *array, size_t index, const char *text, char **end);

/* The fewest digits that give the value back. */
LaneText lane_text(kspec_type type, Lane value);
/* As in "u8x4", and "u8x4[400, 600]". */
const char *element_text(Arena *arena, kspec_type type);
const char *array_type_text(Arena *arena, const HostArray *array);
/* `count` elements from `first` on, with vectors in brackets. */
const char *elements_text(Arena *arena, const HostArray *array, size_t first, size_t count);

#endif
