/* The kinds of data that are measured. Histograms are sensitive to how often values repeat. */
#include "bench.h"

#include "picture.h"

#include <stdlib.h>

const char *data_name(Data data) {
    static const char *const names[] = {"flat", "smooth", "uniform", "photo"};
    return names[data];
}

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

static void tile_photo(const Bench *bench, size_t count, int channels, size_t columns) {
    Picture photo = load_picture(bench->photo, channels);
    if (!photo.pixels) exit(1);
    size_t row_bytes = photo.columns * (size_t)channels;
    for (size_t at = 0, y = 0; at < count; y++) {
        const unsigned char *row = photo.pixels + y % photo.rows * row_bytes;
        for (size_t x = 0, from = 0; x < columns * (size_t)channels && at < count;
             x++, from = from + 1 == row_bytes ? 0 : from + 1)
            bench->data[at++] = row[from];
    }
    free_picture(&photo);
}

static void make_bytes(const Bench *bench, Data data, size_t count, int channels, size_t columns) {
    uint64_t random = 1;
    if (data == PHOTO) tile_photo(bench, count, channels, columns);
    for (size_t i = 0; data != PHOTO && i < count; i++) {
        uint32_t bits = next_random(&random);
        bench->data[i] = (unsigned char)(data == FLAT     ? 77
                                         : data == SMOOTH ? (i >> 9) % 200 + bits % 8 + i % 4 * 9
                                                          : bits);
    }
}

void share_data(Bench *bench) {
    check(kspec_array_write(&bench->memory[0], bench->data));
    check(kspec_array_copy(&bench->memory[1], &bench->memory[0]));
    if (bench->peer) bench->peer->load(bench->peer_state, bench->data);
}

void load_bytes(Bench *bench, Data data, int channels, size_t columns) {
    make_bytes(bench, data, bench->bytes, channels, columns);
    share_data(bench);
}

/* Widens in place, from the end. Only flat data and photos keep to 256 values. */
void load_floats(Bench *bench, Data data) {
    size_t count = bench->bytes / sizeof(float);
    uint64_t random = 2;
    make_bytes(bench, data, count, 1, 4096);
    while (count--) {
        float fraction =
            data == SMOOTH || data == UNIFORM ? (float)(next_random(&random) >> 16) / 65536 : 0;
        ((float *)bench->data)[count] = ((float)bench->data[count] + fraction) / 256;
    }
    share_data(bench);
}

void load_shorts(Bench *bench, Data data) {
    size_t count = bench->bytes / sizeof(uint16_t);
    uint64_t random = 2;
    make_bytes(bench, data, count, 1, 4096);
    while (count--)
        ((uint16_t *)bench->data)[count] =
            (uint16_t)(bench->data[count] << 8 | (data == FLAT ? 0 : next_random(&random) >> 24));
    share_data(bench);
}
