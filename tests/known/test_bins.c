/* Binning, on inputs that other libraries have miscounted. */
#include "bins.h"
#include "histogram.h"
#include "known.h"

#include <fenv.h>

static void bin_widths_are_not_cut_to_integers(void **state) {
    const int32_t values[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, -1, 10};
    uint32_t counts[4];
    RUN(bins_integers, values, 0, 10, counts, LENGTH(values), 4);
    assert_values(uint32_t, counts, 3, 2, 3, 2);
}

static void a_range_may_span_its_type(void **state) {
    uint32_t counts[4];
    RUN(bins_tiny, (int8_t[]){-128, -1, 0, 127}, counts, 4);
    assert_values(uint32_t, counts, 1, 1, 1, 1);
    RUN(bins_integers, (int32_t[]){INT32_MIN, -1, 0, INT32_MAX - 1}, INT32_MIN, INT32_MAX, counts,
        4, 4);
    assert_values(uint32_t, counts, 1, 1, 1, 1);
    RUN(bins_widest, (int64_t[]){INT64_MIN, -1, 0, INT64_MAX}, counts, 4);
    assert_values(uint32_t, counts, 1, 1, 1, 1);
}

static void bins_may_outgrow_local_memory(void **state) {
    enum { VALUES = 1 << 16 };
    const size_t sizes[] = {8191, 8192, 8193, VALUES};
    uint16_t *values = allocate(VALUES * sizeof *values);
    uint32_t *counts = allocate(VALUES * sizeof *counts);
    for (size_t i = 0; i < VALUES; i++) values[i] = (uint16_t)i;
    for (const size_t *bins = sizes; bins < sizes + LENGTH(sizes); bins++) {
        RUN(histogram_deep, values, counts, VALUES, *bins);
        for (size_t i = 0; i < VALUES; i++) counts[i * *bins / VALUES]--;
        for (size_t bin = 0; bin < *bins; bin++) assert_int_equal(counts[bin], 0);
    }
    for (size_t i = 0; i < VALUES; i++) values[i] = (uint16_t)(i >> i % 4);
    RUN(bins_channels, values, counts, VALUES / 4);
    for (size_t i = 0; i < VALUES; i++) counts[i % 4 * 4096 + values[i] / 16]--;
    for (int bin = 0; bin < 4 * 4096; bin++) assert_int_equal(counts[bin], 0);
    free(values);
    free(counts);
}

static void a_float_on_an_edge_goes_above_it(void **state) {
    uint32_t counts[22];
    RUN(bins_floats, (float[]){41}, 0, 82, counts, 1, 2);
    assert_values(uint32_t, counts, 0, 1);
    RUN(bins_floats, (float[]){13}, 0, 22, counts, 1, 22);
    for (int bin = 0; bin < 22; bin++) assert_int_equal(counts[bin], bin == 13);
    RUN(bins_floats, (float[]){nextafterf(1, 0)}, -1, 1, counts, 1, 4);
    assert_values(uint32_t, counts, 0, 0, 0, 1);
}

static void every_edge_parts_its_neighbours(void **state) {
    enum { BINS = 1000 };
    float values[2 * BINS];
    uint32_t counts[BINS];
    for (int bin = 0; bin < BINS; bin++) {
        values[bin] = (float)(0.1 + bin * ((0.7 - 0.1) / BINS));
        values[BINS + bin] = nextafterf(values[bin], 0);
    }
    RUN(bins_floats, values, 0.1, 0.7, counts, LENGTH(values), BINS);
    for (int bin = 0; bin < BINS; bin++) assert_int_equal(counts[bin], bin < BINS - 1 ? 2 : 1);
}

/* Edges that were rounded up would lie past some of these values. */
static void edges_ignore_the_threads_rounding(void **state) {
    enum { BINS = 10 };
    float values[BINS];
    uint32_t counts[BINS];
    for (int bin = 0; bin < BINS; bin++) values[bin] = (float)(bin * (3.0 / BINS));
    /* Only the runtime promises this: `_ref` computes as its caller does. */
    if (*state) fesetround(FE_UPWARD);
    kspec_status status = *state ? bins_floats_host(*state, values, 0, 3, counts, BINS, BINS)
                                 : bins_floats_ref(values, 0, 3, counts, BINS, BINS);
    fesetround(FE_TONEAREST);
    assert_ok(status);
    for (int bin = 0; bin < BINS; bin++) assert_int_equal(counts[bin], 1);
}

static void the_top_edge_counts_only_when_closed(void **state) {
    const float values[] = {0, 2, 4};
    uint32_t counts[2];
    RUN(bins_floats, values, 0, 4, counts, 3, 2);
    assert_values(uint32_t, counts, 1, 1);
    RUN(histogram_between, values, 0, 4, counts, 3, 2);
    assert_values(uint32_t, counts, 1, 2);
}

static void special_values_are_dropped(void **state) {
    const float values[] = {NAN, INFINITY, -INFINITY, -0.5F, -0.0F, 0.5F};
    uint32_t counts[4];
    RUN(bins_floats, values, 0, 4, counts, LENGTH(values), 4);
    assert_values(uint32_t, counts, 2, 0, 0, 0);
    RUN(bins_uneven, values, (float[]){-1, 0, 0.5F, 9}, counts, LENGTH(values), 4);
    assert_values(uint32_t, counts, 1, 1, 1);
}

static void a_degenerate_range_is_refused_and_writes_nothing(void **state) {
    const float value = 1;
    uint32_t counts[] = {7, 7};
    assert_refused(TRY(bins_floats, &value, 4, 0, counts, 1, 2), KSPEC_BAD_ARGUMENT, "range");
    assert_refused(TRY(bins_floats, &value, 0, NAN, counts, 1, 2), KSPEC_BAD_ARGUMENT, "range");
    assert_refused(TRY(bins_floats, &value, 1, 1 + 1e-9, counts, 1, 2), KSPEC_BAD_ARGUMENT,
                   "range");
    assert_refused(TRY(bins_floats, &value, 0, 4, counts, 1, 0), KSPEC_BAD_ARGUMENT, "bins");
    assert_refused(TRY(bins_integers, (int32_t[]){1}, 3, 3, counts, 1, 2), KSPEC_BAD_ARGUMENT,
                   "range");
    assert_values(uint32_t, counts, 7, 7);
}

static void counters_do_not_saturate_or_wrap(void **state) {
    const size_t sizes[] = {65537, 16777219};
    uint8_t *pixels = memset(allocate(sizes[1]), 9, sizes[1]);
    uint32_t counts[256];
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        RUN(histogram_gray, pixels, counts, 1, sizes[i]);
        for (int bin = 0; bin < 256; bin++) assert_int_equal(counts[bin], bin == 9 ? sizes[i] : 0);
    }
    free(pixels);
}

static void an_empty_picture_clears_the_counts(void **state) {
    uint32_t counts[256];
    memset(counts, 0xa5, sizeof counts);
    RUN(histogram_gray, NULL, counts, 0, 5);
    assert_memory_equal(counts, (uint32_t[256]){0}, sizeof counts);
}

static void a_slice_counts_nothing_beside_it(void **state) {
    if (!*state) skip(); /* the reference takes no views */
    for (size_t left = 0; left < 10; left++) {
        uint8_t pixels[5][23];
        uint32_t counts[256];
        memset(pixels, 9, sizeof pixels);
        for (int y = 1; y <= 3; y++) memset(&pixels[y][left], 1, 7);
        kspec_u8_2d whole, slice;
        kspec_u32_1d result;
        assert_ok(kspec_u8_2d_new(*state, &whole, *pixels, 5, 23));
        assert_ok(kspec_u8_2d_slice(&slice, whole, (size_t[]){1, left}, (size_t[]){3, 7}));
        assert_ok(kspec_u32_1d_new(*state, &result, NULL, 256));
        assert_ok(histogram_gray(NULL, slice, result));
        assert_ok(kspec_u32_1d_read(result, counts));
        assert_memory_equal(counts, ((uint32_t[256]){[1] = 21}), sizeof counts);
        kspec_u8_2d_free(&whole);
        kspec_u32_1d_free(&result);
    }
}

static void a_range_may_come_from_an_earlier_pass(void **state) {
    uint32_t counts[4];
    RUN(bins_found_f32, (float[]){2, 10, 4, nextafterf(4, 0), NAN, 8, 9}, counts, 7, 4);
    assert_values(uint32_t, counts, 2, 1, 0, 3);
    RUN(bins_found_i32, (int32_t[]){INT32_MIN, -1, 0, INT32_MAX}, counts, 4, 4);
    assert_values(uint32_t, counts, 1, 1, 1, 1);
    const uint64_t third = UINT64_MAX / 3;
    RUN(bins_found_u64, (uint64_t[]){0, third - 1, third, 2 * third, UINT64_MAX}, counts, 5, 3);
    assert_values(uint32_t, counts, 2, 1, 2);
    int64_t places[6];
    RUN(bins_around, (float[]){-2, -1, -0.5F, 1, 2, -3}, &(double){2}, places, 3);
    assert_values(int64_t, places, 0, 1, 1, 3, -1, -1);
}

static void a_found_range_may_be_one_value_or_endless(void **state) {
    uint32_t counts[3];
    RUN(bins_found_f32, (float[]){5, 5}, counts, 2, 3);
    assert_values(uint32_t, counts, 0, 0, 2);
    RUN(bins_found_i32, (int32_t[]){5, 5}, counts, 2, 3);
    assert_values(uint32_t, counts, 0, 0, 2);
    RUN(bins_found_f32, (float[]){5, INFINITY}, counts, 2, 3);
    assert_values(uint32_t, counts, 0, 0, 0);
}

/* Both ends round to the sample, but they are the wrong way round. */
static void a_backward_range_holds_nothing(void **state) {
    int64_t places[1];
    RUN(bins_between_ends, (float[]){1}, (double[]){1 + 1e-12, 1}, places, 1);
    assert_values(int64_t, places, -1);
    RUN(bins_between_ends, (float[]){1}, (double[]){1, 1 + 1e-12}, places, 1);
    assert_values(int64_t, places, 3);
}

static void found_edges_part_their_neighbours(void **state) {
    enum { BINS = 1000 };
    const double low = 0.1F, high = 0.7F;
    float values[2 * BINS];
    uint32_t counts[BINS];
    for (int bin = 0; bin < BINS; bin++) {
        values[bin] = (float)(low + bin * ((high - low) / BINS));
        values[BINS + bin] = bin ? nextafterf(values[bin], 0) : (float)high;
    }
    RUN(bins_found_f32, values, counts, LENGTH(values), BINS);
    for (int bin = 0; bin < BINS; bin++) assert_int_equal(counts[bin], 2);
}

/* Narrow ranges far from zero, where f32 arithmetic misplaces most samples. */
static void found_ranges_bin_as_given_ones_do(void **state) {
    enum { COUNT = 20000, BINS = 777 };
    const float centres[] = {0, 3, -1000, 1e30F, 1e-36F},
                widths[] = {1, 1e-3F, 0.2F, 1e29F, 1e-36F};
    float *values = allocate(COUNT * sizeof *values);
    uint32_t found[BINS], given[BINS];
    uint64_t seed = 1;
    for (size_t k = 0; k < LENGTH(centres); k++) {
        for (int i = 0; i < COUNT; i++)
            values[i] =
                centres[k] +
                widths[k] * (i < 2 ? (float)i : (float)(next_random(&seed) % 99991) / 99991);
        RUN(bins_found_f32, values, found, COUNT, BINS);
        assert_ok(histogram_between_ref(values, values[0], values[1], given, COUNT, BINS));
        assert_memory_equal(found, given, sizeof found);
    }
    free(values);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bin_widths_are_not_cut_to_integers),
        cmocka_unit_test(a_range_may_span_its_type),
        cmocka_unit_test(bins_may_outgrow_local_memory),
        cmocka_unit_test(a_float_on_an_edge_goes_above_it),
        cmocka_unit_test(every_edge_parts_its_neighbours),
        cmocka_unit_test(edges_ignore_the_threads_rounding),
        cmocka_unit_test(a_range_may_come_from_an_earlier_pass),
        cmocka_unit_test(a_found_range_may_be_one_value_or_endless),
        cmocka_unit_test(a_backward_range_holds_nothing),
        cmocka_unit_test(found_edges_part_their_neighbours),
        cmocka_unit_test(found_ranges_bin_as_given_ones_do),
        cmocka_unit_test(the_top_edge_counts_only_when_closed),
        cmocka_unit_test(special_values_are_dropped),
        cmocka_unit_test(a_degenerate_range_is_refused_and_writes_nothing),
        cmocka_unit_test(counters_do_not_saturate_or_wrap),
        cmocka_unit_test(an_empty_picture_clears_the_counts),
        cmocka_unit_test(a_slice_counts_nothing_beside_it),
    };
    return RUN_KNOWN(tests, count, words);
}
