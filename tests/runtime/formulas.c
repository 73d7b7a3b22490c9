/* The formulas of descriptors, with no device. */
#include "resolve.h"
#include "testing.h"

#include <math.h>

#define LARGEST "9223372036854775807"
#define LEAST "(-" LARGEST " - 1)"

static kspec_status evaluate(const char *formula, Number *value) {
    const kspec_step steps[] = {{KSPEC_LET, "$value", formula}, {KSPEC_END, NULL, NULL}};
    const kspec_op op = {.checks = steps};
    Script script;
    kspec_status status = kspec_script_compile(&script, &op, false);
    if (!status) status = kspec_resolve_checks(&script, &(Call){0});
    if (!status) *value = step_value(&script, script.steps, 0);
    kspec_script_free(&script);
    return status;
}

static void integers_follow_c(void **state) {
    (void)state;
    const struct {
        const char *formula;
        int64_t value;
    } cases[] = {
        {"1 + 2 * 3", 7},
        {"(1 + 2) * 3", 9},
        {"10 - 3 - 2", 5},
        {"-7 / 2", -3},
        {"-7 % 2", -1},
        {"1 << 2 + 1", 8},
        {"-8 >> 1", -4},
        {"-5 & 15", 11},
        {"6 & 2 == 2", 0},
        {"!3 + 1", 1},
        {"1 || 0 && 0", 1},
        {"2 <= 2 && 3 >= 3 && 1 != 2", 1},
        {"2 < 2 || 3 > 3", 0},
        {"0 ? 1 : 0 ? 2 : 3", 3},
        {"1 ? 0 ? 4 : 5 : 6", 5},
        {"5 / 0", 0},
        {"5 % 0", 0},
        {LEAST " % -1", 0},
        {"min(2, -3) * max(4, 5)", -15},
        {"abs(-4)", 4},
        {"cover(9, 4)", 3},
        {"cover(8, 4)", 2},
        {"cover(0, 4)", 0},
        {"power(100)", 64},
        {"power(0)", 0},
        {"lowest(24)", 8},
        {"before(9223372036854775808)", INT64_MAX},
        {"distance(-2, 5)", 7},
        {"fraction(1, 4)", INT64_C(1) << 62},
        {"int(-2.9)", -2},
        {"int(0.0 / 0.0)", 0},
        {"int(ldexp(1, 70))", INT64_MAX},
        {"18446744073709551615 > -1", 1},
        {"0.0 / 0.0 == 0.0 / 0.0", 0},
        {"isnan(0.0 / 0.0) + 2 * isnan(1.0 / 0.0)", 1},
        {"isinf(-1.0 / 0.0) + 2 * isinf(0.0 / 0.0)", 1},
        {"isfinite(1.5) + 2 * isfinite(1.0 / 0.0) + 4 * isfinite(0.0 / 0.0)", 1},
        {"3037000499 * 3037000499", 9223372030926249001},
        {"0 ? " LARGEST " + 1 : 2", 2},
        {"0 && " LARGEST " + 1", 0},
        {"1 || " LARGEST " + 1", 1},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Number value = {0};
        assert_ok(evaluate(cases[i].formula, &value));
        if (value.kind != NUMBER_INTEGER || value.integer != cases[i].value)
            fail_msg("%s is %lld", cases[i].formula, (long long)value.integer);
    }
}

static void reals_are_exact(void **state) {
    (void)state;
    const struct {
        const char *formula;
        double value;
    } cases[] = {
        {"0.1", 0.1},
        {"f32(0.1)", 0.1F},
        {"f32((1 << 60) + (1 << 36) + 1)", 0x1.000002p60},
        {"f64(1) / 4", 0.25},
        {"sqrt(16)", 4},
        {"floor(-1.5)", -2},
        {"ceil(1.25)", 2},
        {"ldexp(3, -1)", 1.5},
        {"abs(0.5 - 2)", 1.5},
        {"min(0.0 / 0.0, 2.0)", 2},
        {"1.0 / 0", INFINITY},
        {"f64(9223372036854775808)", 0x1p63},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Number value = {0};
        assert_ok(evaluate(cases[i].formula, &value));
        if (value.kind != NUMBER_REAL || value.real != cases[i].value)
            fail_msg("%s is %g", cases[i].formula, value.real);
    }
}

static void a_distance_may_need_all_64_bits(void **state) {
    (void)state;
    Number value = {0};
    assert_ok(evaluate("distance(" LEAST ", " LARGEST ")", &value));
    assert_int_equal(value.kind, NUMBER_HUGE);
    assert_int_equal(value.integer, UINT64_MAX);
}

static void overflows_are_refused(void **state) {
    (void)state;
    const char *const formulas[] = {
        "1 + " LARGEST,
        "0 - " LEAST,
        "-" LEAST,
        "abs(" LEAST ")",
        "(" LEAST " / -1)",
        "before(" LEAST ")",
        "4294967296 * 4294967296",
        "3037000500 * 3037000500",
        "1 << 63",
        "1 << -1",
        "distance(1, 0)",
        "distance(-1, 18446744073709551615)",
        "min(1 << 63, 0)",
        "fraction(1, 0)",
    };
    for (size_t i = 0; i < LENGTH(formulas); i++)
        assert_refused(evaluate(formulas[i], &(Number){0}), KSPEC_BAD_SHAPE, "overflows 64 bits");
}

static void malformed_formulas_are_refused(void **state) {
    (void)state;
    const char *const formulas[] = {"1 +",      "(1",  "1 ? 2",           "unknown",
                                    "min(1, 2", "1 2", "1, 2, 3, 4, 5, 6"};
    for (size_t i = 0; i < LENGTH(formulas); i++)
        assert_refused(evaluate(formulas[i], &(Number){0}), KSPEC_BAD_VERSION, "malformed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_follow_c),
        cmocka_unit_test(reals_are_exact),
        cmocka_unit_test(a_distance_may_need_all_64_bits),
        cmocka_unit_test(overflows_are_refused),
        cmocka_unit_test(malformed_formulas_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
