/* Images, and copies between them and arrays. */
#include "grids.h"
#include "handwritten.h"

KSPEC_DECLARE_2D(kspec_f32x4_2d, float, KSPEC_F32, 4)
KSPEC_DECLARE_IMAGE(kspec_f32x4_image, float, KSPEC_F32, 4, kspec_f32x4_2d)

static kspec_context *with_images(void **state) {
    if (!kspec_context_device(*state)->has_images) skip();
    return *state;
}

static void assert_texels(kspec_u8x4_image image, const uint32_t *expected, size_t count) {
    uint32_t found[16] = {0};
    assert_ok(kspec_u8x4_image_read(image, (uint8_t *)found));
    assert_memory_equal(found, expected, count * sizeof *found);
}

static void images_copy_to_and_from_slices(void **state) {
    uint32_t texels[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0xfffefdfc};
    kspec_u8x4_image image, other;
    kspec_u8x4_2d array, part;
    assert_ok(kspec_u8x4_image_new(with_images(state), &image, NULL, 2, 2));
    assert_ok(kspec_u8x4_image_new(*state, &other, NULL, 2, 2));
    assert_ok(kspec_u8x4_2d_new(*state, &array, (uint8_t *)texels, 3, 4));
    assert_refused(kspec_u8x4_image_from_array(image, array), KSPEC_BAD_SHAPE, "[3, 4]");
    assert_ok(kspec_u8x4_2d_slice(&part, array, SIZES(1, 2), SIZES(2, 2)));
    assert_ok(kspec_u8x4_image_from_array(image, part));
    assert_ok(kspec_u8x4_image_copy(other, image));
    assert_texels(other, (const uint32_t[]){6, 7, 10, 0xfffefdfc}, 4);
    assert_ok(kspec_u8x4_2d_slice(&part, array, SIZES(0, 0), SIZES(2, 2)));
    assert_ok(kspec_u8x4_image_to_array(part, other));
    assert_ok(kspec_u8x4_2d_read(array, (uint8_t *)texels));
    assert_values(uint32_t, texels, 6, 7, 2, 3, 10, 0xfffefdfc, 6, 7);
    kspec_u8x4_image_free(&image);
    kspec_u8x4_image_free(&other);
    kspec_u8x4_2d_free(&array);
}

static void images_copy_to_and_from_dense_rows_at_an_offset(void **state) {
    uint32_t texels[6] = {1, 2, 3, 4, 5, 6};
    kspec_u8x4_image image;
    kspec_u8x4_2d array, part;
    assert_ok(kspec_u8x4_image_new(with_images(state), &image, NULL, 1, 2));
    assert_ok(kspec_u8x4_2d_new(*state, &array, (uint8_t *)texels, 3, 2));
    assert_ok(kspec_u8x4_2d_slice(&part, array, SIZES(2, 0), SIZES(1, 2)));
    assert_ok(kspec_u8x4_image_from_array(image, part));
    assert_ok(kspec_u8x4_2d_slice(&part, array, SIZES(1, 0), SIZES(1, 2)));
    assert_ok(kspec_u8x4_image_to_array(part, image));
    assert_ok(kspec_u8x4_2d_read(array, (uint8_t *)texels));
    assert_values(uint32_t, texels, 1, 2, 5, 6, 5, 6);
    kspec_u8x4_image_free(&image);
    kspec_u8x4_2d_free(&array);
}

static void images_take_pitched_host_rows(void **state) {
    uint32_t texels[6] = {1, 2, 9, 3, 4, 9}, found[6] = {0};
    kspec_u8x4_image image;
    assert_ok(kspec_u8x4_image_new(with_images(state), &image, NULL, 2, 2));
    assert_ok(kspec_u8x4_image_upload(NULL, image, (uint8_t *)texels, 12));
    assert_ok(kspec_u8x4_image_download(NULL, image, (uint8_t *)found, 16));
    assert_texels(image, (const uint32_t[]){1, 2, 3, 4}, 4);
    assert_values(uint32_t, found, 1, 2, 0, 0, 3, 4);
    kspec_u8x4_image_free(&image);
}

static void wrapping_checks_the_kind_and_the_format(void **state) {
    const uint32_t texels[6] = {1, 2, 3, 4, 5, 6};
    kspec_u8x4_image image, wrapped;
    assert_ok(kspec_u8x4_image_new(with_images(state), &image, (const uint8_t *)texels, 2, 3));
    kspec_u32_2d grid = new_grid(*state, 2, 3, 0), flat;
    kspec_f32x4_image floats;
    assert_refused(kspec_u8x4_image_wrap(*state, &wrapped, grid.array.memory), KSPEC_BAD_ARGUMENT,
                   "not a 2-D image");
    assert_refused(kspec_u32_2d_wrap(*state, &flat, image.array.memory, 0, SIZES(2, 3), NULL),
                   KSPEC_BAD_ARGUMENT, "not a buffer");
    assert_refused(kspec_f32x4_image_wrap(*state, &floats, image.array.memory), KSPEC_BAD_ARGUMENT,
                   "CL_RGBA, CL_FLOAT");
    assert_ok(kspec_u8x4_image_wrap(*state, &wrapped, image.array.memory));
    kspec_u8x4_image_free(&image);
    assert_values(size_t, wrapped.array.shape, 2, 3);
    assert_texels(wrapped, texels, 6);
    kspec_u8x4_image_free(&wrapped);
    kspec_u32_2d_free(&grid);
}

static void images_have_limits(void **state) {
    kspec_u8x4_image image;
    kspec_array other;
    assert_refused(kspec_u8x4_image_new(with_images(state), &image, NULL, 1, 1 << 24),
                   KSPEC_BAD_SHAPE, "is larger than");
    assert_null(image.array.memory);
    assert_refused(
        kspec_array_new(*state, &other, (kspec_type){KSPEC_U8, 3, 2, 1}, SIZES(1, 1), NULL),
        KSPEC_UNSUPPORTED, "no image format for u8x3");
    assert_ok(kspec_u8x4_image_new(*state, &image, NULL, 0, 5));
    assert_ok(kspec_u8x4_image_read(image, NULL));
    assert_refused(kspec_array_slice(&other, &image.array, SIZES(0, 0), SIZES(0, 1)),
                   KSPEC_BAD_ARGUMENT, "cannot be sliced");
    kspec_u8x4_image_free(&image);
}

static void an_extern_op_samples_an_image(void **state) {
    const uint8_t texels[] = {0, 255, 0, 255, 255, 255, 102, 0};
    const float places[] = {0, 0, 1, 0, 0.5F, 0};
    const float expected[] = {0, 1, 0, 1, 1, 1, 0.4F, 0, 0.5F, 1, 0.2F, 0.5F};
    float found[LENGTH(expected)];
    kspec_u8x4_image image;
    kspec_f32x2_1d where;
    kspec_f32x4_1d colours;
    assert_ok(kspec_u8x4_image_new(with_images(state), &image, texels, 1, 2));
    assert_ok(kspec_f32x2_1d_new(*state, &where, places, 3));
    assert_ok(kspec_f32x4_1d_new(*state, &colours, NULL, 3));
    assert_refused(handwritten_probe(KSPEC_LAUNCH(.global = {4}), image, where, 4, colours),
                   KSPEC_BAD_SHAPE, "must be [count] = [4]");
    assert_ok(handwritten_probe(KSPEC_LAUNCH(.global = {4}), image, where, 3, colours));
    assert_ok(kspec_f32x4_1d_read(colours, found));
    for (size_t i = 0; i < LENGTH(expected); i++) assert_float_equal(found[i], expected[i], 0.01F);
    kspec_u8x4_image_free(&image);
    kspec_f32x2_1d_free(&where);
    kspec_f32x4_1d_free(&colours);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_copy_to_and_from_slices),
        cmocka_unit_test(images_copy_to_and_from_dense_rows_at_an_offset),
        cmocka_unit_test(images_take_pitched_host_rows),
        cmocka_unit_test(wrapping_checks_the_kind_and_the_format),
        cmocka_unit_test(images_have_limits),
        cmocka_unit_test(an_extern_op_samples_an_image),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
