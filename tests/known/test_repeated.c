/* Loops around passes, families of temps, owned lines and halves. */
#include "known.h"
#include "repeated.h"

static void a_reducer_starts_again_in_each_turn(void **state) {
    int32_t values[] = {1, 2, 9, 4}, sum = -1;
    int64_t place = -2;
    RUN(repeated_rotate, values, 5, 8, &sum, &place, 4);
    assert_values(int32_t, values, 2, 9, 4, 1);
    assert_true(sum == 4 * 7 && place == 1);
    RUN(repeated_rotate, values, 5, 5, &sum, &place, 4);
    assert_values(int32_t, values, 2, 9, 4, 1);
    assert_true(sum == 0 && place == -1);
    assert_refused(TRY(repeated_rotate, values, 0, INT64_MAX, &sum, &place, 4), KSPEC_BAD_ARGUMENT,
                   "'turn' counts from 0 up to 9223372036854775807, past the limit of 2^48");
}

static void grouped_turns_equal_single_ones(void **state) {
    enum { HEIGHT = 40, WIDTH = 130 };
    static const int counts[] = {0, 1, 8, 9, 10, 27};
    for (size_t k = 0; k < LENGTH(counts); k++) {
        int32_t grid[HEIGHT][WIDTH];
        int turns = counts[k];
        for (int i = 0; i < HEIGHT * WIDTH; i++) grid[i / WIDTH][i % WIDTH] = i;
        RUN(repeated_shift, grid[0], turns, HEIGHT, WIDTH);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                assert_int_equal(grid[y][x], (y + HEIGHT - turns) % HEIGHT * WIDTH +
                                                 (x + turns) % WIDTH + turns * (turns - 1) / 2);
    }
}

/* Neighbours among the Fibonacci numbers take one more turn each, so every place in a batch stops.
 */
static void a_break_stops_at_once(void **state) {
    uint64_t larger = 2, smaller = 1;
    for (int64_t expected = 1; expected < 80; expected++) {
        uint64_t a = 7 * larger, b = 7 * smaller;
        int64_t turns = 0;
        RUN(repeated_divisor, &a, &b, &turns);
        assert_true(a == 0 && b == 7);
        assert_int_equal(turns, expected);
        larger += smaller;
        smaller = larger - smaller;
    }
}

static void loops_nest_through_calls(void **state) {
    int64_t value = 0, start = 0;
    RUN(repeated_first_long, 100, &value, &start);
    assert_true(value == 1 && start == 27);
}

static void a_turn_that_is_never_taken_refuses_nothing(void **state) {
    int64_t total = 100;
    RUN(repeated_guarded, 5, &total);
    assert_int_equal(total, 100 + 0 + 1 + 3 + 6 + 10 + 15);
    assert_refused(TRY(repeated_guarded, 6, &total), KSPEC_BAD_ARGUMENT,
                   "requires turn < 6, but turn is 6");
}

static void a_family_has_a_temp_for_each_level(void **state) {
    const int32_t values[] = {1, 2, 3, 4, 5};
    int32_t results[5], last = 0;
    RUN(repeated_levels, values, results, &last, 5);
    assert_values(int32_t, results, 10310, 20310, 30710, 40710, 50505);
    assert_int_equal(last, 10 - 200);
}

static void a_point_reads_back_its_own_elements(void **state) {
    int32_t table[2][7][8];
    RUN(repeated_edits, (const uint8_t *)"kittensittin", (const uint8_t *)"sitting", table[0][0], 2,
        6, 7);
    assert_values(int32_t, table[0][6], 6, 6, 5, 4, 3, 3, 2, 3);
    assert_values(int32_t, table[1][6], 6, 5, 4, 3, 2, 1, 0, 1);
}

static void a_point_fills_its_block_by_lanes(void **state) {
    const uint8_t small[] = {5, 6};
    uint8_t large[3 * 2 * 2];
    RUN(repeated_doubled, small, large, 3, 2);
    assert_values(uint8_t, large, 5, 0, 5, 1, 5, 2, 5, 3, 6, 0, 6, 1);
}

static void an_extent_that_adds_a_constant_declares_a_size(void **state) {
    const int32_t starts[] = {0, 2, 2, 7};
    int32_t lengths[3];
    RUN(repeated_lengths, starts, lengths, 3);
    assert_values(int32_t, lengths, 2, 0, 5);
}

/* Of the bits without their sign. The first past the finite ones gives the next power of two. */
static double size_of(unsigned bits, int fraction_bits) {
    int exponent = (int)(bits >> fraction_bits), bias = fraction_bits == 10 ? 15 : 127;
    double fraction = (double)(bits % (1U << fraction_bits)) / (1 << fraction_bits);
    return exponent ? ldexp(1 + fraction, exponent - bias) : ldexp(fraction, 1 - bias);
}

static void every_half_reads_exactly(void **state) {
    enum { COUNT = 1 << 16 };
    uint16_t *bits = allocate(COUNT * sizeof *bits);
    float(*values)[2] = allocate(COUNT * sizeof *values);
    for (unsigned i = 0; i < COUNT; i++) bits[i] = (uint16_t)i;
    RUN(repeated_widen, bits, bits, values[0], COUNT);
    for (unsigned i = 0; i < 2 * COUNT; i++) {
        unsigned size = i / 2 & 0x7fff, infinity = i % 2 ? 0x7f80 : 0x7c00;
        float got = values[i / 2][i % 2];
        if (size > infinity) assert_true(isnan(got));
        else
            assert_exactly(fabsf(got), size == infinity ? INFINITY : size_of(size, i % 2 ? 7 : 10));
        assert_true(size > infinity || !signbit(got) == (i < COUNT));
    }
    free(bits);
    free(values);
}

/* Each midpoint, with its neighbours in f32 and in f64. Through f32, the latter would be ties. */
static void halves_round_once_to_nearest_even(void **state) {
    enum { MOST = 3 * 0x7f80 };
    float *singles = allocate(MOST * sizeof *singles);
    double *doubles = allocate(MOST * sizeof *doubles);
    uint16_t(*got)[MOST] = allocate(2 * sizeof *got);
    for (int round = 0; round < 4; round++) {
        int is_brain = round % 2, fraction_bits = is_brain ? 7 : 10;
        size_t count = is_brain ? MOST : 3 * 0x7c00, first = is_brain ? 3 * 0x80 : 0;
        for (unsigned i = 0; i < count; i++) {
            double middle =
                       -(size_of(i / 3, fraction_bits) + size_of(i / 3 + 1, fraction_bits)) / 2,
                   toward = i % 3 == 0   ? 0
                            : i % 3 == 1 ? middle
                                         : -INFINITY;
            singles[i] = nextafterf((float)middle, (float)toward);
            doubles[i] = nextafter(middle, toward);
        }
        if (round < 2) RUN(repeated_narrow_f32, singles, got[0], got[1], count);
        else RUN(repeated_narrow_f64, doubles, got[0], got[1], count);
        for (size_t i = first; i < count; i++)
            assert_int_equal(got[is_brain][i],
                             0x8000 + i / 3 + (i % 3 == 2 || (i % 3 == 1 && i / 3 % 2)));
    }
    RUN(repeated_narrow_f32, ((const float[]){NAN, INFINITY, 1e30F}), got[0], got[1], 3);
    assert_true((got[0][0] & 0x7fff) > 0x7c00 && (got[1][0] & 0x7fff) > 0x7f80);
    assert_values(uint16_t, got[0] + 1, 0x7c00, 0x7c00);
    assert_values(uint16_t, got[1] + 1, 0x7f80, 0x714a);
    const int64_t tie = (int64_t)257 << 52, integers[] = {tie, tie + 1, -2049, 16842753, INT64_MIN};
    RUN(repeated_narrow_i64, integers, got[0], got[1], 5);
    assert_values(uint16_t, got[0], 0x7c00, 0x7c00, 0xe800, 0x7c00, 0xfc00);
    assert_values(uint16_t, got[1], 0x5d80, 0x5d81, 0xc500, 0x4b81, 0xdf00);
    free(singles);
    free(doubles);
    free(got);
}

static void lookups_and_constants_take_halves(void **state) {
    const uint16_t one_to_four[] = {0x3c00, 0x4000, 0x4200, 0x4400};
    float results[3];
    uint16_t folded[4];
    RUN(repeated_half_lookups, one_to_four, results, folded, 2, 2);
    assert_values(float, results, 2.25F, 4.5F, 1);
    assert_values(uint16_t, folded, 0x2e66, 0x4b81, 0x7c00, 0x3555);
}

static void functions_give_their_textbook_values(void **state) {
    const float v[] = {-27, 2, 1}, other[] = {3, 4, 12};
    const double expected[] = {-3,          3.626860408, 3.762195691, 17.502307846, -2, 0.625,
                               1 - 0x1p-24, 0.15625,     13};
    float results[9], turned[3];
    uint32_t zeros[2];
    RUN(repeated_functions, v, other, ((const uint32_t[]){0, 0x500}), results, turned, zeros);
    for (int i = 0; i < 9; i++) assert_near(results[i], expected[i], i == 6 ? 0 : 1e-5);
    assert_values(float, turned, 20, 327, -114);
    assert_values(uint32_t, zeros, 32, 8);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reducer_starts_again_in_each_turn),
        cmocka_unit_test(grouped_turns_equal_single_ones),
        cmocka_unit_test(a_break_stops_at_once),
        cmocka_unit_test(loops_nest_through_calls),
        cmocka_unit_test(a_turn_that_is_never_taken_refuses_nothing),
        cmocka_unit_test(a_family_has_a_temp_for_each_level),
        cmocka_unit_test(a_point_reads_back_its_own_elements),
        cmocka_unit_test(a_point_fills_its_block_by_lanes),
        cmocka_unit_test(an_extent_that_adds_a_constant_declares_a_size),
        cmocka_unit_test(every_half_reads_exactly),
        cmocka_unit_test(halves_round_once_to_nearest_even),
        cmocka_unit_test(lookups_and_constants_take_halves),
        cmocka_unit_test(functions_give_their_textbook_values),
    };
    return RUN_KNOWN(tests, count, words);
}
