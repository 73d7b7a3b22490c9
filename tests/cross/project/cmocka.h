/* The part of cmocka that the tests use, for systems for which Debian has no build of it. The first
 * failure ends the program. */
#ifndef KSPEC_TESTS_CROSS_CMOCKA_H
#define KSPEC_TESTS_CROSS_CMOCKA_H

#include <kernspec/mingw.h> /* the tests work out expected values with these too */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

/* clang-format off */
#define cmocka_unit_test(function) {#function, function}
/* clang-format on */
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    run_tests(tests, sizeof(tests) / sizeof *(tests), setup, teardown)
#define cmocka_set_test_filter(pattern) ((void)(pattern))

#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define print_message(...) printf(__VA_ARGS__)
#define fail_msg(...) (print_error(__VA_ARGS__), _fail(__FILE__, __LINE__))
#define assert_true(condition) ((condition) ? (void)0 : fail_msg("not true: %s\n", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true(!(pointer))
#define assert_non_null(pointer) assert_true(pointer)
#define assert_ptr_equal(left, right) assert_true((const void *)(left) == (const void *)(right))
#define assert_int_equal(left, right) assert_true((uintmax_t)(left) == (uintmax_t)(right))
#define assert_int_not_equal(left, right) assert_true((uintmax_t)(left) != (uintmax_t)(right))
#define assert_string_equal(left, right) assert_true(strcmp(left, right) == 0)
#define assert_memory_equal(left, right, size) assert_true(memcmp(left, right, size) == 0)
#define assert_memory_not_equal(left, right, size) assert_true(memcmp(left, right, size) != 0)
#define skip()                                                                                     \
    do {                                                                                           \
        print_message("  skipped\n");                                                              \
        return;                                                                                    \
    } while (0)

void _fail(const char *file, int line); /* NOLINT(bugprone-reserved-identifier): cmocka's name */
int run_tests(const struct CMUnitTest *tests, size_t count, int (*setup)(void **),
              int (*teardown)(void **));

#endif
