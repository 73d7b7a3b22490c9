/* Sums, extremes and axis folds. */
#include "folds.h"
#include "known.h"
#include "statistics.h"

enum { HEIGHT = 37, WIDTH = 131, COUNT = HEIGHT * WIDTH };

static void single_and_fused_results_match_a_loop(void **state) {
    float values[COUNT], total = 0, least = 0, most = 0;
    uint32_t spread[64], expected[64] = {0};
    fill_floats(values, COUNT, 1);
    values[4000] = values[4500] = 99;
    values[COUNT - 1] = -77;
    double sum = 0;
    for (int i = 0; i < COUNT; i++) {
        sum += values[i];
        if (values[i] >= -16 && values[i] < 16) expected[2 * ((int)values[i] + 16)]++;
    }
    int64_t place = 0;
    RUN(statistics_sum, values, &total, COUNT);
    RUN(statistics_max, values, &most, COUNT);
    RUN(statistics_argmax, values, &place, COUNT);
    assert_exactly(total, sum);
    assert_exactly(most, 99);
    assert_int_equal(place, 4000);

    total = most = 0;
    RUN(statistics_summary, values, -16, 16, &total, &least, &most, spread, COUNT);
    assert_exactly(total, sum);
    assert_exactly(least, -77);
    assert_exactly(most, 99);
    assert_memory_equal(spread, expected, sizeof spread);
}

static void no_input_gives_the_identities(void **state) {
    float total = 7, least = 7, most = 7;
    uint32_t spread[64] = {7, 7};
    int64_t place = 7;
    RUN(statistics_summary, NULL, 0, 1, &total, &least, &most, spread, 0);
    RUN(statistics_argmax, NULL, &place, 0);
    assert_exactly(total, 0);
    assert_exactly(least, INFINITY);
    assert_exactly(most, -INFINITY);
    assert_memory_equal(spread, (uint32_t[64]){0}, sizeof spread);
    assert_int_equal(place, -1);
}

static void describing_gives_five_results(void **state) {
    const float values[] = {0, 70, 64, 1.5F, 90, -3.5F, 90, 8};
    float mean = 0;
    int64_t peak = 0, above[] = {-5, -5, -5, -5};
    uint32_t spread[64];
    uint64_t found = 0;
    RUN(statistics_describe, values, 0, 64, &mean, &peak, spread, above, &found, 8, 4);
    assert_near(mean, 40, 1e-5);
    assert_int_equal(peak, 4);
    assert_memory_equal(spread, ((uint32_t[64]){[0] = 1, [1] = 1, [8] = 1, [63] = 1}),
                        sizeof spread);
    assert_values(int64_t, above, 1, 4, 6, -5);
    assert_int_equal(found, 3);
}

static void positions_take_the_first_tie_and_skip_nan(void **state) {
    static const struct {
        float values[6];
        int64_t lowest, highest;
    } cases[] = {
        {{NAN, 2, 5, 5, 2, NAN}, 1, 2},
        {{NAN, NAN, NAN, NAN, NAN, NAN}, -1, -1},
        {{NAN, -INFINITY, -INFINITY, NAN, NAN, NAN}, 1, 1},
        {{NAN, NAN, NAN, NAN, INFINITY, INFINITY}, 4, 4},
        {{-0.0F, 0, 0, -0.0F, 0, 0}, 0, 0},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        int64_t lowest = 9, highest = 9;
        RUN(folds_extremes, cases[i].values, &lowest, &highest, 2, 3);
        assert_int_equal(lowest, cases[i].lowest);
        assert_int_equal(highest, cases[i].highest);
    }
    float most = 0;
    RUN(statistics_max, cases[0].values, &most, 6);
    assert_exactly(most, 5);
}

static void long_sums_stay_accurate(void **state) {
    const double expected = 0x1p26 * 0.1;
    float total = 0, cells[2];
    RUN(folds_repeated, 0.1F, 1 << 26, 1, &total, cells);
    assert_near(total, expected, 1e-5 * expected);
    assert_near(cells[1], expected, 1e-5 * expected);
    assert_exactly(cells[0], 0);
}

static void an_infinite_sum_is_not_nan(void **state) {
    float total = 0, cells[2];
    RUN(folds_repeated, INFINITY, 5000, 0, &total, cells);
    assert_exactly(total, INFINITY);
    assert_values(float, cells, INFINITY, 0);
}

static void chunks_accumulate(void **state) {
    int64_t total = 1000;
    int32_t least = 3, parity[] = {10, 20};
    uint32_t bits = 64;
    RUN(folds_chunks, (int32_t[]){4, 1}, &total, &least, &bits, parity, 2);
    RUN(folds_chunks, NULL, &total, &least, &bits, parity, 0);
    RUN(folds_chunks, (int32_t[]){8, 9, 8}, &total, &least, &bits, parity, 3);
    assert_int_equal(total, 1030);
    assert_int_equal(least, 1);
    assert_int_equal(bits, 64 | 8 | 4 | 1);
    assert_values(int32_t, parity, 30, 30);
}

static void dot_products(void **state) {
    float left[COUNT], right[COUNT], product = 0;
    fill_floats(left, COUNT, 2);
    fill_floats(right, COUNT, 3);
    double expected = 0, precise = 0;
    for (int i = 0; i < COUNT; i++) expected += left[i] * right[i];
    RUN(statistics_dot_f32, left, right, &product, COUNT);
    assert_exactly(product, expected);
    RUN(statistics_dot_f64, (double[]){1e12, 3}, (double[]){2, 0.5}, &precise, 2);
    assert_exactly(precise, 2e12 + 1.5);
}

static void a_large_mean_does_not_hide_the_variance(void **state) {
    float values[] = {2, 4, 4, 4, 5, 5, 7, 9}, mean = 0, variance = 0;
    for (size_t i = 0; i < LENGTH(values); i++) values[i] += 1e6F;
    RUN(statistics_moments, values, &mean, &variance, LENGTH(values));
    assert_near(mean, 1e6 + 5, 0.2);
    assert_near(variance, 4, 0.05);
}

static void rows_and_columns(void **state) {
    float values[COUNT], rows[3][HEIGHT] = {{0}}, columns[3][WIDTH] = {{0}};
    fill_floats(values, COUNT, 4);
    for (int i = 0; i < COUNT; i++) {
        rows[0][i / WIDTH] += values[i];
        columns[0][i % WIDTH] += values[i];
    }
    RUN(statistics_row_sums, values, rows[1], HEIGHT, WIDTH);
    RUN(statistics_column_sums, values, columns[1], HEIGHT, WIDTH);
    RUN(statistics_margins, values, rows[2], columns[2], HEIGHT, WIDTH);
    for (int way = 1; way < 3; way++) {
        for (int y = 0; y < HEIGHT; y++) assert_exactly(rows[way][y], rows[0][y]);
        for (int x = 0; x < WIDTH; x++) assert_exactly(columns[way][x], columns[0][x]);
    }
}

/* Too many cells for any device's local memory. The grid ends before the table does. */
static void each_band_feeds_its_own_layer(void **state) {
    enum { TALL = 3, ROWS = 310, COLUMNS = 331, LAYERS = 1000, CELLS = 300 };
    uint32_t *counts = allocate(sizeof *counts * LAYERS * CELLS);
    RUN(folds_layers, TALL, ROWS, COLUMNS, counts, LAYERS);
    for (int cell = 0; cell < LAYERS * CELLS; cell++) {
        int expected = 0;
        for (int y = cell / CELLS * TALL; y < (cell / CELLS + 1) * TALL; y++)
            expected += y < ROWS && y + cell % CELLS < COLUMNS;
        assert_int_equal(counts[cell], expected);
    }
    free(counts);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_and_fused_results_match_a_loop),
        cmocka_unit_test(no_input_gives_the_identities),
        cmocka_unit_test(describing_gives_five_results),
        cmocka_unit_test(positions_take_the_first_tie_and_skip_nan),
        cmocka_unit_test(long_sums_stay_accurate),
        cmocka_unit_test(an_infinite_sum_is_not_nan),
        cmocka_unit_test(chunks_accumulate),
        cmocka_unit_test(dot_products),
        cmocka_unit_test(a_large_mean_does_not_hide_the_variance),
        cmocka_unit_test(rows_and_columns),
        cmocka_unit_test(each_band_feeds_its_own_layer),
    };
    return RUN_KNOWN(tests, count, words);
}
