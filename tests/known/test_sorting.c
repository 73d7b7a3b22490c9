/* Sorted lists, scatters, and scans with keys or with functions. */
#include "keyed.h"
#include "known.h"
#include "scan.h"
#include "sort.h"

enum { COUNT = 70001 };

static int compare_words(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void a_sort_is_stable_at_every_length(void **state) {
    static const size_t counts[] = {1, 2, 17, 64, 65, 2048, 2049, 9000, COUNT};
    uint32_t *keys = allocate(3 * sizeof *keys * COUNT), *values = keys + COUNT,
             *places = values + COUNT;
    uint64_t *pairs = allocate(COUNT * sizeof *pairs), seed = 1;
    for (const size_t *count = counts; count < counts + LENGTH(counts); count++) {
        for (size_t i = 0; i < *count; i++) {
            keys[i] = (uint32_t)next_random(&seed) & 0x83810f03;
            pairs[i] = (uint64_t)keys[i] << 32 | i;
        }
        qsort(pairs, *count, sizeof *pairs, compare_words);
        RUN(sort_values_u32, keys, values, *count);
        RUN(sort_places_u32, keys, places, *count);
        for (size_t i = 0; i < *count; i++)
            assert_int_equal((uint64_t)values[i] << 32 | places[i], pairs[i]);
    }
    free(keys);
    free(pairs);
}

/* The same values many times over, so that the row is also sorted as a long one. */
static void nan_is_last_and_the_zeros_are_equal(void **state) {
    enum { KINDS = 8, MOST = 400 };
    const float kinds[KINDS] = {-NAN, 0.0F, INFINITY, -0.0F, -1, NAN, -INFINITY, 1e-30F};
    static const int rising[KINDS] = {5, 2, 4, 2, 1, 5, 0, 3},
                     falling[KINDS] = {5, 2, 0, 2, 3, 5, 4, 1};
    float v[KINDS * MOST], ordered[KINDS * MOST];
    int32_t places[KINDS * MOST];
    for (int i = 0; i < KINDS * MOST; i++) v[i] = kinds[i % KINDS];
    for (int count = KINDS; count <= KINDS * MOST; count *= MOST) {
        RUN(sort_values_f32, v, ordered, count);
        RUN(keyed_falling, v, places, count);
        for (int rank = 0, up = 0, down = 0; rank <= 5; rank++) {
            for (int i = 0; i < count; i++) {
                if (rising[i % KINDS] == rank)
                    assert_memory_equal(&ordered[up++], &v[i], sizeof *v);
                if (falling[i % KINDS] == rank) assert_int_equal(places[down++], i);
            }
        }
    }
}

/* A sample that meets only the worst values, or only NaN, must still let the best through. */
static void the_top_is_found_wherever_it_lies(void **state) {
    enum { MANY = 1 << 20, BEST = 100 };
    float *v = allocate(MANY * sizeof *v), best[BEST];
    for (int form = 0; form < 4; form++) {
        for (int i = 0; i < MANY; i++)
            v[i] = form == 0 ? (float)i : form == 1 ? (float)(MANY - 1 - i) : form == 2 ? 5 : NAN;
        for (int i = 0; i < BEST && form >= 2; i++)
            v[4 * 1021 * i + 217] = (float)(MANY - 1 - i * 7 % BEST);
        RUN(sort_top, v, best, MANY, BEST);
        for (int i = 0; i < BEST; i++) assert_exactly(best[i], MANY - 1 - i);
    }
    best[3] = -1;
    RUN(sort_top, (float[]){2, 9, 4}, best, 3, 4);
    assert_memory_equal(best, ((float[]){9, 4, 2, -1}), 4 * sizeof *best);
    free(v);
}

static void quantiles_mix_their_neighbours(void **state) {
    const float v[] = {40, 10, INFINITY, 20, 30}, shares[] = {0, 0.125F, 0.5F, 0.75F, 1};
    float results[5];
    RUN(sort_quantiles, v, shares, results, 5, 5);
    assert_memory_equal(results, ((float[]){10, 15, 30, 40, INFINITY}), sizeof results);
}

static void equal_keys_are_counted_and_summed(void **state) {
    enum { KEYS = 500 };
    uint32_t *keys = allocate(COUNT * sizeof *keys), distinct[2][KEYS], counts[KEYS],
             times[KEYS] = {0};
    float *v = allocate(COUNT * sizeof *v), sums[KEYS], totals[KEYS] = {0};
    uint64_t seed = 2, found[2];
    fill_floats(v, COUNT, 3);
    for (int i = 0; i < COUNT; i++) {
        const uint32_t key = (uint32_t)(next_random(&seed) % KEYS);
        keys[i] = key * 8000001, times[key]++, totals[key] += v[i];
    }
    RUN(sort_unique, keys, distinct[0], counts, &found[0], COUNT, KEYS);
    RUN(sort_sums_by_key, keys, v, distinct[1], sums, &found[1], COUNT, KEYS);
    assert_true(found[0] == KEYS && found[1] == KEYS);
    for (uint32_t key = 0; key < KEYS; key++) {
        assert_true(distinct[0][key] == key * 8000001 && distinct[1][key] == key * 8000001);
        assert_int_equal(counts[key], times[key]);
        assert_exactly(sums[key], totals[key]);
    }
    free(keys);
    free(v);
}

/* Stretches of whole numbers, which sum exactly, lie between ones that lose much to rounding. */
static void no_error_crosses_a_change_of_key(void **state) {
    float *v = allocate(4 * sizeof *v * COUNT), *keys = v + COUNT, *after = keys + COUNT,
          *ahead = after + COUNT;
    uint64_t seed = 4;
    for (int i = 0, key = 0; i < COUNT; i++) {
        key += next_random(&seed) % (i < COUNT / 2 ? 9 : 6000) == 0;
        keys[i] = key % 7 == 6 ? NAN : (float)(key % 2);
        v[i] = (float)(next_random(&seed) % 4) * (keys[i] == 1 ? 1.2345e11F : 1);
    }
    RUN(keyed_sums, v, keys, after, ahead, COUNT);
    for (int i = 0; i < COUNT; i++) {
        const bool continues = i > 0 && keys[i - 1] == keys[i],
                   goes_on = i + 1 < COUNT && keys[i + 1] == keys[i];
        const float before = continues ? after[i - 1] : 0;
        if (keys[i] == 1) {
            assert_true(v[i] == 0 ? after[i] == before : after[i] > before);
            continue;
        }
        assert_exactly(after[i], before + v[i]);
        assert_exactly(ahead[i], goes_on ? ahead[i + 1] + v[i + 1] : 0);
    }
    free(v);
}

static void a_moving_average_matches_a_loop(void **state) {
    float *v = allocate(2 * sizeof *v * COUNT), *average = v + COUNT;
    fill_floats(v, COUNT, 5);
    RUN(scan_moving_average, v, 0.0625F, average, COUNT);
    double wanted = v[0];
    for (int i = 0; i < COUNT; i++) {
        wanted += (v[i] - wanted) / 16;
        assert_near(average[i], wanted, 1e-4);
    }
    free(v);
}

static void the_latest_point_wins_a_whole_cell(void **state) {
    enum { CELLS = 300 };
    int32_t *places = allocate(COUNT * sizeof *places), cells[CELLS][3] = {{0}},
            wanted[CELLS][3] = {{0}};
    uint64_t seed = 6;
    cells[1][0] = wanted[1][0] = 99;
    for (int i = 0; i < COUNT; i++) {
        const int place = places[i] = 2 * (int)(next_random(&seed) % CELLS) - 20;
        if (place >= 0 && place < CELLS)
            memcpy(wanted[place], (int32_t[]){i, -i, 7}, sizeof *wanted);
    }
    RUN(keyed_scatter, places, (void *)cells, COUNT, CELLS);
    assert_memory_equal(cells, wanted, sizeof cells);
    free(places);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sort_is_stable_at_every_length),
        cmocka_unit_test(nan_is_last_and_the_zeros_are_equal),
        cmocka_unit_test(the_top_is_found_wherever_it_lies),
        cmocka_unit_test(quantiles_mix_their_neighbours),
        cmocka_unit_test(equal_keys_are_counted_and_summed),
        cmocka_unit_test(no_error_crosses_a_change_of_key),
        cmocka_unit_test(a_moving_average_matches_a_loop),
        cmocka_unit_test(the_latest_point_wins_a_whole_cell),
    };
    return RUN_KNOWN(tests, count, words);
}
