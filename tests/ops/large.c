/* Grids of more than 2^32 points, which need little memory if their rows repeat or are not stored.
 */
#include "testing.h"

#include "large.h"

enum { SIDE = 65600 };

static void one_bin_passes_32_bits(void **state) {
    kspec_u8_2d row, picture;
    kspec_u64_1d counts;
    uint8_t *values = allocate(SIDE);
    uint64_t found[256];
    values[SIDE - 1] = 7;
    assert_ok(kspec_u8_2d_new(*state, &row, values, 1, SIDE));
    assert_ok(kspec_u8_2d_wrap(*state, &picture, row.array.memory, 0, (size_t[]){SIDE, SIDE},
                               (size_t[]){0, 1}));
    assert_ok(kspec_u64_1d_new(*state, &counts, NULL, 256));
    assert_ok(large_tally(NULL, picture, counts));
    assert_ok(kspec_u64_1d_read(counts, found));
    assert_values(uint64_t, found, 4303294400U, 0, 0, 0, 0, 0, 0, SIDE, 0);
    kspec_u64_1d_free(&counts);
    kspec_u8_2d_free(&picture);
    kspec_u8_2d_free(&row);
    free(values);
}

static void a_grid_variable_passes_32_bits(void **state) {
    int64_t last = 0;
    uint64_t points = 0;
    assert_ok(large_positions_host(*state, 4294967301, &last, &points));
    assert_int_equal(last, 4294967300);
    assert_int_equal(points, 4294967301);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_bin_passes_32_bits),
                                       cmocka_unit_test(a_grid_variable_passes_32_bits)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
