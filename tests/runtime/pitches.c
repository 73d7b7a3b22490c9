/* The `_host_pitched` functions, on regions of larger arrays. */
#include "grids.h"

static void regions_need_no_copy(void **state) {
    const uint32_t source[] = {1, 2, 0, 3, 4};
    uint32_t target[] = {9, 9, 9, 9, 9, 9, 9};
    assert_ok(sample_add_host_pitched(*state, source, 12, 10, target + 1, 16, 2, 2));
    assert_values(uint32_t, target, 9, 11, 12, 9, 9, 13, 14);
    assert_ok(sample_add_host_pitched(*state, source, 12, 0, target, 0, 2, 2));
    assert_values(uint32_t, target, 1, 2, 3, 4, 9);
    assert_ok(sample_add_host_pitched(*state, NULL, 8, 0, NULL, 8, 0, 2));
}

static void regions_may_interleave_or_be_the_same(void **state) {
    uint32_t grid[] = {1, 2, 0, 0, 3, 4, 0, 0};
    assert_ok(sample_add_host_pitched(*state, grid, 16, 10, grid + 2, 16, 2, 2));
    assert_ok(sample_add_host_pitched(*state, grid, 16, 100, grid, 16, 2, 2));
    assert_values(uint32_t, grid, 101, 102, 11, 12, 103, 104, 13, 14);
}

/* Large enough for a CPU device to work in the caller's memory. */
static void a_large_region_keeps_its_gaps(void **state) {
    const size_t rows = 600, columns = 512, pitch = columns * sizeof(uint32_t);
    uint32_t *grid = allocate(rows * pitch);
    for (size_t i = 0; i < rows * columns; i++) grid[i] = (uint32_t)i;
    assert_ok(sample_add_host_pitched(*state, grid + 3, pitch, 7, grid + 3, pitch, rows, 500));
    size_t wrong = 0;
    for (size_t i = 0; i < rows * columns; i++)
        wrong += grid[i] != (i % columns >= 3 && i % columns < 503 ? i + 7 : i);
    assert_int_equal(wrong, 0);
    free(grid);
}

static void each_outer_axis_has_a_pitch(void **state) {
    const uint32_t source[] = {1, 0, 2, 0, 0, 3, 0, 4}, steps[] = {10, 20};
    uint32_t target[] = {9, 9, 9, 9, 9};
    assert_ok(sample_lift_host_pitched(*state, source, SIZES(20, 8), steps, target, SIZES(12, 0), 2,
                                       2, 1));
    assert_values(uint32_t, target, 11, 12, 9, 23, 24);
    assert_ok(sample_lift_host_pitched(*state, source, SIZES(0, 8), steps, target, NULL, 2, 2, 1));
    assert_values(uint32_t, target, 11, 12, 20, 20, 24);
}

static void pitches_are_checked(void **state) {
    uint32_t grid[] = {1, 2, 3, 4, 5, 6}, other[6] = {0};
    assert_refused(sample_add_host_pitched(*state, other, 4, 0, grid, 0, 2, 2), KSPEC_BAD_SHAPE,
                   "values: the pitch 4 is less than the 8 bytes");
    assert_refused(sample_add_host_pitched(*state, other, 0, 0, grid, 10, 2, 2), KSPEC_BAD_SHAPE,
                   "sums: the stride 10 is not a multiple");
    assert_refused(sample_add_host_pitched(*state, other, (size_t)-8, 0, grid, 0, 2, 2),
                   KSPEC_BAD_SHAPE, "is negative");
    assert_refused(sample_add_host_pitched(*state, grid, 16, 1, grid + 2, 12, 2, 2), KSPEC_OVERLAP,
                   "'sums' overlaps 'values'");
    assert_refused(sample_add_host_pitched(*state, NULL, 0, 1, grid, 0, 2, 2), KSPEC_BAD_ARGUMENT,
                   "'values' is NULL");
    assert_refused(sample_add_host_pitched(NULL, other, 0, 1, grid, 0, 2, 2), KSPEC_BAD_ARGUMENT,
                   "context");
    assert_values(uint32_t, grid, 1, 2, 3, 4, 5, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_need_no_copy),
        cmocka_unit_test(regions_may_interleave_or_be_the_same),
        cmocka_unit_test(a_large_region_keeps_its_gaps),
        cmocka_unit_test(each_outer_axis_has_a_pitch),
        cmocka_unit_test(pitches_are_checked),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
