/* Making, wrapping, slicing and freeing arrays, and who owns what. */
#include "grids.h"

static void assert_zeroed(kspec_u32_2d grid) {
    assert_null(grid.array.context);
    assert_null(grid.array.memory);
    assert_false(grid.array.owns || grid.array.shape[0] || grid.array.shape[1]);
}

static kspec_u32_2d garbage(void) {
    kspec_u32_2d grid;
    memset(&grid, 0x5a, sizeof grid);
    return grid;
}

static cl_uint references(cl_mem memory) {
    cl_uint count = 0;
    clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

static void a_new_array_is_dense(void **state) {
    kspec_u32_2d grid = new_grid(*state, 2, 3, 10);
    assert_values(size_t, grid.array.shape, 2, 3);
    assert_values(size_t, grid.array.strides, 12, 4);
    assert_grid(grid, 10, 11, 12, 13, 14, 15);
    kspec_u32_2d_free(&grid);
    assert_zeroed(grid);
}

static void an_empty_array_needs_no_memory(void **state) {
    kspec_u32_2d empty = new_grid(*state, 0, 5, 0), wrapped;
    assert_null(empty.array.memory);
    assert_ok(kspec_u32_2d_wrap(*state, &wrapped, NULL, 0, SIZES(0, 5), NULL));
    assert_ok(kspec_u32_2d_read(empty, NULL));
    assert_ok(kspec_u32_2d_write(empty, NULL));
    assert_ok(kspec_u32_2d_copy(wrapped, empty));
    kspec_u32_2d_free(&empty);
    kspec_u32_2d_free(&wrapped);
}

static void a_failed_new_zeroes_the_array(void **state) {
    const struct {
        kspec_context *context;
        size_t extent;
        kspec_status status;
        const char *words;
    } cases[] = {
        {NULL, 1, KSPEC_BAD_ARGUMENT, "needs a context"},
        {*state, SIZE_MAX, KSPEC_BAD_SHAPE, "too large"},
        {*state, (size_t)1 << 31, KSPEC_BAD_SHAPE, "too large"},
        {*state, (size_t)1 << 24, KSPEC_OUT_OF_MEMORY, "largest buffer"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        kspec_u32_2d grid = garbage();
        assert_refused(
            kspec_u32_2d_new(cases[i].context, &grid, NULL, cases[i].extent, cases[i].extent),
            cases[i].status, cases[i].words);
        assert_zeroed(grid);
    }
    assert_refused(kspec_u32_2d_new(*state, NULL, NULL, 1, 1), KSPEC_BAD_ARGUMENT, "NULL");
}

static void impossible_types_are_refused(void **state) {
    const kspec_type types[] = {{0, 1, 1, 0},        {KSPEC_BF16 + 1, 1, 1, 0}, {KSPEC_U8, 0, 1, 0},
                                {KSPEC_U8, 5, 1, 0}, {KSPEC_U8, 1, 5, 0},       {KSPEC_U8, 4, 1, 1},
                                {KSPEC_U8, 4, 4, 1}};
    for (size_t i = 0; i < LENGTH(types); i++) {
        kspec_array array;
        assert_refused(kspec_array_new(*state, &array, types[i], SIZES(1, 1, 1, 1, 1), NULL),
                       KSPEC_BAD_ARGUMENT, "not a type");
    }
}

static void wrapping_takes_an_offset_and_a_pitch(void **state) {
    kspec_u32_2d whole = new_grid(*state, 1, 10, 0), wrapped;
    assert_ok(
        kspec_u32_2d_wrap(*state, &wrapped, whole.array.memory, 12, SIZES(2, 2), SIZES(20, 4)));
    kspec_u32_2d_free(&whole);
    assert_grid(wrapped, 3, 4, 8, 9);
    kspec_u32_2d_free(&wrapped);
}

static void wrapping_checks_the_view_against_the_buffer(void **state) {
    const struct {
        size_t offset, shape[2], strides[2];
        const char *words;
    } cases[] = {
        {0, {65536, 65536}, {262144, 4}, "needs 17179869184 bytes"},
        {4, {4, 4}, {16, 4}, "from offset 4, but the buffer has 64"},
        {0, {4, 4}, {20, 4}, "needs 76 bytes"},
        {SIZE_MAX - 3, {1, 1}, {4, 4}, "the buffer has 64"},
        {0, {2, 1}, {PTRDIFF_MAX - 3, 4}, "too large"},
        {2, {1, 1}, {4, 4}, "not aligned"},
        {0, {2, 2}, {10, 4}, "not a multiple"},
        {0, {2, 2}, {16, 8}, "the last stride"},
        {16, {2, 2}, {(size_t)-16, 4}, "the stride of axis 0 is negative"},
    };
    cl_mem buffer = new_buffer(*state, CL_MEM_READ_WRITE, 64);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        kspec_u32_2d grid = garbage();
        assert_refused(kspec_u32_2d_wrap(*state, &grid, buffer, cases[i].offset, cases[i].shape,
                                         cases[i].strides),
                       KSPEC_BAD_SHAPE, cases[i].words);
        assert_zeroed(grid);
    }
    kspec_u32_2d grid;
    assert_refused(kspec_u32_2d_wrap(*state, &grid, NULL, 0, SIZES(1, 1), NULL), KSPEC_BAD_ARGUMENT,
                   "memory object is NULL");
    assert_refused(kspec_u32_2d_wrap(*state, &grid, buffer, 0, NULL, NULL), KSPEC_BAD_ARGUMENT,
                   "shape is NULL");
    assert_int_equal(references(buffer), 1);
    clReleaseMemObject(buffer);
}

static void a_wrapper_owns_a_reference_and_a_slice_borrows(void **state) {
    cl_mem buffer = new_buffer(*state, CL_MEM_READ_WRITE, 64);
    kspec_u32_2d grid;
    assert_ok(kspec_u32_2d_wrap(*state, &grid, buffer, 0, SIZES(4, 4), NULL));
    kspec_u32_2d part = slice_of(grid, 0, 0, 4, 4);
    assert_int_equal(references(buffer), 2);
    kspec_u32_2d_free(&part);
    assert_int_equal(references(buffer), 2);
    kspec_u32_2d_free(&grid);
    kspec_u32_2d_free(&grid);
    kspec_u32_2d_free(NULL);
    assert_int_equal(references(buffer), 1);
    assert_refused(kspec_u32_2d_read(grid, NULL), KSPEC_BAD_ARGUMENT, "has been freed");
    clReleaseMemObject(buffer);
}

static void slices_are_views_and_nest(void **state) {
    kspec_u32_2d grid = new_grid(*state, 3, 4, 0), part = slice_of(grid, 1, 1, 2, 3);
    assert_grid(part, 5, 6, 7, 9, 10, 11);
    assert_ok(kspec_u32_2d_write(slice_of(part, 0, 1, 2, 1), (const uint32_t[]){66, 99}));
    assert_grid(grid, 0, 1, 2, 3, 4, 5, 66, 7, 8, 9, 99, 11);
    assert_ok(kspec_u32_2d_read(slice_of(grid, 3, 4, 0, 0), NULL));
    assert_refused(kspec_u32_2d_slice(&part, grid, SIZES(0, 2), SIZES(3, 3)), KSPEC_BAD_SHAPE,
                   "leaves axis 1");
    assert_zeroed(part);
    assert_refused(kspec_u32_2d_slice(&part, grid, SIZES(2, 0), SIZES(SIZE_MAX, 1)),
                   KSPEC_BAD_SHAPE, "leaves axis 0");
    assert_refused(kspec_u32_2d_slice(&part, grid, NULL, NULL), KSPEC_BAD_ARGUMENT, "NULL");
    kspec_u32_2d_free(&grid);
}

static void a_sub_buffer_is_part_of_its_parent(void **state) {
    kspec_u32_2d grid = new_grid(*state, 3, 1024, 0), middle;
    cl_mem part = clCreateSubBuffer(grid.array.memory, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){4096, 4096}, NULL);
    assert_refused(kspec_u32_2d_wrap(*state, &middle, part, 0, SIZES(2, 1024), NULL),
                   KSPEC_BAD_SHAPE, "the buffer has 4096");
    assert_ok(kspec_u32_2d_wrap(*state, &middle, part, 0, SIZES(1, 1024), NULL));
    clReleaseMemObject(part);
    assert_counts_from(middle, 1024);
    assert_refused(sample_flip(NULL, slice_of(grid, 1, 0, 1, 1024), middle), KSPEC_OVERLAP,
                   "overlaps");
    assert_ok(sample_add(NULL, middle, 5, middle));
    assert_counts_from(slice_of(grid, 0, 0, 1, 1024), 0);
    assert_counts_from(slice_of(grid, 1, 0, 1, 1024), 1029);
    kspec_u32_2d_free(&middle);
    kspec_u32_2d_free(&grid);
}

static void launches_respect_memory_flags(void **state) {
    cl_mem read_only = new_buffer(*state, CL_MEM_READ_ONLY, 128),
           write_only = new_buffer(*state, CL_MEM_WRITE_ONLY, 128);
    kspec_u32_2d grid = new_grid(*state, 4, 8, 0), input, output;
    assert_ok(kspec_u32_2d_wrap(*state, &input, read_only, 0, SIZES(4, 8), NULL));
    assert_ok(kspec_u32_2d_wrap(*state, &output, write_only, 0, SIZES(4, 8), NULL));
    assert_ok(kspec_u32_2d_copy(input, grid));
    assert_ok(sample_add(NULL, input, 3, output));
    assert_refused(sample_add(NULL, grid, 1, input), KSPEC_BAD_ARGUMENT, "CL_MEM_READ_ONLY");
    assert_refused(sample_add(NULL, output, 1, grid), KSPEC_BAD_ARGUMENT, "CL_MEM_WRITE_ONLY");
    assert_counts_from(output, 3);
    kspec_u32_2d_free(&grid);
    kspec_u32_2d_free(&input);
    kspec_u32_2d_free(&output);
    clReleaseMemObject(read_only);
    clReleaseMemObject(write_only);
}

static void arrays_outlive_the_close_and_work_outlives_its_arrays(void **state) {
    (void)state;
    kspec_context *context = NULL;
    assert_ok(kspec_open(&context, NULL));
    kspec_u32_2d input = new_grid(context, 512, 512, 0), output = new_grid(context, 512, 512, 0);
    kspec_close(context);
    assert_ok(sample_add(NULL, input, 9, output));
    kspec_u32_2d_free(&input);
    assert_counts_from(output, 9);
    kspec_u32_2d_free(&output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_array_is_dense),
        cmocka_unit_test(an_empty_array_needs_no_memory),
        cmocka_unit_test(a_failed_new_zeroes_the_array),
        cmocka_unit_test(impossible_types_are_refused),
        cmocka_unit_test(wrapping_takes_an_offset_and_a_pitch),
        cmocka_unit_test(wrapping_checks_the_view_against_the_buffer),
        cmocka_unit_test(a_wrapper_owns_a_reference_and_a_slice_borrows),
        cmocka_unit_test(slices_are_views_and_nest),
        cmocka_unit_test(a_sub_buffer_is_part_of_its_parent),
        cmocka_unit_test(launches_respect_memory_flags),
        cmocka_unit_test(arrays_outlive_the_close_and_work_outlives_its_arrays),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
