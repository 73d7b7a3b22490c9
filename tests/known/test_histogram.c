/* The stock histograms, against plain loops. */
#include "counts.h"
#include "histogram.h"
#include "known.h"

enum { HEIGHT = 13, WIDTH = 71, PIXELS = HEIGHT * WIDTH, BINS = 256 };

static void check_counts(const uint32_t *counts, const uint8_t *pixels, int lanes, int channels) {
    uint32_t expected[4][BINS] = {{0}};
    for (int i = 0; i < PIXELS; i++)
        for (int channel = 0; channel < channels; channel++)
            expected[channel][pixels[i * lanes + channel]]++;
    assert_memory_equal(counts, expected, channels * sizeof *expected);
}

#define CHECK_OP(op, input, lanes, channels)                                                       \
    do {                                                                                           \
        uint32_t counts[(channels)*BINS] = {0};                                                    \
        assert_ok(*state ? op##_host(*state, input, counts, HEIGHT, WIDTH)                         \
                         : op##_ref(input, counts, HEIGHT, WIDTH));                                \
        check_counts(counts, pixels, lanes, channels);                                             \
    } while (0)

static void pictures_of_bytes(void **state) {
    uint8_t pixels[4 * PIXELS];
    fill_bytes(pixels, sizeof pixels, 1);
    CHECK_OP(histogram_gray, pixels, 1, 1);
    CHECK_OP(histogram_small_groups, pixels, 1, 1);
    CHECK_OP(histogram_packed_rgb, pixels, 3, 3);
    CHECK_OP(histogram_rgb, pixels, 4, 3);
    CHECK_OP(histogram_by_partials, pixels, 4, 3);
    CHECK_OP(histogram_rgba, pixels, 4, 4);
    CHECK_OP(histogram_image_rgb, pixels, 4, 3);
}

/* Byte k over 255 lies in bin k of 256, and 1.0 in the last. */
static void pictures_of_floats(void **state) {
    uint8_t pixels[4 * PIXELS];
    float shares[4 * PIXELS];
    fill_bytes(pixels, sizeof pixels, 2);
    for (size_t i = 0; i < LENGTH(shares); i++) shares[i] = (float)pixels[i] / 255;
    CHECK_OP(histogram_float_rgb, shares, 4, 3);
    CHECK_OP(histogram_image_float_rgb, shares, 4, 3);
}

static void values_out_of_range_are_dropped(void **state) {
    uint32_t counts[BINS];
    RUN(histogram_values, (int32_t[]){0, 255, 256, -1, 7, 7, 263, INT32_MIN}, counts, 8);
    assert_memory_equal(counts, ((uint32_t[BINS]){[0] = 1, [7] = 2, [255] = 1}), sizeof counts);
}

static void running_counts_carry_past_32_bits(void **state) {
    uint64_t counts[BINS] = {[3] = UINT32_MAX, [4] = 5};
    RUN(histogram_running, (uint8_t[]){3, 3, 0}, counts, 3);
    RUN(histogram_running, NULL, counts, 0);
    RUN(histogram_running, (uint8_t[]){0, 3}, counts, 2);
    assert_memory_equal(counts, ((uint64_t[BINS]){[0] = 2, [3] = 4294967298, [4] = 5}),
                        sizeof counts);
}

static void weights_add_up_in_their_bins(void **state) {
    const float values[] = {0, 0.5F, 2, 3, 3.5F, NAN}, weights[] = {1, 2, -4, 0.5F, 16, 32};
    float sums[3];
    RUN(histogram_weighted, values, weights, 0, 3, sums, LENGTH(values), 3);
    assert_values(float, sums, 3, 0, -3.5F);
}

static void pairs_meet_in_a_joint_histogram(void **state) {
    uint8_t first[PIXELS], second[PIXELS];
    uint32_t counts[32 * 32], expected[32][32] = {{0}};
    fill_bytes(first, PIXELS, 3);
    fill_bytes(second, PIXELS, 4);
    for (int i = 0; i < PIXELS; i++) expected[first[i] / 8][second[i] / 8]++;
    RUN(histogram_joint, first, second, counts, HEIGHT, WIDTH);
    assert_memory_equal(counts, expected, sizeof counts);
}

static void equalizing_gives_each_pixel_its_rank(void **state) {
    uint8_t pixels[PIXELS], levels[PIXELS];
    fill_bytes(pixels, PIXELS, 5);
    for (int i = 0; i < PIXELS; i++) pixels[i] = (uint8_t)(pixels[i] * pixels[i] / 700);
    RUN(histogram_equalize, pixels, levels, HEIGHT, WIDTH);
    for (int i = 0; i < PIXELS; i++) {
        int rank = 0;
        for (int j = 0; j < PIXELS; j++) rank += pixels[j] <= pixels[i];
        assert_int_equal(levels[i], rank * 255 / PIXELS);
    }
}

enum { FEEDS = 5000 };

/* Of bins that each get FEEDS samples, these end above, at and below the maximum. */
static void nearly_fill(uint32_t *counts) {
    memcpy(counts, (uint32_t[]){UINT32_MAX, UINT32_MAX - 9, UINT32_MAX - FEEDS - 1, 2},
           4 * sizeof *counts);
}

static void check_filled(const uint32_t *counts) {
    assert_values(uint32_t, counts, UINT32_MAX, UINT32_MAX, UINT32_MAX - 1, FEEDS + 2);
}

static void counts_that_continue_stop_at_their_maximum(void **state) {
    /* These fit in local memory whole, in slices, or only in part. */
    const size_t lengths[] = {4, 20000, 300000, 1 << 22};
    uint32_t *counts = allocate(sizeof *counts << 22);
    uint8_t bytes[4 * FEEDS];
    int32_t words[4 * FEEDS];
    for (int i = 0; i < 4 * FEEDS; i++) {
        words[i] = i % 4;
        bytes[i] = (uint8_t)(i % 4 * 64 + i % 61);
    }
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        nearly_fill(counts);
        RUN(counts_words, words, counts, LENGTH(words), lengths[i]);
        check_filled(counts);
    }
    nearly_fill(counts);
    RUN(counts_bytes, bytes, counts, LENGTH(bytes));
    check_filled(counts);
    nearly_fill(counts);
    RUN(counts_partials, words, counts, LENGTH(words));
    check_filled(counts);
    nearly_fill(counts);
    RUN(counts_looped, FEEDS, counts);
    check_filled(counts);
    free(counts);
}

static void a_fresh_count_stops_at_its_maximum(void **state) {
    const char *style = getenv("KSPEC_STYLE");
    if (!*state || !style || strcmp(style, "cpu") != 0) skip(); /* the others take a minute */
    uint32_t counts[2];
    RUN(counts_flood, 200, (1 << 26) - 1, counts);
    assert_values(uint32_t, counts, 0, UINT32_MAX - 63);
    RUN(counts_flood, 200, (1 << 26) + 1, counts);
    assert_values(uint32_t, counts, 0, UINT32_MAX);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_of_bytes),
        cmocka_unit_test(pictures_of_floats),
        cmocka_unit_test(values_out_of_range_are_dropped),
        cmocka_unit_test(running_counts_carry_past_32_bits),
        cmocka_unit_test(counts_that_continue_stop_at_their_maximum),
        cmocka_unit_test(a_fresh_count_stops_at_its_maximum),
        cmocka_unit_test(weights_add_up_in_their_bins),
        cmocka_unit_test(pairs_meet_in_a_joint_histogram),
        cmocka_unit_test(equalizing_gives_each_pixel_its_rank),
    };
    return RUN_KNOWN(tests, count, words);
}
