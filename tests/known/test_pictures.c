/* Colour conversions, filters and contrast, against OpenCV and plain definitions. */
#include "colour.h"
#include "contrast.h"
#include "filter.h"
#include "imaging.h"
#include "known.h"
#include "resize.h"
#include "scan.h"

enum { ROWS = 22, COLUMNS = 70, PIXELS = ROWS * COLUMNS, SAMPLES = 20 };

/* The sum of a picture's bytes, and some of them at even steps from the first to the last. */
typedef struct Known {
    double total;
    uint8_t samples[SAMPLES];
} Known;

/* What OpenCV 5.1 makes of `draw`. Its blurs were done in f64, and its mosaic had a mirrored
 * margin. */
static const Known luma = {195629, {17,  75,  84, 95,  57,  170, 161, 107, 200, 97,
                                    144, 144, 98, 202, 109, 165, 174, 109, 101, 138}};
static const Known video = {
    586449, {64, 54, 0, 255, 255, 255, 0, 137, 6, 125, 0, 174, 0, 0, 112, 183, 221, 155, 0, 116}};
static const Known demosaiced = {590167, {0,  122, 0,  152, 188, 114, 53,  94,  150, 113,
                                          92, 188, 11, 162, 143, 171, 119, 113, 91,  91}};
static const Known narrow_blur = {195186, {10,  78,  102, 161, 133, 106, 76,  147, 130, 152,
                                           148, 150, 128, 128, 142, 155, 135, 129, 107, 134}};
static const Known wide_blur = {193093, {66,  123, 119, 130, 126, 129, 125, 127, 127, 126,
                                         132, 130, 128, 129, 127, 119, 121, 134, 130, 123}};
static const Known medians = {195972, {20,  116, 102, 134, 106, 83,  53,  135, 132, 96,
                                       150, 122, 200, 174, 153, 176, 138, 123, 85,  91}};
static const Known eroded = {
    39580, {0, 5, 0, 3, 28, 4, 26, 22, 64, 26, 46, 41, 11, 14, 88, 12, 16, 26, 6, 54}};
static const Known halved = {48909, {18,  64,  124, 46,  135, 115, 125, 115, 174, 128,
                                     124, 128, 146, 179, 125, 137, 135, 162, 60,  144}};
static const Known warped = {189501, {0,  41,  131, 186, 216, 132, 151, 152, 42, 34,
                                      68, 182, 154, 135, 166, 137, 152, 174, 79, 0}};
static const Known parted = {
    139995, {0, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0}};
static const Known unclipped = {201249, {9,  19,  7, 236, 197, 118, 66,  224, 104, 249,
                                         93, 209, 6, 66,  123, 141, 177, 140, 138, 122}};
static const Known clipped = {46949197, {1,   154, 110, 141, 93,  101, 132, 111, 136, 95,
                                         113, 132, 145, 136, 143, 112, 118, 64,  60,  228}};

static uint8_t drawn(uint64_t i) { return (uint8_t)((i * i * 37 + i * 101 + 3) / 7); }

static void draw(uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) bytes[i] = drawn(i);
}

/* A sample may be off by `margin`, and the mean by `bias`. */
static void assert_known(const uint8_t *bytes, size_t count, const Known *known, int margin,
                         double bias) {
    double total = 0;
    for (size_t i = 0; i < count; i++) total += bytes[i];
    for (size_t k = 0; k < SAMPLES; k++) {
        const size_t place = k * (count - 1) / (SAMPLES - 1);
        assert_near(bytes[place], known->samples[k], margin);
    }
    assert_near(total, known->total, bias * (double)count);
}

static void colours_match_opencv(void **state) {
    uint8_t source[3 * PIXELS], result[3 * PIXELS];
    draw(source, sizeof source);
    RUN(colour_gray, source, result, ROWS, COLUMNS);
    assert_known(result, PIXELS, &luma, 0, 0);
    RUN(colour_from_nv12, source, source + PIXELS, result, ROWS, COLUMNS);
    assert_known(result, sizeof result, &video, 1, 0.01);
}

static void planes_hold_each_channel_scaled(void **state) {
    static const float mean[] = {120, 110, 100}, scale[] = {0.5F, 0.25F, 2};
    uint8_t source[PIXELS][3];
    float planes[3][PIXELS];
    draw((uint8_t *)source, sizeof source);
    RUN(colour_planar, (uint8_t *)source, mean, scale, (float *)planes, ROWS, COLUMNS);
    for (int channel = 0; channel < 3; channel++)
        for (int i = 0; i < PIXELS; i++)
            assert_exactly(planes[channel][i],
                           (source[i][channel] - mean[channel]) * scale[channel]);
}

static void filters_match_opencv(void **state) {
    uint8_t source[PIXELS], result[PIXELS];
    draw(source, PIXELS);
    RUN(filter_median, source, result, ROWS, COLUMNS);
    assert_known(result, PIXELS, &medians, 0, 0);
    RUN(resize_warp, source, (float[]){0.875F, -0.25F, 1.5F}, (float[]){0.125F, 0.75F, -2.25F},
        result, ROWS, COLUMNS, ROWS, COLUMNS);
    assert_known(result, PIXELS, &warped, 1, 0.05);
}

static void imaging_matches_opencv(void **state) {
    uint8_t source[PIXELS], result[3 * PIXELS];
    draw(source, PIXELS);
    RUN(imaging_demosaic, source, result, ROWS, COLUMNS);
    assert_known(result, sizeof result, &demosaiced, 0, 0);
    RUN(imaging_erode, source, result, ROWS, COLUMNS);
    assert_known(result, PIXELS, &eroded, 0, 0);
    RUN(imaging_halve, source, result, ROWS, COLUMNS);
    assert_known(result, PIXELS / 4, &halved, 0, 0);
}

/* The wide one has more taps than the picture has rows. */
static void blur_takes_its_radius_at_launch(void **state) {
    uint8_t source[PIXELS], result[PIXELS];
    draw(source, PIXELS);
    RUN(filter_blur, source, 0, 1, result, ROWS, COLUMNS);
    assert_memory_equal(result, source, PIXELS);
    RUN(filter_blur, source, 1, 0.8F, result, ROWS, COLUMNS);
    assert_known(result, PIXELS, &narrow_blur, 1, 0.005);
    RUN(filter_blur, source, 12, 4, result, ROWS, COLUMNS);
    assert_known(result, PIXELS, &wide_blur, 1, 0.005);
}

static void otsu_finds_opencvs_level(void **state) {
    uint8_t source[PIXELS], result[PIXELS];
    int64_t level = 0;
    for (size_t i = 0; i < PIXELS; i++) source[i] = (uint8_t)(drawn(i) * drawn(i) / 256);
    RUN(contrast_otsu, source, &level, result, ROWS, COLUMNS);
    assert_int_equal(level, 103);
    assert_known(result, PIXELS, &parted, 0, 0);
}

/* OpenCV hands back the counts that it cuts off in coarser steps, which can move 64 of the 6,144
 * in one of these tiles, or nearly three levels. */
static void clahe_is_near_opencv(void **state) {
    const size_t rows = 512, columns = 768, count = rows * columns;
    uint8_t *source = allocate(count), *result = allocate(count);
    draw(source, PIXELS);
    RUN(contrast_clahe, source, 256, result, ROWS, COLUMNS);
    assert_known(result, PIXELS, &unclipped, 1, 0.01);
    for (size_t i = 0; i < count; i++)
        source[i] = (uint8_t)(drawn(i) / 8 + i / columns / 8 + i % columns / 6);
    RUN(contrast_clahe, source, 2, result, rows, columns);
    assert_known(result, count, &clipped, 3, 1.4);
    free(source);
    free(result);
}

static void an_integral_image_sums_each_corner(void **state) {
    uint8_t source[PIXELS];
    uint32_t sums[PIXELS];
    draw(source, PIXELS);
    RUN(scan_integral, source, sums, ROWS, COLUMNS);
    for (int i = 0; i < PIXELS; i++) {
        uint32_t total = 0;
        for (int k = 0; k <= i; k++) total += k % COLUMNS <= i % COLUMNS ? source[k] : 0;
        assert_int_equal(sums[i], total);
    }
}

/* Large enough that a CPU writes its columns' sums past the cache. */
static void a_large_integral_image_gives_each_pixel_back(void **state) {
    enum { SIDE = 2064, COUNT = SIDE * SIDE };
    uint8_t *source = allocate(COUNT);
    uint32_t *sums = allocate(COUNT * sizeof *sums), difference = 0;
    fill_bytes(source, COUNT, 1);
    RUN(scan_integral, source, sums, SIDE, SIDE);
    for (int i = 0; i < COUNT; i++) {
        bool left = i % SIDE > 0, above = i >= SIDE;
        difference |=
            source[i] ^ (sums[i] - (left ? sums[i - 1] : 0) - (above ? sums[i - SIDE] : 0) +
                         (left && above ? sums[i - SIDE - 1] : 0));
    }
    assert_int_equal(difference, 0);
    free(source);
    free(sums);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_match_opencv),
        cmocka_unit_test(planes_hold_each_channel_scaled),
        cmocka_unit_test(filters_match_opencv),
        cmocka_unit_test(imaging_matches_opencv),
        cmocka_unit_test(blur_takes_its_radius_at_launch),
        cmocka_unit_test(otsu_finds_opencvs_level),
        cmocka_unit_test(clahe_is_near_opencv),
        cmocka_unit_test(an_integral_image_sums_each_corner),
        cmocka_unit_test(a_large_integral_image_gives_each_pixel_back),
    };
    /* A CPU driver is slow to build GPU kernels, and tests/ops holds the stock ones to the
     * reference. */
    if (count > 1 && strcmp(words[1], "--brief") == 0) cmocka_set_test_filter("imaging_*");
    return RUN_KNOWN(tests, count, words);
}
