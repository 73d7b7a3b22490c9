/* Matrices and simulations, against closed forms and values worked out elsewhere. */
#include "known.h"
#include "matrix.h"
#include "science.h"

enum { ROWS = 5, COLUMNS = 300 };

static void a_matrix_times_a_vector_is_exact_on_whole_numbers(void **state) {
    float matrix[ROWS * COLUMNS], vector[COLUMNS], product[ROWS];
    fill_floats(matrix, LENGTH(matrix), 1);
    fill_floats(vector, COLUMNS, 2);
    RUN(matrix_times_vector, matrix, vector, product, ROWS, COLUMNS);
    for (int y = 0; y < ROWS; y++) {
        double total = 0;
        for (int x = 0; x < COLUMNS; x++) total += matrix[y * COLUMNS + x] * vector[x];
        assert_exactly(product[y], total);
    }
}

/* A row that rises in equal steps gives a geometric series, wherever it starts. */
static void softmax_survives_values_that_would_overflow(void **state) {
    float matrix[ROWS * COLUMNS], shares[ROWS * COLUMNS];
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            matrix[y * COLUMNS + x] = (float)(1000 * (y - 2)) + (float)((y + 1) * x) / 64;
    RUN(matrix_softmax, matrix, shares, ROWS, COLUMNS);
    for (int y = 0; y < ROWS; y++) {
        const double step = (y + 1) / 64.0, first = expm1(step) / expm1(step * COLUMNS);
        for (int x = 0; x < COLUMNS; x++)
            assert_near(shares[y * COLUMNS + x] / (first * exp(step * x)), 1, 1e-5);
    }
}

/* The last point is as near to one centre as to another, and the last centre attracts none. */
static void kmeans_moves_centres_to_their_means(void **state) {
    static const float points[] = {1, 2, 3, 4, 9, 9, 8, 12, -1, 0, 0, -3, 11, 13, 8, 8, 5, 5, 5, 5},
                       centres[] = {10, 10, 10, 10, 0, 0, 0, 0, -50, 0, 50, 0};
    int32_t labels[5];
    float moved[12];
    RUN(science_kmeans, points, centres, labels, moved, 5, 3);
    assert_values(int32_t, labels, 1, 0, 1, 0, 0);
    static const double means[] = {25 / 3.0, 9, 7, 25 / 3.0, 0, 1, 1.5, 0.5, -50, 0, 50, 0};
    for (size_t i = 0; i < LENGTH(means); i++) assert_near(moved[i], means[i], 1e-5);
}

/* Between insulating walls a product of cosines keeps its shape, and shrinks by a known factor. */
static void heat_damps_a_cosine(void **state) {
    enum { PLANES = 4, CELLS = PLANES * ROWS * COLUMNS };
    const double rate = 0.125, across = 40 * M_PI / COLUMNS, down = 2 * M_PI / ROWS,
                 deep = M_PI / PLANES;
    float now[CELLS], next[CELLS], *cell = now;
    for (int z = 0; z < PLANES; z++)
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++)
                *cell++ = (float)(cos(deep * (z + 0.5)) * cos(down * (y + 0.5)) *
                                  cos(across * (x + 0.5)));
    RUN(science_heat, now, (float)rate, next, PLANES, ROWS, COLUMNS);
    const double factor = 1 - 2 * rate * (3 - cos(across) - cos(down) - cos(deep));
    for (int i = 0; i < CELLS; i++) assert_near(next[i], factor * now[i], 1e-6);
}

/* Worked out in f64 with Python's statistics.NormalDist, the puts by their own formula. */
static void options_have_their_known_prices(void **state) {
    static const double calls[] = {4.759422, 13.269677, 1.855654},
                        puts[] = {0.808599, 3.753418, 12.074857};
    float call[3], put[3];
    RUN(science_black_scholes, (float[]){42, 100, 30}, (float[]){40, 100, 60},
        (float[]){0.5F, 1, 4}, 0.1F, 0.2F, call, put, 3);
    for (int i = 0; i < 3; i++) {
        assert_near(call[i], calls[i], 1e-4);
        assert_near(put[i], puts[i], 1e-4);
    }
}

/* From -2 to 1 along the real axis and along the line through i. The set holds -2, -1, 0 and i. */
static void mandelbrot_counts_steps_to_escape(void **state) {
    uint16_t steps[8];
    RUN(science_mandelbrot, (float[]){-2, 0}, 1, 1000, steps, 2, 4);
    assert_values(uint16_t, steps, 1000, 1000, 1000, 3, 1, 3, 1000, 2);
}

/* The hits were counted in Python's exact integers. */
static void random_points_estimate_pi(void **state) {
    uint64_t hits = 0;
    float estimate = 0;
    RUN(science_pi, 100000, 7, &hits, &estimate);
    assert_int_equal(hits, 78470);
    assert_near(estimate, 4e-5 * (double)hits, 1e-6);
    assert_near(estimate, M_PI, 0.02);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matrix_times_a_vector_is_exact_on_whole_numbers),
        cmocka_unit_test(softmax_survives_values_that_would_overflow),
        cmocka_unit_test(kmeans_moves_centres_to_their_means),
        cmocka_unit_test(heat_damps_a_cosine),
        cmocka_unit_test(options_have_their_known_prices),
        cmocka_unit_test(mandelbrot_counts_steps_to_escape),
        cmocka_unit_test(random_points_estimate_pi),
    };
    return RUN_KNOWN(tests, count, words);
}
