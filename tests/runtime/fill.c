/* Filling arrays, slices and images with one value. */
#include "grids.h"

KSPEC_DECLARE_3D(kspec_u16x3_3d, uint16_t, KSPEC_U16, 3)
KSPEC_DECLARE_1D(kspec_u8x4_1d, uint8_t, KSPEC_U8, 4)
KSPEC_DECLARE_0D(kspec_f64_0d, double, KSPEC_F64, 1)
KSPEC_DECLARE_2D(kspec_f32_2d, float, KSPEC_F32, 1)
KSPEC_DECLARE_IMAGE(kspec_f32_image, float, KSPEC_F32, 1, kspec_f32_2d)

static void a_fill_stays_inside_its_slice(void **state) {
    kspec_u32_2d grid = new_grid(*state, 3, 3, 0);
    assert_ok(kspec_u32_2d_fill(slice_of(grid, 1, 1, 2, 2), 70000));
    assert_grid(grid, 0, 1, 2, 3, 70000, 70000, 6, 70000, 70000);
    assert_ok(kspec_u32_2d_fill(slice_of(grid, 1, 0, 1, 3), 9));
    assert_ok(kspec_u32_2d_fill(slice_of(grid, 0, 1, 3, 0), 8));
    assert_grid(grid, 0, 1, 2, 9, 9, 9, 6, 70000, 70000);
    kspec_u32_2d_free(&grid);
}

/* Each plane of the slice is larger than the buffer from which the runtime copies. */
static void three_lanes_fill_a_large_slice(void **state) {
    enum { PLANES = 2, ROWS = 800, COLUMNS = 1001, COUNT = PLANES * ROWS * COLUMNS };
    const uint16_t rim[] = {7, 7, 7}, inside[] = {1, 256, 65535};
    kspec_u16x3_3d whole, part;
    assert_ok(kspec_u16x3_3d_new(*state, &whole, NULL, PLANES, ROWS, COLUMNS));
    assert_ok(
        kspec_u16x3_3d_slice(&part, whole, SIZES(0, 1, 1), SIZES(PLANES, ROWS - 1, COLUMNS - 1)));
    assert_ok(kspec_u16x3_3d_fill(whole, rim));
    assert_ok(kspec_u16x3_3d_fill(part, inside));
    uint16_t *found = allocate(COUNT * sizeof rim);
    assert_ok(kspec_u16x3_3d_read(whole, found));
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT; i++)
        wrong += memcmp(found + 3 * i, i % COLUMNS && i / COLUMNS % ROWS ? inside : rim,
                        sizeof rim) != 0;
    assert_int_equal(wrong, 0);
    free(found);
    kspec_u16x3_3d_free(&whole);
}

static void vectors_may_start_at_any_byte(void **state) {
    cl_mem buffer = new_buffer(*state, CL_MEM_READ_WRITE, 12);
    kspec_u8x4_1d whole, shifted;
    uint8_t found[12];
    assert_ok(kspec_u8x4_1d_wrap(*state, &whole, buffer, 0, SIZES(3), NULL));
    assert_ok(kspec_u8x4_1d_wrap(*state, &shifted, buffer, 1, SIZES(2), NULL));
    assert_ok(kspec_u8x4_1d_fill(whole, (const uint8_t[]){5, 6, 7, 8}));
    assert_ok(kspec_u8x4_1d_fill(shifted, (const uint8_t[]){1, 2, 3, 4}));
    assert_ok(kspec_u8x4_1d_read(whole, found));
    assert_values(uint8_t, found, 5, 1, 2, 3, 4, 1, 2, 3, 4, 6, 7, 8);
    kspec_u8x4_1d_free(&whole);
    kspec_u8x4_1d_free(&shifted);
    clReleaseMemObject(buffer);
}

static void single_values_and_images_are_filled(void **state) {
    kspec_f64_0d single;
    double value = 0;
    assert_ok(kspec_f64_0d_new(*state, &single, NULL));
    assert_ok(kspec_f64_0d_fill(single, 0.1));
    assert_ok(kspec_f64_0d_read(single, &value));
    assert_values(double, &value, 0.1);
    kspec_f64_0d_free(&single);

    if (!kspec_context_device(*state)->has_images) skip();
    kspec_f32_image image;
    float texels[6];
    assert_ok(kspec_f32_image_new(*state, &image, NULL, 2, 3));
    assert_ok(kspec_f32_image_fill(image, -2.5F));
    assert_ok(kspec_f32_image_read(image, texels));
    assert_values(float, texels, -2.5F, -2.5F, -2.5F, -2.5F, -2.5F, -2.5F);
    kspec_f32_image_free(&image);
}

static void fills_are_checked(void **state) {
    kspec_u32_2d row = new_grid(*state, 1, 2, 5), repeated;
    assert_ok(kspec_u32_2d_wrap(*state, &repeated, row.array.memory, 0, SIZES(3, 2), SIZES(0, 4)));
    assert_refused(kspec_u32_2d_fill(repeated, 1), KSPEC_OVERLAP, "overlap each other");
    assert_refused(kspec_u32_2d_fill((kspec_u32_2d){0}, 1), KSPEC_BAD_ARGUMENT, "never made");
    assert_refused(kspec_array_fill(&row.array, NULL), KSPEC_BAD_ARGUMENT, "value");
    assert_grid(row, 5, 6);
    kspec_u32_2d_free(&repeated);
    kspec_u32_2d_free(&row);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fill_stays_inside_its_slice),
        cmocka_unit_test(three_lanes_fill_a_large_slice),
        cmocka_unit_test(vectors_may_start_at_any_byte),
        cmocka_unit_test(single_values_and_images_are_filled),
        cmocka_unit_test(fills_are_checked),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
