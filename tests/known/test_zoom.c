/* Bilinear zoom. */
#include "borders.h"
#include "known.h"
#include "resize.h"

/* What OpenCV 4.6's resize with INTER_LINEAR makes of `draw`: gray from 4 x 5, RGBA from 2 x 3. */
static const uint8_t gray_7x9[] = {3,   49,  125, 121, 97,  114, 138, 196, 231, 56,  86,  134, 142,
                                   140, 129, 126, 155, 173, 142, 144, 148, 176, 210, 154, 105, 90,
                                   80,  129, 147, 176, 182, 181, 150, 128, 139, 145, 106, 139, 194,
                                   177, 142, 147, 159, 196, 217, 111, 118, 128, 131, 131, 173, 205,
                                   196, 191, 115, 104, 87,  102, 125, 189, 234, 197, 175};
static const uint8_t gray_3x3[] = {66, 117, 177, 147, 181, 139, 110, 128, 197};
static const uint8_t rgba_3x5[] = {3,   141, 97,  127, 94,  146, 118, 164, 231, 153, 149, 219,
                                   157, 103, 122, 217, 107, 69,  105, 215, 73,  143, 159, 121,
                                   107, 141, 173, 151, 157, 139, 195, 197, 150, 79,  159, 185,
                                   145, 39,  135, 177, 143, 145, 221, 115, 119, 137, 229, 139,
                                   83,  125, 241, 175, 143, 55,  195, 153, 183, 9,   165, 139};
static const uint8_t rgba_1x2[] = {94, 142, 168, 140, 148, 64, 150, 182};

static void draw(uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)(i * i * 37 + i * 101 + 3);
}

#define CHECK_ZOOM(op, expected, margin, ...)                                                      \
    do {                                                                                           \
        uint8_t source[24], zoomed[sizeof(expected)];                                              \
        draw(source, sizeof source);                                                               \
        RUN(op, source, zoomed, __VA_ARGS__);                                                      \
        for (size_t i = 0; i < sizeof zoomed; i++) assert_near(zoomed[i], (expected)[i], margin);  \
    } while (0)

static void arrays_are_within_one_of_opencv(void **state) {
    CHECK_ZOOM(resize_zoom_u8, gray_7x9, 1, 4, 5, 7, 9);
    CHECK_ZOOM(resize_zoom_u8, gray_3x3, 1, 4, 5, 3, 3);
    CHECK_ZOOM(resize_zoom_u8x4, rgba_3x5, 1, 2, 3, 3, 5);
    CHECK_ZOOM(resize_zoom_u8x4, rgba_1x2, 1, 2, 3, 1, 2);
}

/* Hardware filters keep about eight bits of each weight. */
static void images_are_within_two_of_opencv(void **state) {
    CHECK_ZOOM(resize_zoom_image_u8, gray_7x9, 2, 4, 5, 7, 9);
    CHECK_ZOOM(resize_zoom_image_u8x4, rgba_3x5, 2, 2, 3, 3, 5);
}

static void zoom_neither_overflows_nor_drifts(void **state) {
    uint16_t deep[4];
    RUN(borders_zoom_deep, (uint16_t[]){0, 40000}, deep, 2, 4);
    assert_values(uint16_t, deep, 0, 10000, 30000, 40000);
    uint8_t ramp[3];
    RUN(resize_zoom_u8, (uint8_t[]){0, 60, 120, 180, 240}, ramp, 1, 5, 1, 3);
    assert_values(uint8_t, ramp, 20, 120, 220);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_within_one_of_opencv),
        cmocka_unit_test(images_are_within_two_of_opencv),
        cmocka_unit_test(zoom_neither_overflows_nor_drifts),
    };
    return RUN_KNOWN(tests, count, words);
}
