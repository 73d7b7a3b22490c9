/* The rules of arithmetic at run time, and the stock element-wise ops. */
#include "known.h"
#include "numbers.h"
#include "vector.h"

#include <float.h>

enum { COUNT = 3 * 5 * 71 };

static void integers_wrap_and_never_trap(void **state) {
    const int32_t pairs[] = {INT32_MAX, 2, INT32_MIN, -1, 7, 0, -7, 2, -9, 33};
    int32_t rows[5][8]; /* + * / % << >> abs, and whether a + 1 > a */
    RUN(numbers_integers, pairs, (int32_t *)rows, 5);
    assert_values(int32_t, rows[0], INT32_MIN + 1, -2, 1073741823, 1, -4, 536870911, INT32_MAX, 0);
    assert_values(int32_t, rows[1], INT32_MAX, INT32_MIN, INT32_MIN, 0, 0, -1, INT32_MIN, 1);
    assert_values(int32_t, rows[2], 7, 0, 0, 0, 7, 7, 7, 1);
    assert_values(int32_t, rows[3], -5, -14, -3, -1, -28, -2, 7, 1);
    assert_values(int32_t, rows[4], 24, -297, 0, -9, -18, -5, 9, 1);
}

static void mixed_integers_take_a_type_that_holds_both(void **state) {
    int64_t results[12];
    RUN(numbers_widths, (uint8_t[]){200, 100}, &(uint32_t){UINT32_MAX}, &(int32_t){-1},
        &(uint64_t){UINT64_MAX}, results);
    assert_values(int64_t, results, 300, 40000, 0, 4294967296, 1, 400, 1, INT64_MAX, -56, 1, 1,
                  8589934591);
}

static void the_least_integer_stays_negative_under_abs(void **state) {
    int64_t wide[4];
    RUN(numbers_magnitudes, (int32_t[]){INT32_MIN, -5, 0, INT32_MAX}, wide, 4);
    assert_values(int64_t, wide, INT32_MIN, 5, 0, INT32_MAX);
}

static void casts_saturate(void **state) {
    const float values[] = {NAN, INFINITY, -INFINITY, -2.9F, 255.9F, 0x1p31F};
    int64_t rows[6][5]; /* u8 i8 i32 u32 i64 */
    RUN(numbers_casts, values, (int64_t *)rows, 6);
    assert_values(int64_t, rows[0], 0, 0, 0, 0, 0);
    assert_values(int64_t, rows[1], 255, 127, INT32_MAX, UINT32_MAX, INT64_MAX);
    assert_values(int64_t, rows[2], 0, -128, INT32_MIN, 0, INT64_MIN);
    assert_values(int64_t, rows[3], 0, -2, -2, 0, -2);
    assert_values(int64_t, rows[4], 255, 127, 255, 255, 255);
    assert_values(int64_t, rows[5], 255, 127, INT32_MAX, 2147483648, 2147483648);
}

static void floats_skip_nan_and_are_never_contracted(void **state) {
    float results[10];
    double literals[2];
    RUN(numbers_floats, &(float){NAN}, &(float){1 + 0x1p-13F}, &(int32_t){1}, results, literals);
    assert_values(float, results, 1, 1, 2, 2, 0x1p-12F, 0x1p-12F + 0x1p-26F, 2, 3, 2, 0.5F);
    assert_values(double, literals, 0.1, 0.1F);
}

static void products_of_each_type(void **state) {
    float left[COUNT], right[COUNT], products[COUNT];
    fill_floats(left, COUNT, 1);
    fill_floats(right, COUNT, 2);
    RUN(vector_multiply_f32, left, right, products, COUNT);
    for (int i = 0; i < COUNT; i++) assert_exactly(products[i], left[i] * right[i]);

    double doubles[2];
    RUN(vector_multiply_f64, (double[]){1e200, 0.1}, (double[]){2, -4}, doubles, 2);
    assert_values(double, doubles, 2e200, -0.4);
    int32_t integers[2];
    RUN(vector_multiply_i32, (int32_t[]){-6, 65537}, (int32_t[]){7, 65536}, integers, 2);
    assert_values(int32_t, integers, -42, 65536);
}

static void updates_in_place(void **state) {
    float start[COUNT], values[COUNT];
    fill_floats(start, COUNT, 3);
    memcpy(values, start, sizeof values);
    RUN(vector_cubic, values, 1.5F, COUNT);
    RUN(vector_saxpy, -3, start, values, COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_exactly(values[i], pow(start[i], 3) / 4 + 1.5 - 3 * start[i]);
}

/* OpenCL allows each function some units in the last place, and may flush what is below FLT_MIN. */
static void assert_within_bounds(float got, double exact, int units) {
    if (isnan(exact)) assert_true(isnan(got));
    else if (fabs(exact) > FLT_MAX) assert_exactly(got, copysign(INFINITY, exact));
    else assert_near(got, exact, fabs(exact) < FLT_MIN ? FLT_MIN : ldexp(units, ilogb(exact) - 23));
}

static void exponentials_keep_to_their_bounds(void **state) {
    enum { SAMPLES = 1 << 18 };
    static const float special[] = {0,       -0.0F,   1,      INFINITY, -INFINITY, NAN,
                                    FLT_MAX, FLT_MIN, 88.72F, 88.73F,   127.99F,   128};
    float *values = allocate(SAMPLES * sizeof *values),
          *results = allocate(4 * sizeof *results * SAMPLES);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        uint32_t bits = i * 16383U; /* through all exponents */
        memcpy(&values[i], &bits, sizeof bits);
        if (fabsf(values[i]) < FLT_MIN) values[i] = 1 + (float)(i % 1024) / 0x1p20F;
    }
    memcpy(values, special, sizeof special);
    RUN(numbers_exponentials, values, results, SAMPLES);
    for (size_t i = 0; i < SAMPLES; i++) {
        double value = values[i], exact[] = {exp(value), exp2(value), log(value), log2(value)};
        for (size_t k = 0; k < LENGTH(exact); k++)
            assert_within_bounds(results[4 * i + k], exact[k], 3);
    }
    free(values);
    free(results);
}

static void other_functions_keep_to_their_bounds(void **state) {
    enum { SAMPLES = 1 << 15, FUNCTIONS = 15 };
    /* The last four are nearest to multiples of pi / 2. */
    static const float special[] = {0,
                                    -0.0F,
                                    1,
                                    -1,
                                    2,
                                    -3,
                                    0.5F,
                                    -0.5F,
                                    INFINITY,
                                    -INFINITY,
                                    NAN,
                                    1e37F,
                                    -16777215,
                                    1.5707964F,
                                    3.1415927F,
                                    0x1.f9cbe2p7F,
                                    0x1.f37c8ap95F};
    static const int units[FUNCTIONS] = {3, 3, 2, 4, 4, 5, 4, 4, 5, 5, 16, 16, 16, 6, 4};
    float *left = allocate(SAMPLES * sizeof *left), *right = allocate(SAMPLES * sizeof *right),
          *results = allocate(FUNCTIONS * sizeof *results * SAMPLES);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        uint32_t bits = i * 131071U; /* through all exponents */
        memcpy(&left[i], &bits, sizeof bits);
        if (i % 2 || !isnormal(left[i])) left[i] = (float)(i % 4001) / 500 - 4;
        right[i] = (float)(i % 97) / 4 - 12;
        if (i >= LENGTH(special) * LENGTH(special)) continue;
        left[i] = special[i % LENGTH(special)];
        right[i] = special[i / LENGTH(special)];
    }
    RUN(numbers_elementary, left, right, results, SAMPLES);
    for (size_t i = 0; i < SAMPLES; i++) {
        double a = left[i], b = right[i];
        double exact[FUNCTIONS] = {expm1(a), log10(a), log1p(a),  sin(a),      cos(a),
                                   tan(a),   asin(a),  acos(a),   atan(a),     tanh(a),
                                   erf(a),   erfc(a),  pow(a, b), atan2(a, b), hypot(a, b)};
        for (size_t k = 0; k < FUNCTIONS; k++)
            assert_within_bounds(results[k * SAMPLES + i], exact[k], units[k]);
    }
    free(left);
    free(right);
    free(results);
}

static void grids_are_row_major(void **state) {
    int64_t cells[3][COUNT] = {{0}};
    RUN(vector_index_1d, cells[0], COUNT);
    RUN(vector_index_2d, cells[1], 15, 71);
    RUN(vector_index_3d, cells[2], 3, 5, 71);
    for (int rank = 0; rank < 3; rank++)
        for (int i = 0; i < COUNT; i++) assert_int_equal(cells[rank][i], i);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_wrap_and_never_trap),
        cmocka_unit_test(mixed_integers_take_a_type_that_holds_both),
        cmocka_unit_test(the_least_integer_stays_negative_under_abs),
        cmocka_unit_test(casts_saturate),
        cmocka_unit_test(floats_skip_nan_and_are_never_contracted),
        cmocka_unit_test(exponentials_keep_to_their_bounds),
        cmocka_unit_test(other_functions_keep_to_their_bounds),
        cmocka_unit_test(products_of_each_type),
        cmocka_unit_test(updates_in_place),
        cmocka_unit_test(grids_are_row_major),
    };
    return RUN_KNOWN(tests, count, words);
}
