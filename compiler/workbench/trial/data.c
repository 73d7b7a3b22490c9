#include "workbench/trial/data.h"

#include <math.h>
#include <string.h>

uint64_t random_bits(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    uint64_t bits = (*state ^ *state >> 33) * 0xff51afd7ed558ccdU;
    return bits ^ bits >> 33;
}

/* Keeps as many of the low bits as the lane has. */
static void put_bits(HostArray *array, size_t index, uint64_t bits) {
    unsigned char *lane = array->data + index * lane_size(array->type);
    switch (lane_size(array->type)) {
    case 1: *lane = (uint8_t)bits; break;
    case 2: memcpy(lane, &(uint16_t){(uint16_t)bits}, 2); break;
    case 4: memcpy(lane, &(uint32_t){(uint32_t)bits}, 4); break;
    default: memcpy(lane, &bits, 8);
    }
}

static void fill_ordinary(HostArray *array, uint64_t *random) {
    uint64_t kind = random_bits(random) % 3, held = 0;
    for (size_t i = 0, count = lane_count(array); i < count; i++) {
        uint64_t bits = random_bits(random);
        if (kind == 2 && bits % 97 == 0) held = bits >> 60;
        bits = kind == 0 ? bits : kind == 1 ? bits % 300 - 20 : held;
        if (holds_floats(array->type)) put_lane(array, i, (double)(bits % 41) / 4 - 5);
        else put_bits(array, i, bits);
    }
}

/* Sometimes a few, so that one NaN does not hide all else, and sometimes nothing but. */
static void strew_special_values(HostArray *array, uint64_t *random) {
    Lane least = least_lane(array->type), greatest = greatest_lane(array->type);
    const Lane integers[] = {least, least + 1, least < 0 ? -1 : 1, 0, greatest - 1, greatest},
               floats[] = {NAN, -INFINITY, INFINITY, 0, -0.0, 1};
    size_t count = lane_count(array), strewn = random_bits(random) % 2 ? count : 3;
    for (size_t i = 0; count && i < strewn; i++)
        put_lane(array, random_bits(random) % count,
                 (holds_floats(array->type) ? floats : integers)[random_bits(random) % 6]);
}

static void put_extreme(HostArray *array, size_t index, uint64_t bits) {
    put_bits(array, index, bits);
    if (!holds_floats(array->type)) return;
    Lane value = get_lane(array, index);
    if (!isfinite(value) || fabsl(value) < least_normal_lane(array->type))
        put_lane(array, index, bits & 1 ? least_lane(array->type) : greatest_lane(array->type));
}

void fill_array(HostArray *array, DataKind kind, uint64_t *random) {
    if (kind == DATA_ORDINARY || kind == DATA_SPECIAL) {
        fill_ordinary(array, random);
        if (kind == DATA_SPECIAL) strew_special_values(array, random);
        return;
    }
    bool floats = holds_floats(array->type);
    uint64_t mask = kind == DATA_SMALL ? 15 : lane_size(array->type) == 2 ? UINT16_MAX : UINT8_MAX;
    for (size_t i = 0, count = lane_count(array); i < count; i++) {
        uint64_t bits = random_bits(random);
        if (kind == DATA_EXTREME) put_extreme(array, i, bits);
        else if (!floats) put_bits(array, i, bits & mask);
        else if (kind == DATA_SMALL) put_lane(array, i, (double)(bits % 61) / 4);
        else put_lane(array, i, (double)(int)(bits >> 40) * 0x1p-24);
    }
}
