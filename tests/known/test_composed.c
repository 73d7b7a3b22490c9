/* Ops that call ops, and functions that take arrays. */
#include "composed.h"
#include "filter.h"
#include "known.h"

enum { HEIGHT = 11, WIDTH = 70, PIXELS = HEIGHT * WIDTH };

static int least(int left, int right) { return left < right ? left : right; }

static void halve(const float *from, int height, int width, float *to) {
    for (int y = 0; y < height; y += 2)
        for (int x = 0; x < width; x += 2)
            *to++ = from[y * width + x] +
                    from[least(y + 1, height - 1) * width + least(x + 1, width - 1)] + (float)width;
}

static void a_callee_has_its_own_sizes(void **state) {
    float values[PIXELS], half[PIXELS], expected[3 * 18], got[3 * 18];
    fill_floats(values, PIXELS, 1);
    halve(values, HEIGHT, WIDTH, half);
    halve(half, 6, 35, expected);
    RUN(composed_quarter, values, got, HEIGHT, WIDTH);
    assert_memory_equal(got, expected, sizeof got);
}

static void calls_of_stock_ops_equal_their_launches(void **state) {
    uint8_t pixels[PIXELS], soft[PIXELS], expected[PIXELS], got[PIXELS];
    fill_bytes(pixels, PIXELS, 2);
    assert_ok(filter_gaussian_ref(pixels, soft, HEIGHT, WIDTH));
    assert_ok(filter_sobel_ref(soft, expected, HEIGHT, WIDTH));
    RUN(composed_edges, pixels, got, HEIGHT, WIDTH);
    assert_memory_equal(got, expected, sizeof got);
}

/* The temp is 5, 9, 13, 17. */
static void each_callee_decides_its_borders(void **state) {
    const int32_t values[] = {1, 2, 3, 4};
    int32_t a[4], b[4];
    RUN(composed_borders, values, 3, a, b, 4);
    assert_values(int32_t, a, -7 + 13, -7 + 17, 5 + 17, 9 + 17);
    assert_values(int32_t, b, 2 * (9 + 9 + 5) + 1, 2 * (13 + 2 * 13 + 9) + 1,
                  2 * (17 + 3 * 17 + 13) + 1, 2 * (5 + 3 * 13 + 17) + 1);
    assert_refused(TRY(composed_borders, values, 1, a, b, 4), KSPEC_BAD_ARGUMENT,
                   "requires by != 0, but by is 0");
}

static void each_callee_decides_its_reducers(void **state) {
    const float a[] = {1, 8, 3}, b[] = {10, 20, 30};
    float result = NAN, product = NAN;
    RUN(composed_totals, a, b, &result, &product, 3, 3);
    assert_exactly(result, (60 + 12) * 2 + 8);
    assert_exactly(product, 260);
    assert_refused(TRY(composed_totals, a, b, &result, &product, 3, 2), KSPEC_BAD_ARGUMENT,
                   "axis 0 of 'b' has the extent 2, but 'b' of 'dot' needs 3");
}

static void functions_read_arrays_and_parts(void **state) {
    const uint8_t rows[4][3] = {{0, 5, 9}, {2, 3, 1}, {9, 7, 4}, {6, 8, 9}};
    int32_t results[4 * 4], slopes[4 * 3];
    RUN(composed_rows, rows[0], results, slopes, 4, 3);
    assert_values(int32_t, results, 10, 100, 9, 0, -10, 2, -5, 1, 0, -100, 4, 2, 2, 9, 9, -1);
    assert_values(int32_t, slopes, 0, 9, 0, 0, -1, 0, 0, -5, 0, 0, 3, 0);
    RUN(composed_rows, NULL, results, NULL, 1, 0);
    assert_values(int32_t, results, -10, 100, -5, 0);
}

/* Inside the volume, interpolating a linear function gives that function. */
static void trilinear_mixes_along_three_axes(void **state) {
    const float places[] = {0.5F, 1.25F, 0.75F, 2, -0.5F, 3, NAN, 0, 0};
    uint8_t pairs[2 * 3 * 4][2];
    float values[2 * 3 * 4], results[3 * 4];
    for (int i = 0; i < 2 * 3 * 4; i++) {
        pairs[i][0] = (uint8_t)i;
        pairs[i][1] = (uint8_t)(100 - 2 * i);
        values[i] = (float)i;
    }
    RUN(composed_volume, pairs[0], values, places, results, 2, 3, 4, 3);
    assert_values(float, results, 14.5F, 71, 17.5F, 14.5F, 14, 72, 14, 8);
    for (int lane = 0; lane < 4; lane++) assert_true(isnan(results[8 + lane]));
    RUN(composed_volume, NULL, NULL, places, results, 2, 0, 4, 1);
    assert_values(float, results, 0, 0, 0, 8);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_callee_has_its_own_sizes),
        cmocka_unit_test(calls_of_stock_ops_equal_their_launches),
        cmocka_unit_test(each_callee_decides_its_borders),
        cmocka_unit_test(each_callee_decides_its_reducers),
        cmocka_unit_test(functions_read_arrays_and_parts),
        cmocka_unit_test(trilinear_mixes_along_three_axes),
    };
    return RUN_KNOWN(tests, count, words);
}
