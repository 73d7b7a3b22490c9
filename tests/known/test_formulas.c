/* Formulas have the values that bodies give them, and launches keep to `require`. */
#include "formulas.h"
#include "known.h"

#include <fenv.h>
#include <stdlib.h>

/* 1 / 0.1F is 9.99999985, whose nearest f32 is 10. */
static void a_float_formula_is_worked_out_in_its_own_type(void **state) {
    int64_t r[4];
    RUN(formulas_reciprocal, 0.1F, &r[0], &r[1], &r[2], &r[3]);
    assert_values(int64_t, r, 10, 10, 10, 10);
    /* 100 * 0.29 is 29 in f32, and just below it in f64. */
    RUN(formulas_literals, 100, &r[0], &r[1], &r[2]);
    assert_values(int64_t, r, 29, 28, 29, 28);
}

static void bounds_ignore_the_threads_rounding(void **state) {
    (void)state;
    int64_t r[4];
    fesetround(FE_DOWNWARD);
    kspec_status status = formulas_reciprocal_ref(0.1F, &r[0], &r[1], &r[2], &r[3]);
    fesetround(FE_TONEAREST);
    assert_ok(status);
    assert_values(int64_t, r, 10, 10, 10);
}

/* 0.1F + 1 is 1.1000000238 in f32, and the middle edge 0.6000000127 is no f32. */
static void the_ends_of_bins_keep_their_type_and_the_edges_are_f64(void **state) {
    uint32_t counts[2];
    RUN(formulas_ends, (double[]){0.600000012, 0.600000013, 1.10000002, 1.10000003}, 0.1F, counts,
        4);
    assert_values(uint32_t, counts, 1, 2);
}

static void a_launch_is_refused_where_a_body_would_wrap_a_formula(void **state) {
    int64_t r[2];
    RUN(formulas_twice, 32768, 65535, &r[0], &r[1]);
    assert_values(int64_t, r, 32767, 32767);
    assert_refused(TRY(formulas_twice, 32768, 65536, &r[0], &r[1]), KSPEC_BAD_ARGUMENT,
                   "line 26 needs 'a * b' to fit i32, but a is 32768 and b is 65536");
    RUN(formulas_once, 32768, 65536, &r[0]);
    assert_int_equal(r[0], 32768);
    RUN(formulas_shifted, 100, 2, &r[0], &r[1]);
    assert_values(int64_t, r, 25, 25);
    assert_refused(TRY(formulas_shifted, 100, 33, &r[0], &r[1]), KSPEC_BAD_ARGUMENT,
                   "needs 'a >> k' to shift within i32, but k is 33");
}

static void a_broken_requirement_runs_nothing(void **state) {
    const int32_t v[] = {4, 6, 8};
    float r = 0;
    RUN(formulas_pick, v, 2, -0.5F, &r, 3);
    assert_refused(TRY(formulas_pick, v, 3, 1, &r, 3), KSPEC_BAD_ARGUMENT,
                   "line 40 requires k < n, but k is 3 and n is 3");
    assert_refused(TRY(formulas_pick, v, -1, 1, &r, 3), KSPEC_BAD_ARGUMENT,
                   "line 40 requires k >= 0, but k is -1");
    assert_refused(TRY(formulas_pick, v, 0, INFINITY, &r, 3), KSPEC_BAD_ARGUMENT,
                   "line 41 requires isfinite(gain), but gain is inf");
    assert_refused(TRY(formulas_pick, v, 0, 1.0000001F, &r, 3), KSPEC_BAD_ARGUMENT,
                   "requires !(gain > 1 || gain < -1), but gain is 1.0000001");
    assert_exactly(r, -4);
}

static void require_is_no_reserved_word(void **state) {
    int32_t r = 0;
    RUN(formulas_own_name, 4, &r);
    assert_refused(TRY(formulas_own_name, 3, &r), KSPEC_BAD_ARGUMENT, "but require is 3");
    assert_int_equal(r, 4);
}

/* With the second radius, the loop would wrap to 11 turns over no taps. */
static void a_loop_may_repeat_an_extent(void **state) {
    const int32_t v[] = {1, 2, 3}, taps[] = {100, 10, 1};
    int32_t r[3];
    RUN(formulas_window, v, taps, 1, r, 3);
    assert_values(int32_t, r, 12, 123, 230);
    assert_refused(TRY(formulas_window, v, taps, INT32_MIN + 5, r, 3), KSPEC_BAD_ARGUMENT,
                   "needs '2 * radius' to fit i32");
}

static void an_earlier_result_can_be_tested_and_used(void **state) {
    int32_t value = 0;
    RUN(formulas_least, (int32_t[]){5, 3, 9}, &value, 3);
    assert_int_equal(value, 3);
    RUN(formulas_least, NULL, &value, 0);
    assert_int_equal(value, -1);
}

static void an_index_may_be_scaled_to_another_length(void **state) {
    int32_t r[5], levels[256];
    RUN(formulas_nearest, (int32_t[]){7, 8, 9}, r, 3, 5);
    assert_values(int32_t, r, 7, 7, 8, 8, 9);
    assert_refused(TRY(formulas_nearest, NULL, r, 0, 5), KSPEC_BAD_ARGUMENT, "requires m > 0");
    for (int i = 0; i < 256; i++) levels[i] = i;
    RUN(formulas_scaled, levels, 3, r, 5);
    assert_values(int32_t, r, 0, 85, 170, 0, 0);
    assert_refused(formulas_nearest_ref(levels, r, (size_t)1 << 32, (size_t)1 << 31),
                   KSPEC_BAD_ARGUMENT, "needs the product in 'i * m / n' to fit i64");
}

static void columns_are_scanned_in_place(void **state) {
    enum { HEIGHT = 701, WIDTH = 133 };
    uint32_t *cells = malloc(sizeof(uint32_t[HEIGHT][WIDTH]));
    uint64_t total = 0;
    for (uint32_t i = 0; i < HEIGHT * WIDTH; i++) cells[i] = i % WIDTH + 1;
    RUN(formulas_down, cells, cells, &total, HEIGHT, WIDTH);
    for (uint32_t i = 0; i < HEIGHT * WIDTH; i++)
        assert_int_equal(cells[i], (i / WIDTH + 1) * (i % WIDTH + 1));
    assert_int_equal(total, HEIGHT * WIDTH * (WIDTH + 1) / 2);
    free(cells);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_float_formula_is_worked_out_in_its_own_type),
        cmocka_unit_test(bounds_ignore_the_threads_rounding),
        cmocka_unit_test(the_ends_of_bins_keep_their_type_and_the_edges_are_f64),
        cmocka_unit_test(a_launch_is_refused_where_a_body_would_wrap_a_formula),
        cmocka_unit_test(a_broken_requirement_runs_nothing),
        cmocka_unit_test(require_is_no_reserved_word),
        cmocka_unit_test(a_loop_may_repeat_an_extent),
        cmocka_unit_test(an_earlier_result_can_be_tested_and_used),
        cmocka_unit_test(an_index_may_be_scaled_to_another_length),
        cmocka_unit_test(columns_are_scanned_in_place),
    };
    return RUN_KNOWN(tests, count, words);
}
