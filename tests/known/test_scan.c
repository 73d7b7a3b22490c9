/* Scans and lists. */
#include "folds.h"
#include "known.h"
#include "running.h"
#include "scan.h"

#include <float.h>

enum { COUNT = 20011 };

static void running_totals_match_a_loop(void **state) {
    uint32_t words[COUNT], sums[COUNT], offsets[COUNT], total = 0;
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) words[i] = (uint32_t)next_random(&seed);
    RUN(scan_prefix_sum_u32, words, sums, COUNT);
    RUN(scan_offsets, words, offsets, COUNT);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(offsets[i], total);
        total += words[i];
        assert_int_equal(sums[i], total);
    }
}

static void float_totals_match_a_loop(void **state) {
    float values[COUNT], sums[COUNT], total = 0;
    fill_floats(values, COUNT, 2);
    RUN(scan_prefix_sum_f32, values, sums, COUNT);
    for (int i = 0; i < COUNT; i++) {
        total += values[i];
        assert_exactly(sums[i], total);
    }
}

/* Half are 0, some in long stretches. The others span many powers of two, and with `signs` a third
 * of them are negative. */
static double weight(size_t index, bool signs, uint64_t *seed) {
    uint64_t bits = next_random(seed);
    if (bits % 3 == 0 || index / 9001 % 4 == 2) return 0;
    return ldexp((double)(bits >> 11), -53 - (int)(bits >> 2 & 31)) *
           (signs && bits % 9 < 3 ? -1 : 1);
}

/* Checks `count` running sums that are `step` apart. Where long double is no wider than double, it
 * can vouch only for f32. */
#define CHECK_LINE(first, count, step, epsilon)                                                    \
    do {                                                                                           \
        long double total = 0, size = 0, last = 0;                                                 \
        for (size_t k = 0, at = (first); k < (count); k++, last = sums[at], at += (step)) {        \
            total += v[at], size += fabsl(v[at]);                                                  \
            if (before[at] != last || (v[at] >= 0 && sums[at] < last) ||                           \
                (v[at] <= 0 && sums[at] > last) ||                                                 \
                !(fabsl(sums[at] - total) <= size * (4 * (epsilon) + k * LDBL_EPSILON)))           \
                fail_msg("at %zu, %a after %La gives %a", at, v[at], last, sums[at]);              \
        }                                                                                          \
    } while (0)

/* Runs the op, and checks `lines` lines that start `apart`. */
#define CHECK_SUMS(Real, epsilon, lines, apart, count, step, op, ...)                              \
    for (uint64_t signs = 0, seed = 1; signs < 2; signs++) {                                       \
        const size_t all = (size_t)(lines) * (count);                                              \
        Real *v = allocate(3 * all * sizeof *v), *sums = v + all, *before = sums + all;            \
        for (size_t k = 0; k < all; k++) v[k] = (Real)weight(k, signs, &seed);                     \
        assert_ok(*state ? op##_host(*state, v, sums, before, __VA_ARGS__)                         \
                         : op##_ref(v, sums, before, __VA_ARGS__));                                \
        for (size_t line = 0; line < (lines); line++)                                              \
            CHECK_LINE(line *(apart), count, step, epsilon);                                       \
        free(v);                                                                                   \
    }

static void float_sums_move_only_as_they_are_fed(void **state) {
    CHECK_SUMS(float, FLT_EPSILON, 1, 0, 1000003, 1, running_line_f32, 1000003);
    CHECK_SUMS(double, DBL_EPSILON, 1, 0, 300007, 1, running_line_f64, 300007);
}

static void so_do_those_along_rows(void **state) {
    const size_t shapes[][2] = {{3, 100003}, {41, 5003}, {3001, 37}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        const size_t h = shapes[i][0], w = shapes[i][1];
        CHECK_SUMS(float, FLT_EPSILON, h, w, w, 1, running_rows, h, w);
        CHECK_SUMS(float, FLT_EPSILON, h, w, w, 1, running_odd_groups, h, w);
    }
}

static void so_do_those_down_columns(void **state) {
    CHECK_SUMS(float, FLT_EPSILON, 37, 1, 8009, 37, running_columns_f32, 8009, 37);
    CHECK_SUMS(double, DBL_EPSILON, 37, 1, 8009, 37, running_columns_f64, 8009, 37);
}

/* Equal terms make every rounding lean the same way. */
static void a_long_float_scan_does_not_drift(void **state) {
    enum { LONG = 4000003 };
    float *v = allocate(sizeof *v * 3 * LONG), *sums = v + LONG, *before = sums + LONG;
    for (int i = 0; i < LONG; i++) v[i] = 0.1F;
    RUN(running_line_f32, v, sums, before, LONG);
    CHECK_LINE(0, LONG, 1, FLT_EPSILON);
    free(v);
}

static void scans_run_down_columns(void **state) {
    int32_t sums[6], least[6];
    RUN(folds_downward, (int32_t[]){4, -1, 2, 5, 7, -3}, sums, least, 3, 2);
    assert_values(int32_t, sums, 4, -1, 6, 4, 13, 1);
    assert_values(int32_t, least, INT32_MAX, INT32_MAX, 4, -1, 2, -1);
}

static void a_scan_may_overwrite_its_input(void **state) {
    uint32_t values[] = {5, 7, 11, 13};
    RUN(scan_offsets, values, values, 4);
    assert_values(uint32_t, values, 0, 5, 12, 23);
    if (!*state) return;
    kspec_u32_1d array;
    assert_ok(kspec_u32_1d_new(*state, &array, values, 4));
    assert_ok(scan_offsets(NULL, array, array));
    assert_ok(kspec_u32_1d_read(array, values));
    assert_values(uint32_t, values, 0, 0, 5, 17);
    kspec_u32_1d_free(&array);
}

/* Lengths shrink, so each launch finds more partial results lying about than it makes. */
static void scratch_from_earlier_launches_never_shows(void **state) {
    enum { LONGEST = 1 << 22 };
    uint32_t *running = allocate(LONGEST * sizeof *running);
    for (uint32_t value = 1; value <= 500; value++) {
        uint32_t length = LONGEST / value, total = 0, right = 0;
        RUN(folds_steady, value, &total, running, length);
        assert_int_equal(total, value * length);
        while (right < length && running[right] == value * (right + 1)) right++;
        assert_int_equal(right, length);
    }
    free(running);
}

static void compaction_keeps_order_and_drops_what_does_not_fit(void **state) {
    const size_t rooms[] = {COUNT, 100, 0};
    float values[COUNT], kept[COUNT];
    fill_floats(values, COUNT, 3);
    values[5] = NAN;
    for (const size_t *room = rooms; room < rooms + LENGTH(rooms); room++) {
        for (int i = 0; i < COUNT; i++) kept[i] = -99;
        uint64_t count = 0, found = 0;
        RUN(scan_compact, values, 0, kept, &count, COUNT, *room);
        for (int i = 0; i < COUNT; i++)
            if (values[i] > 0 && found++ < *room) assert_exactly(kept[found - 1], values[i]);
        assert_int_equal(count, found);
        for (size_t i = found < *room ? found : *room; i < COUNT; i++) assert_exactly(kept[i], -99);
    }
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_totals_match_a_loop),
        cmocka_unit_test(float_totals_match_a_loop),
        cmocka_unit_test(float_sums_move_only_as_they_are_fed),
        cmocka_unit_test(so_do_those_along_rows),
        cmocka_unit_test(so_do_those_down_columns),
        cmocka_unit_test(a_long_float_scan_does_not_drift),
        cmocka_unit_test(scans_run_down_columns),
        cmocka_unit_test(a_scan_may_overwrite_its_input),
        cmocka_unit_test(scratch_from_earlier_launches_never_shows),
        cmocka_unit_test(compaction_keeps_order_and_drops_what_does_not_fit),
    };
    return RUN_KNOWN(tests, count, words);
}
