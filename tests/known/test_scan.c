/* Scans and lists. */
#include "folds.h"
#include "known.h"
#include "scan.h"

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
        cmocka_unit_test(scans_run_down_columns),
        cmocka_unit_test(a_scan_may_overwrite_its_input),
        cmocka_unit_test(scratch_from_earlier_launches_never_shows),
        cmocka_unit_test(compaction_keeps_order_and_drops_what_does_not_fit),
    };
    return RUN_KNOWN(tests, count, words);
}
