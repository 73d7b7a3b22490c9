/* Borders, filters and Life. */
#include "borders.h"
#include "filter.h"
#include "known.h"
#include "life.h"

enum { HEIGHT = 11, WIDTH = 71, PIXELS = HEIGHT * WIDTH };
typedef enum Border { CLAMP, WRAP, MIRROR, SYMMETRIC, CONSTANT, BORDERS } Border;

/* The definition: step back toward the array until inside it. -1 stands for the constant. */
static int inside(Border border, int index, int extent) {
    while (index < 0 || index >= extent) {
        bool before = index < 0;
        if (border == CONSTANT) return -1;
        if (border == CLAMP || extent == 1) return before ? 0 : extent - 1;
        if (border == WRAP) index += before ? extent : -extent;
        if (border == MIRROR) index = before ? -index : 2 * (extent - 1) - index;
        if (border == SYMMETRIC) index = before ? -1 - index : 2 * extent - 1 - index;
    }
    return index;
}

static void borders_extend_as_documented(void **state) {
    const uint8_t *letters = (const uint8_t *)"abcd";
    uint8_t padded[BORDERS * 8 + 1] = {0}, zeros[4 * 8] = {0};
    RUN(borders_pad, letters, letters, letters, letters, letters, padded, 4);
    assert_string_equal((char *)padded, "aaabcddd"
                                        "cdabcdab"
                                        "cbabcdcb"
                                        "baabcddc"
                                        "vvabcdvv");
    RUN(borders_pad, NULL, NULL, NULL, NULL, NULL, padded, 0);
    assert_memory_equal(padded, zeros, sizeof zeros);
    assert_string_equal((char *)padded + sizeof zeros, "vvvvvvvv");
}

static void check_borders(void **state, int height, int width, int distance) {
    const int shifts[3][2] = {{-2, 3}, {2, -3}, {distance, -distance}};
    int32_t cells[PIXELS], planes[3 * BORDERS * PIXELS], *got = planes;
    for (int i = 0; i < PIXELS; i++) cells[i] = i;
    RUN(borders_all, cells, cells, cells, cells, cells, distance, planes, height, width);
    for (int plane = 0; plane < 3 * BORDERS; plane++)
        for (int i = 0; i < height * width; i++) {
            int y = inside(plane % BORDERS, i / width + shifts[plane / BORDERS][0], height);
            int x = inside(plane % BORDERS, i % width + shifts[plane / BORDERS][1], width);
            assert_int_equal(*got++, y < 0 || x < 0 ? -7 : y * width + x);
        }
}

static void borders_hold_at_any_distance_and_size(void **state) {
    for (int height = 1; height <= 3; height++)
        for (int width = 1; width <= 4; width++) check_borders(state, height, width, 1001 + width);
    check_borders(state, HEIGHT, WIDTH, 1);
    check_borders(state, HEIGHT, WIDTH, -500);
}

/* 2^64 - 3 leaves 6 over 7, 1 over 12, and 13 over 14. */
static void repeating_borders_take_all_bits_of_a_hash(void **state) {
    const uint8_t row[] = {0, 1, 2, 3, 4, 5, 6};
    uint8_t results[6];
    RUN(borders_hashed, row, row, row, row, UINT64_MAX - 2, results, LENGTH(row));
    assert_values(uint8_t, results, 6, 1, 0, 6, 16, 11);
}

/* The sum around pixel `at`, weighted by the product of two rows of five taps. */
static int weigh(const uint8_t *pixels, Border border, int at, const int *down, const int *across) {
    int total = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            total += down[dy + 2] * across[dx + 2] *
                     pixels[inside(border, at / WIDTH + dy, HEIGHT) * WIDTH +
                            inside(border, at % WIDTH + dx, WIDTH)];
    return total;
}

static void filters_match_their_taps(void **state) {
    const int box[] = {0, 1, 1, 1, 0}, bell[] = {1, 4, 6, 4, 1}, tent[] = {0, 1, 2, 1, 0};
    const int slope[] = {0, -1, 0, 1, 0}, bend[] = {0, 1, -2, 1, 0}, point[] = {0, 0, 1, 0, 0};
    uint8_t pixels[PIXELS], mean[PIXELS], gaussian[PIXELS], sobel[PIXELS];
    float values[PIXELS], laplacian[PIXELS];
    fill_bytes(pixels, PIXELS, 1);
    for (int i = 0; i < PIXELS; i++) values[i] = pixels[i];
    RUN(filter_mean, pixels, mean, HEIGHT, WIDTH);
    RUN(filter_gaussian, pixels, gaussian, HEIGHT, WIDTH);
    RUN(filter_sobel, pixels, sobel, HEIGHT, WIDTH);
    RUN(filter_laplacian, values, laplacian, HEIGHT, WIDTH);
    for (int i = 0; i < PIXELS; i++) {
        assert_exactly(mean[i], round(weigh(pixels, CLAMP, i, box, box) / 9.0));
        assert_exactly(gaussian[i], round(weigh(pixels, CLAMP, i, bell, bell) / 256.0));
        double length =
            hypot(weigh(pixels, MIRROR, i, tent, slope), weigh(pixels, MIRROR, i, slope, tent));
        assert_exactly(sobel[i], fmin(round(length), 255));
        assert_exactly(laplacian[i],
                       weigh(pixels, CLAMP, i, bend, point) + weigh(pixels, CLAMP, i, point, bend));
    }
}

static void transposes_swap_the_axes(void **state) {
    uint8_t pixels[PIXELS], turned_pixels[PIXELS];
    float values[PIXELS], turned_values[PIXELS];
    fill_bytes(pixels, PIXELS, 2);
    fill_floats(values, PIXELS, 3);
    RUN(filter_transpose_u8, pixels, turned_pixels, HEIGHT, WIDTH);
    RUN(filter_transpose_f32, values, turned_values, HEIGHT, WIDTH);
    for (int i = 0; i < PIXELS; i++) {
        assert_int_equal(turned_pixels[i % WIDTH * HEIGHT + i / WIDTH], pixels[i]);
        assert_exactly(turned_values[i % WIDTH * HEIGHT + i / WIDTH], values[i]);
    }
}

static void draw_glider(uint8_t *board, int offset) {
    static const int cells[5][2] = {{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}};
    memset(board, 0, PIXELS);
    for (int i = 0; i < 5; i++)
        board[(cells[i][0] + offset) % HEIGHT * WIDTH + (cells[i][1] + offset) % WIDTH] = 255;
}

/* It moves one cell down and right in four generations. */
static void a_glider_keeps_its_course(void **state) {
    uint8_t boards[2][PIXELS], expected[PIXELS];
    draw_glider(boards[0], 0);
    for (int offset = 1; offset <= WIDTH + 3; offset++) {
        for (int i = 0; i < 4; i++) {
            if (offset <= HEIGHT - 3)
                RUN(life_step, boards[i % 2], boards[1 - i % 2], HEIGHT, WIDTH);
            else RUN(life_step_wrapping, boards[i % 2], boards[1 - i % 2], HEIGHT, WIDTH);
        }
        draw_glider(expected, offset);
        assert_memory_equal(boards[0], expected, PIXELS);
    }
}

static void only_a_wrapping_board_joins_left_and_right(void **state) {
    uint8_t blinker[PIXELS] = {0}, next[PIXELS], expected[PIXELS] = {0};
    for (int y = 3; y <= 5; y++) blinker[y * WIDTH] = 1;
    expected[4 * WIDTH] = expected[4 * WIDTH + 1] = 255;
    RUN(life_step, blinker, next, HEIGHT, WIDTH);
    assert_memory_equal(next, expected, PIXELS);
    expected[4 * WIDTH + WIDTH - 1] = 255;
    RUN(life_step_wrapping, blinker, next, HEIGHT, WIDTH);
    assert_memory_equal(next, expected, PIXELS);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(borders_extend_as_documented),
        cmocka_unit_test(borders_hold_at_any_distance_and_size),
        cmocka_unit_test(repeating_borders_take_all_bits_of_a_hash),
        cmocka_unit_test(filters_match_their_taps),
        cmocka_unit_test(transposes_swap_the_axes),
        cmocka_unit_test(a_glider_keeps_its_course),
        cmocka_unit_test(only_a_wrapping_board_joins_left_and_right),
    };
    return RUN_KNOWN(tests, count, words);
}
