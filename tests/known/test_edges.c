/* The stock ops at the ends of what they take. */
#include "contrast.h"
#include "filter.h"
#include "histogram.h"
#include "known.h"
#include "matrix.h"
#include "scan.h"

#include <stdlib.h>

static void blur_needs_a_sigma_above_0(void **state) {
    const uint8_t source[] = {10, 200, 30, 90};
    uint8_t result[4];
    assert_refused(TRY(filter_blur, source, 2, 0, result, 2, 2), KSPEC_BAD_ARGUMENT,
                   "requires sigma > 0, but sigma is 0");
    assert_refused(TRY(filter_blur, source, 2, NAN, result, 2, 2), KSPEC_BAD_ARGUMENT, "sigma > 0");
    RUN(filter_blur, source, 2, 1e-44F, result, 2, 2);
    assert_memory_equal(result, source, sizeof source);
}

static void clahe_needs_a_limit_above_0(void **state) {
    uint8_t result = 0;
    assert_refused(TRY(contrast_clahe, (uint8_t[]){1}, 0, &result, 1, 1), KSPEC_BAD_ARGUMENT,
                   "requires limit > 0, but limit is 0");
}

static void spanning_counts_the_finite_values(void **state) {
    const float data[] = {1, INFINITY, 2, NAN, 5, -INFINITY, 4.5F};
    float least = 0, most = 0;
    uint32_t counts[4];
    RUN(histogram_spanning, data, &least, &most, counts, LENGTH(data), 4);
    assert_exactly(least, 1);
    assert_exactly(most, 5);
    assert_values(uint32_t, counts, 1, 1, 0, 2);
}

static void softmax_masks_minus_infinity(void **state) {
    float shares[3];
    RUN(matrix_softmax, (float[]){7, -INFINITY, 7}, shares, 1, 3);
    assert_values(float, shares, 0.5F, 0, 0.5F);
}

/* The refusals come before any byte is read. */
static void counts_that_could_wrap_are_refused(void **state) {
    (void)state;
    uint8_t byte = 0;
    assert_refused(contrast_otsu_ref(&byte, &(int64_t){0}, &byte, 65536, 65536), KSPEC_BAD_ARGUMENT,
                   "requires h * w < 1 << 32");
    assert_refused(histogram_joint_ref(&byte, &byte, (uint32_t[1024]){0}, 65536, 65536),
                   KSPEC_BAD_ARGUMENT, "requires h * w < 1 << 32");
}

/* 257 rows of 65,537 white pixels sum to exactly 2^32 - 1. */
static void an_integral_image_never_wraps_unasked(void **state) {
    const size_t columns = 65537, fitting = 257 * columns, count = fitting + columns;
    uint8_t *white = memset(allocate(count), 255, count);
    uint64_t *wide = allocate(count * sizeof *wide);
    uint32_t *narrow = allocate(count * sizeof *narrow);
    RUN(scan_integral, white, narrow, 257, columns);
    assert_int_equal(narrow[fitting - 1], UINT32_MAX);
    assert_refused(TRY(scan_integral, white, narrow, 258, columns), KSPEC_BAD_ARGUMENT,
                   "but h is 258 and w is 65537");
    RUN(scan_integral_wide, white, wide, 258, columns);
    assert_int_equal(wide[count - 1], 4311679230);
    RUN(scan_integral_wrapping, white, narrow, 258, columns);
    assert_int_equal(narrow[count - 1], 4311679230 - 4294967296);
    free(white);
    free(wide);
    free(narrow);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blur_needs_a_sigma_above_0),
        cmocka_unit_test(clahe_needs_a_limit_above_0),
        cmocka_unit_test(spanning_counts_the_finite_values),
        cmocka_unit_test(softmax_masks_minus_infinity),
        cmocka_unit_test(counts_that_could_wrap_are_refused),
        cmocka_unit_test(an_integral_image_never_wraps_unasked),
    };
    /* A CPU driver is slow to build GPU kernels, and tests/ops holds these to the reference. */
    if (count > 1 && strcmp(words[1], "--brief") == 0) cmocka_set_test_filter("spanning_*");
    return RUN_KNOWN(tests, count, words);
}
