/* Launches that are refused write nothing, and their near neighbours are allowed. */
#include "grids.h"

#include <kernspec/descriptor.h>
#include <math.h>

static void a_wrong_shape_is_named(void **state) {
    kspec_u32_2d input = new_grid(*state, 4, 8, 0), output = new_grid(*state, 8, 4, 100);
    cl_event done = (cl_event)state;
    assert_refused(sample_add(KSPEC_LAUNCH(.done = &done), input, 1, output), KSPEC_BAD_SHAPE,
                   "sample_add: 'sums' has the shape [8, 4], but must be [h, w] = [4, 8]");
    assert_null(done);
    assert_int_equal(kspec_last_opencl_error(), CL_SUCCESS);
    assert_counts_from(output, 100);
    kspec_u32_2d_free(&input);
    kspec_u32_2d_free(&output);
}

static void a_missing_argument_is_named(void **state) {
    kspec_u32_2d grid = new_grid(*state, 4, 8, 0);
    uint32_t value = 1;
    assert_refused(sample_add(NULL, (kspec_u32_2d){0}, 1, grid), KSPEC_BAD_ARGUMENT,
                   "values: the array was never made");
    assert_refused(sample_add(KSPEC_LAUNCH(.wait_count = 1), grid, 1, grid), KSPEC_BAD_ARGUMENT,
                   "wait list is NULL");
    assert_refused(sample_add_host(NULL, &value, 1, &value, 1, 1), KSPEC_BAD_ARGUMENT, "context");
    assert_refused(sample_add_host(*state, NULL, 1, &value, 1, 1), KSPEC_BAD_ARGUMENT,
                   "'values' is NULL");
    assert_refused(sample_add_ref(&value, 1, NULL, 1, 1), KSPEC_BAD_ARGUMENT, "'sums' is NULL");
    assert_refused(sample_add_ref(&value, 1, &value, SIZE_MAX, 2), KSPEC_BAD_SHAPE, "too large");
    assert_int_equal(value, 1);
    assert_counts_from(grid, 0);
    kspec_u32_2d_free(&grid);
}

static void overlapping_outputs_are_refused(void **state) {
    kspec_u32_2d grid = new_grid(*state, 4, 8, 0), other = new_grid(*state, 2, 8, 0), folded;
    assert_refused(sample_add(NULL, slice_of(grid, 0, 0, 4, 4), 1, slice_of(grid, 0, 3, 4, 4)),
                   KSPEC_OVERLAP, "'sums' overlaps 'values'; it may be the very same view");
    assert_refused(sample_flip(NULL, grid, grid), KSPEC_OVERLAP, "'flipped' overlaps 'values'");
    assert_ok(kspec_u32_2d_wrap(*state, &folded, grid.array.memory, 0, SIZES(2, 8), SIZES(28, 4)));
    assert_refused(sample_add(NULL, other, 1, folded), KSPEC_OVERLAP, "overlap each other");
    assert_counts_from(grid, 0);
    kspec_u32_2d_free(&folded);
    kspec_u32_2d_free(&other);
    kspec_u32_2d_free(&grid);
}

static void side_by_side_and_in_place_are_allowed(void **state) {
    kspec_u32_2d grid = new_grid(*state, 2, 4, 0), left = slice_of(grid, 0, 0, 2, 2);
    assert_ok(sample_add(NULL, left, 10, slice_of(grid, 0, 2, 2, 2)));
    assert_ok(sample_add(NULL, left, 20, left));
    assert_grid(grid, 20, 21, 10, 11, 24, 25, 14, 15);
    kspec_u32_2d_free(&grid);
}

static void host_memory_follows_the_same_overlap_rules(void **state) {
    uint32_t values[4] = {1, 2, 3, 4};
    assert_refused(sample_add_host(*state, values, 1, values + 1, 1, 3), KSPEC_OVERLAP, "shifted");
    assert_refused(sample_flip_ref(values, values, 2, 2), KSPEC_OVERLAP, "overlaps");
    assert_ok(sample_add_host(*state, values, 10, values, 1, 4));
    assert_values(uint32_t, values, 11, 12, 13, 14);
}

static void a_bad_range_leaves_the_counts_alone(void **state) {
    const float ranges[][2] = {{4, 0}, {1, 1}, {NAN, 1}, {0, INFINITY}, {1, 1.0000001F}};
    uint32_t found[4] = {5, 6, 7, 8};
    kspec_u32_2d grid = new_grid(*state, 1, 4, 0);
    kspec_u32_1d counts;
    assert_ok(kspec_u32_1d_new(*state, &counts, found, 4));
    for (size_t i = 0; i < LENGTH(ranges); i++) {
        float low = ranges[i][0], high = ranges[i][1];
        assert_refused(sample_spread(NULL, grid, low, high, counts), KSPEC_BAD_ARGUMENT, "range");
        assert_refused(sample_spread_host(*state, NULL, low, high, found, 0, 0), KSPEC_BAD_ARGUMENT,
                       "range");
        assert_refused(sample_spread_ref(NULL, low, high, found, 0, 0), KSPEC_BAD_ARGUMENT,
                       "range");
    }
    assert_values(uint32_t, found, 5, 6, 7, 8);
    assert_ok(kspec_u32_1d_read(counts, found));
    assert_values(uint32_t, found, 5, 6, 7, 8);
    kspec_u32_1d_free(&counts);
    kspec_u32_2d_free(&grid);
}

static void another_descriptor_version_is_refused(void **state) {
    const kspec_op future = {.version = KSPEC_DESCRIPTOR_VERSION + 1};
    const char *advice = "run the runtime's own kspecc again";
    assert_refused(kspec_run(&future, NULL, NULL), KSPEC_BAD_VERSION, advice);
    assert_refused(kspec_run_host(&future, *state, NULL, NULL), KSPEC_BAD_VERSION, advice);
    assert_refused(kspec_run_reference(&future, NULL, NULL), KSPEC_BAD_VERSION, advice);
}

static void build_only_checks_but_does_not_run(void **state) {
    kspec_u32_2d grid = new_grid(*state, 4, 8, 0);
    cl_event done = NULL;
    assert_refused(sample_add(KSPEC_LAUNCH(.build_only = 1), grid, 1, slice_of(grid, 0, 0, 1, 1)),
                   KSPEC_BAD_SHAPE, "'sums'");
    assert_ok(sample_add(KSPEC_LAUNCH(.done = &done, .build_only = 1), grid, 1, grid));
    await(done);
    assert_counts_from(grid, 0);
    assert_ok(sample_add(NULL, grid, 1, grid));
    assert_counts_from(grid, 1);
    kspec_u32_2d_free(&grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_shape_is_named),
        cmocka_unit_test(a_missing_argument_is_named),
        cmocka_unit_test(overlapping_outputs_are_refused),
        cmocka_unit_test(side_by_side_and_in_place_are_allowed),
        cmocka_unit_test(host_memory_follows_the_same_overlap_rules),
        cmocka_unit_test(a_bad_range_leaves_the_counts_alone),
        cmocka_unit_test(another_descriptor_version_is_refused),
        cmocka_unit_test(build_only_checks_but_does_not_run),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
