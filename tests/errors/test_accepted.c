/* That the specs in accepted/ build at all is most of this test. */
#include "examples.h"
#include "forms.h"
#include "testing.h"

static void imports_and_awkward_comments_leave_a_working_op(void **state) {
    (void)state;
    int32_t result = 0;
    assert_ok(accepted_forms_documented_ref(&result));
    assert_int_equal(result, 129);
    assert_int_equal(ACCEPTED_FORMS_BINS, 256);
}

static void words_of_c_and_of_the_grammar_are_names(void **state) {
    (void)state;
    int32_t signs[2], sums[2], total = 0;
    assert_ok(accepted_forms_words_ref((int32_t[]){-2, -1}, 7, 30, 4, signs, &total, sums, 2));
    assert_values(int32_t, signs, 7, -7);
    assert_values(int32_t, sums, 34, 34);
    assert_int_equal(total, -2);
}

static void an_integer_meets_a_float_literal_in_f32_on_either_side(void **state) {
    (void)state;
    uint8_t same[2];
    assert_ok(accepted_forms_compared_ref(16777216, same));
    assert_values(uint8_t, same, 1, 1);
}

static void an_example_runs(void **state) {
    (void)state;
    uint8_t levels[3];
    assert_ok(examples_equalize_ref((uint8_t[]){9, 5, 7}, levels, 1, 3));
    assert_values(uint8_t, levels, 255, 85, 170);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(imports_and_awkward_comments_leave_a_working_op),
        cmocka_unit_test(words_of_c_and_of_the_grammar_are_names),
        cmocka_unit_test(an_integer_meets_a_float_literal_in_f32_on_either_side),
        cmocka_unit_test(an_example_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
