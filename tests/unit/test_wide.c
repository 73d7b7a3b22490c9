/* 128-bit integers, against values worked out with arbitrary precision. */
#include "support/wide.h"
#include "testing.h"

#include <math.h>

#define assert_wide(value, digits)                                                                 \
    do {                                                                                           \
        Arena arena = {0};                                                                         \
        assert_string_equal(wide_text(&arena, value), digits);                                     \
        arena_free(&arena);                                                                        \
    } while (0)

static void carries_cross_the_halves(void **state) {
    (void)state;
    Wide largest = wide_unsigned(UINT64_MAX);
    assert_wide(wide(0), "0");
    assert_wide(wide_add(largest, wide(1)), "18446744073709551616");
    assert_wide(wide_subtract(wide(INT64_MIN), largest), "-27670116110564327423");
    assert_wide(wide_abs(wide(INT64_MIN)), "9223372036854775808");
    assert_wide(wide_multiply(largest, wide(-1000000000000)), "-18446744073709551615000000000000");
    assert_wide(wide_shift_right(wide_power_of_two(100), 37), "9223372036854775808");
    assert_wide(wide_shift_right(wide(-5), 1), "-3");
    assert_wide(wide_shift_right(wide(-5), 500), "-1");
}

static void order_spans_both_signednesses(void **state) {
    (void)state;
    assert_true(wide_compare(wide(-1), wide_unsigned(UINT64_MAX)) < 0);
    assert_wide(wide_min(wide(-1), wide_unsigned(UINT64_MAX)), "-1");
    assert_wide(wide_max(wide(-1), wide_unsigned(UINT64_MAX)), "18446744073709551615");
    assert_true(wide_to_i64(wide_unsigned(UINT64_MAX)) == INT64_MAX);
    assert_true(wide_to_i64(wide_negate(wide_power_of_two(90))) == INT64_MIN);
    assert_int_equal(wide_bits(wide(-256)), 9);
    assert_true(wide_product_fits(wide_power_of_two(61), wide_power_of_two(62)));
    assert_false(wide_product_fits(wide_unsigned(UINT64_MAX), wide_unsigned(UINT64_MAX)));
}

static void division_is_that_of_c(void **state) {
    (void)state;
    for (int left = -9; left <= 9; left++)
        for (int right = -4; right <= 4; right++) {
            assert_true(wide_to_i64(wide_divide(wide(left), wide(right))) ==
                        (right ? left / right : 0));
            assert_true(wide_to_i64(wide_remainder(wide(left), wide(right))) ==
                        (right ? left % right : 0));
        }
}

static void division_undoes_long_products(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        uint64_t divisor = next_random(&seed) >> i % 60 | 1, rest = next_random(&seed) % divisor;
        uint64_t quotient = next_random(&seed) >> 4;
        Wide whole = wide_add(wide_multiply(wide_unsigned(divisor), wide_unsigned(quotient)),
                              wide_unsigned(rest));
        assert_int_equal(
            wide_compare(wide_divide(whole, wide_unsigned(divisor)), wide_unsigned(quotient)), 0);
        assert_int_equal(
            wide_compare(wide_remainder(whole, wide_unsigned(divisor)), wide_unsigned(rest)), 0);
    }
}

static void floats_are_rounded_once(void **state) {
    (void)state;
    Wide large = wide_power_of_two(100), float_tie = wide_add(large, wide_power_of_two(76));
    assert_true(wide_to_float(float_tie) == 0x1p100F);
    assert_true(wide_to_float(wide_add(float_tie, wide(1))) == nextafterf(0x1p100F, INFINITY));
    assert_true(wide_to_double(wide_negate(float_tie)) == -0x1.000001p100);
    assert_wide(wide_from_double(-2.9), "-2");
    assert_wide(wide_from_double(1e20), "100000000000000000000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(carries_cross_the_halves), cmocka_unit_test(order_spans_both_signednesses),
        cmocka_unit_test(division_is_that_of_c),    cmocka_unit_test(division_undoes_long_products),
        cmocka_unit_test(floats_are_rounded_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
