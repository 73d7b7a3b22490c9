/* Runs each test on a device, or with the argument "reference" through the C reference. */
#ifndef KSPEC_TESTS_KNOWN_H
#define KSPEC_TESTS_KNOWN_H

#include "testing.h"

#include <math.h>

/* Both need the test's `state`, which holds a context unless the reference is under test. */
#define TRY(op, ...) (*state ? op##_host(*state, __VA_ARGS__) : op##_ref(__VA_ARGS__))
#define RUN(op, ...) assert_ok(*state ? op##_host(*state, __VA_ARGS__) : op##_ref(__VA_ARGS__))

#define RUN_KNOWN(tests, count, words)                                                             \
    ((count) > 1 && strcmp((words)[1], "reference") == 0                                           \
         ? cmocka_run_group_tests(tests, NULL, NULL)                                               \
         : cmocka_run_group_tests(tests, open_context, close_context))

/* Unlike cmocka's own, this refuses NaN. */
#define assert_near(got, expected, margin) check_near(got, expected, margin, __FILE__, __LINE__)
#define assert_exactly(got, expected) assert_near(got, expected, 0)

static inline void check_near(double got, double expected, double margin, const char *file,
                              int line) {
    if (got == expected || fabs(got - expected) <= margin) return;
    print_error("%.17g is not within %g of %.17g\n", got, margin, expected);
    _fail(file, line);
}

static inline void fill_bytes(uint8_t *bytes, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)next_random(&seed);
}

/* Whole numbers from -32 to 31, whose sums and products are exact in any order. */
static inline void fill_floats(float *values, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++) values[i] = (float)(next_random(&seed) % 64) - 32;
}

#endif
