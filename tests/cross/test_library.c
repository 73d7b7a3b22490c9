/* The C reference where a system's math library is apt to be wrong. */
#include "library.h"
#include "testing.h"

#include <math.h>

/* Each product lies midway between two floats, so the least addend decides. */
static void fma_rounds_once(void **state) {
    (void)state;
    float single = 0;
    double real = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        assert_ok(library_fuse_f32_ref(0x1.001p0F, 0x1.001p0F, (float)sign * 0x1p-120F, &single));
        assert_values(float, &single, sign > 0 ? 0x1.002002p0F : 0x1.002p0F);
        assert_ok(library_fuse_f64_ref(0x1.0000004p0, -0x1.0000002p0, -sign * 0x1p-200, &real));
        assert_values(double, &real, sign > 0 ? -0x1.0000006000001p0 : -0x1.0000006p0);
    }
    assert_ok(library_fuse_f64_ref(1e300, 1e300, -(double)INFINITY, &real));
    assert_values(double, &real, -(double)INFINITY);
    assert_true(LIBRARY_FUSED == 0x1.0000006000001p0);
}

static void large_angles_are_reduced_exactly(void **state) {
    (void)state;
    const double expected[] = {-0.8522008497671888, 0.5232147853951389, -1.6287782256068988};
    double found[3];
    assert_ok(library_turn_ref(1e22, found));
    for (int i = 0; i < 3; i++) assert_true(fabs(found[i] - expected[i]) < 1e-15);
    assert_true(fabs(LIBRARY_ALMOST_ZERO - 1.2246467991473532e-16) < 1e-30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fma_rounds_once),
        cmocka_unit_test(large_angles_are_reduced_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
