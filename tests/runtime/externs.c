/* Launchers for hand-written kernels. */
#include "foreign.h"
#include "grids.h"
#include "handwritten.h"

static void hello_marks_rows_and_columns(void **state) {
    kspec_u32_2d cells = new_grid(*state, 4, 4, 0);
    assert_ok(handwritten_hello(KSPEC_LAUNCH(.global = {4, 4}, .local = {2, 2}), cells));
    assert_grid(cells, 0x11, 0x12, 0x14, 0x18, 0x21, 0x22, 0x24, 0x28, 0x41, 0x42, 0x44, 0x48, 0x81,
                0x82, 0x84, 0x88);
    kspec_u32_2d_free(&cells);
}

static void scalars_and_vectors_arrive(void **state) {
    int64_t found[11];
    kspec_i64_1d seen;
    assert_ok(kspec_i64_1d_new(*state, &seen, NULL, LENGTH(found)));
    assert_ok(foreign_scalars(KSPEC_LAUNCH(.global = {1}), -3, 60000, INT64_MIN, 2.25F,
                              (const int32_t[]){-1, 2, -3}, (const uint8_t[]){4, 5, 6, 255}, seen));
    assert_ok(kspec_i64_1d_read(seen, found));
    assert_values(int64_t, found, -3, 60000, INT64_MIN, 9, -1, 2, -3, 4, 5, 6, 255);
    assert_refused(foreign_scalars(KSPEC_LAUNCH(.global = {1}), 0, 0, 0, 0, NULL, NULL, seen),
                   KSPEC_BAD_ARGUMENT, "'triple' is NULL");
    kspec_i64_1d_free(&seen);
}

static void local_memory_is_sized_by_a_scalar(void **state) {
    uint32_t found[6] = {1, 2, 3, 4, 5, 6};
    kspec_u32_1d values;
    assert_ok(kspec_u32_1d_new(*state, &values, found, LENGTH(found)));
    const kspec_launch launch = {.global = {6}, .local = {3}};
    assert_refused(foreign_reverse(&launch, values, INT32_MAX), KSPEC_UNSUPPORTED, "local memory");
    assert_ok(foreign_reverse(&launch, values, 3));
    assert_ok(kspec_u32_1d_read(values, found));
    assert_values(uint32_t, found, 3, 2, 1, 6, 5, 4);
    kspec_u32_1d_free(&values);
}

static void offsets_apply_in_one_to_three_dimensions(void **state) {
    kspec_u32_2d places = new_grid(*state, 1, 4, 0);
    assert_ok(foreign_locate(KSPEC_LAUNCH(.offset = {5}, .global = {4}, .local = {2}), places));
    assert_grid(places, 5, 6, 7, 8);
    assert_ok(foreign_locate(KSPEC_LAUNCH(.offset = {1, 3}, .global = {2, 2}), places));
    assert_grid(places, 31, 32, 41, 42);
    assert_ok(foreign_locate(KSPEC_LAUNCH(.offset = {1, 2, 3}, .global = {2, 1, 2}, .local = {2}),
                             places));
    assert_grid(places, 321, 322, 421, 422);
    kspec_u32_2d_free(&places);
}

static void a_slice_must_be_dense_and_aligned(void **state) {
    kspec_u32_2d grid = new_grid(*state, 2, 1024, 0);
    const kspec_launch launch = {.offset = {5}, .global = {2}, .local = {2}};
    assert_refused(foreign_locate(&launch, slice_of(grid, 0, 0, 2, 1)), KSPEC_BAD_SHAPE,
                   "places: an extern op's array must be dense");
    assert_refused(foreign_locate(&launch, slice_of(grid, 0, 1, 1, 2)), KSPEC_BAD_ARGUMENT,
                   "starts at byte 4");
    assert_ok(foreign_locate(&launch, slice_of(grid, 1, 0, 1, 2)));
    assert_counts_from(slice_of(grid, 0, 0, 1, 1024), 0);
    assert_grid(slice_of(grid, 1, 0, 1, 3), 5, 6, 1026);
    kspec_u32_2d_free(&grid);
}

static void the_geometry_is_checked(void **state) {
    kspec_u32_2d places = new_grid(*state, 1, 4, 50);
    assert_refused(foreign_locate(NULL, places), KSPEC_BAD_ARGUMENT, "needs a global size");
    assert_refused(foreign_locate(KSPEC_LAUNCH(.global = {4}, .local = {3}), places),
                   KSPEC_BAD_ARGUMENT, "4 is not a multiple of the local size 3");
    assert_refused(foreign_locate(KSPEC_LAUNCH(.global = {512, 512}, .local = {512, 512}), places),
                   KSPEC_BAD_ARGUMENT, "this kernel's limit");
    assert_ok(foreign_locate(KSPEC_LAUNCH(.build_only = 1), places));
    assert_counts_from(places, 50);
    kspec_u32_2d_free(&places);
}

/* A zero in the global size also means "no such axis", which must not revive an empty launch. */
static void an_empty_launch_runs_nothing_but_gives_an_event(void **state) {
    kspec_u32_2d grid = new_grid(*state, 1, 4, 50);
    const size_t shapes[][2] = {{0, 0}, {1, 0}, {0, 4}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        size_t rows = shapes[i][0], columns = shapes[i][1];
        cl_event done = NULL;
        assert_ok(foreign_locate(KSPEC_LAUNCH(.done = &done, .global = {columns, rows}),
                                 slice_of(grid, 0, 0, rows, columns)));
        await(done);
        assert_counts_from(grid, 50);
    }
    kspec_u32_2d_free(&grid);
}

static void a_wrong_declaration_shows_both_signatures(void **state) {
    kspec_u32_1d values;
    assert_ok(kspec_u32_1d_new(*state, &values, NULL, 1));
    const kspec_launch launch = {.global = {1}};
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_refused(foreign_wrong_type(&launch, values, 1), KSPEC_BAD_SIGNATURE,
                       "'amount' disagrees");
        assert_contains(kspec_last_error(),
                        "declared: wrong_type(out values: u32[n], amount: f32)");
        assert_contains(kspec_last_error(),
                        "kernel:   wrong_type(global uint* values, int amount)");
    }
    assert_refused(foreign_wrong_count(&launch, values), KSPEC_BAD_SIGNATURE, "the kernel has 2");
    assert_refused(foreign_wrong_space(&launch, values), KSPEC_BAD_SIGNATURE, "(local uint*");
    assert_refused(foreign_absent(&launch, values), KSPEC_BAD_SIGNATURE,
                   "no kernel named 'absent'");
    kspec_u32_1d_free(&values);
}

static void a_build_error_names_the_file_and_line(void **state) {
    kspec_u32_1d values;
    assert_ok(kspec_u32_1d_new(*state, &values, NULL, 1));
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_refused(foreign_broken(KSPEC_LAUNCH(.global = {1}), values), KSPEC_BUILD_FAILED,
                       "broken.cl:3:");
        assert_contains(kspec_last_error(), "undeclared_name");
        assert_int_equal(kspec_last_opencl_error(), CL_BUILD_PROGRAM_FAILURE);
    }
    kspec_u32_1d_free(&values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hello_marks_rows_and_columns),
        cmocka_unit_test(scalars_and_vectors_arrive),
        cmocka_unit_test(local_memory_is_sized_by_a_scalar),
        cmocka_unit_test(offsets_apply_in_one_to_three_dimensions),
        cmocka_unit_test(a_slice_must_be_dense_and_aligned),
        cmocka_unit_test(the_geometry_is_checked),
        cmocka_unit_test(an_empty_launch_runs_nothing_but_gives_an_event),
        cmocka_unit_test(a_wrong_declaration_shows_both_signatures),
        cmocka_unit_test(a_build_error_names_the_file_and_line),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
