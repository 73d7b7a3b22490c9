/* Ragged grids. */
#include "keyed.h"
#include "known.h"
#include "sparse.h"

static void rows_of_any_length_match_a_loop(void **state) {
    enum { ROWS = 3000, ENTRIES = 200000, COLUMNS = 100 };
    int32_t start[ROWS + 1] = {0}, *column = allocate(ENTRIES * sizeof *column);
    float *value = allocate(ENTRIES * sizeof *value), v[COLUMNS], product[ROWS];
    uint64_t seed = 1;
    fill_floats(value, ENTRIES, 2);
    fill_floats(v, COLUMNS, 3);
    for (int k = 0; k < ENTRIES; k++) column[k] = (int32_t)(next_random(&seed) % (COLUMNS + 2)) - 1;
    for (int row = 0; row < ROWS; row++)
        start[row + 1] = start[row] + (row == 700         ? 120000
                                       : row % 1000 < 300 ? 0
                                                          : (int)(next_random(&seed) % 40));
    start[10] = INT32_MIN, start[2500] = 5, start[ROWS] = INT32_MAX;
    RUN(sparse_multiply, start, column, value, v, product, ROWS, ENTRIES, COLUMNS);
    for (int row = 0; row < ROWS; row++) {
        double sum = 0;
        for (int k = start[row] < 0 ? 0 : start[row]; k < start[row + 1] && k < ENTRIES; k++)
            sum += column[k] >= 0 && column[k] < COLUMNS ? value[k] * v[column[k]] : 0;
        assert_exactly(product[row], sum);
    }
    free(column);
    free(value);
}

static void a_long_row_is_summed_accurately(void **state) {
    enum { ENTRIES = 4000000 };
    int32_t *column = allocate(ENTRIES * sizeof *column);
    float *value = allocate(ENTRIES * sizeof *value), product = 0;
    for (int k = 0; k < ENTRIES; k++) column[k] = 0, value[k] = 0.1F;
    RUN(sparse_multiply, (int32_t[]){0, ENTRIES}, column, value, (float[]){1}, &product, 1, ENTRIES,
        1);
    assert_near(product, (double)0.1F * ENTRIES, 0.5);
    free(column);
    free(value);
}

static void bounds_may_lie_anywhere(void **state) {
    const int64_t start[] = {INT64_MAX - 5, 9, INT64_MIN, INT64_MAX, -2, 4},
                  end[] = {INT64_MAX, 3, INT64_MIN + 2, INT64_MIN, 7, 4};
    uint64_t count[6];
    int64_t least[6], peak[6];
    RUN(keyed_extremes, start, end, count, least, peak, 6);
    assert_memory_equal(count, ((uint64_t[]){5, 0, 2, 0, 9, 0}), sizeof count);
    assert_memory_equal(
        least, ((int64_t[]){INT64_MAX - 5, INT64_MAX, INT64_MIN, INT64_MAX, -2, INT64_MAX}),
        sizeof least);
    assert_memory_equal(peak, ((int64_t[]){1, -1, 1, -1, 1, -1}), sizeof peak);
}

/* The matrix has 2.5 on its diagonal, and -1 on either side. */
static void conjugate_gradients_find_the_solution(void **state) {
    enum { SIDE = 2000 };
    int32_t start[SIDE + 1] = {0}, column[3 * SIDE], entries = 0, steps = 0;
    float value[3 * SIDE], solution[SIDE], b[SIDE] = {0}, x[SIDE] = {0};
    fill_floats(solution, SIDE, 4);
    for (int row = 0; row < SIDE; start[++row] = entries) {
        for (int k = row > 0 ? row - 1 : 0; k <= row + 1 && k < SIDE; k++, entries++) {
            column[entries] = k, value[entries] = k == row ? 2.5F : -1;
            b[row] += value[entries] * solution[k];
        }
    }
    RUN(sparse_solve, start, column, value, b, 1e-3F, 500, x, &steps, SIDE, entries);
    assert_true(steps >= 15 && steps <= 30); /* each step halves the error */
    for (int k = 0; k < SIDE; k++) assert_near(x[k], solution[k], 1e-3);
    RUN(sparse_solve, start, column, value, b, 1e-3F, 500, solution, &steps, SIDE, entries);
    assert_int_equal(steps, 0);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_any_length_match_a_loop),
        cmocka_unit_test(a_long_row_is_summed_accurately),
        cmocka_unit_test(bounds_may_lie_anywhere),
        cmocka_unit_test(conjugate_gradients_find_the_solution),
    };
    return RUN_KNOWN(tests, count, words);
}
