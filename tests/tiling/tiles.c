/* Tiled kernels against the C reference, at sizes that leave ragged tiles and chunks.
 *
 *     test_tiles [--small | --large [PATTERN]]
 *
 * --large takes sizes at which a GPU's tiles are full-grown. */
#include "testing.h"
#include "workbench/trial/trial.h"

#include "tiles.h"

#include <math.h>

typedef struct Case {
    const char *op;
    size_t sizes[3], large[3]; /* in the order in which the op binds them */
} Case;

static const Case cases[] = {
    {"tiles_product", {37, 21, 70}, {2050, 77, 2100}},
    {"tiles_product", {3, 150, 2}, {5, 1000, 9000}},
    {"tiles_min_plus", {19, 70, 9}, {90, 1500, 1400}},
    {"tiles_batched", {18, 33, 21}, {700, 50, 900}},
    {"tiles_nearest", {70, 5, 37}, {70001, 37, 70}},
    {"tiles_all_pairs", {131}, {5001}},
    {"tiles_long_filter", {150}, {80001}},
    {"tiles_guarded", {11, 13, 35}, {900, 60, 1100}},
    {"tiles_contraction", {21, 75, 18}, {1500, 200, 1600}},
    {"tiles_contraction", {3, 1100, 5}, {33, 100003, 20}},
    {"tiles_gram", {5, 600}, {150, 3001}},
    {"tiles_pair_sums", {90}, {5001}},
    {"tiles_least_distance", {40, 9, 33}, {9001, 20, 500}},
    {"tiles_uneven", {150}, {100001}},
    {"tiles_layer", {9, 10, 7}, {20, 130, 200}},
    {"tiles_two_loops", {35, 21}, {70001, 50}},
    {"tiles_reordered", {3, 5, 40}, {30, 50, 1001}},
    {"tiles_sweeps", {69, 139}, {3001, 1003}},
    {"tiles_second_order", {2, 35, 70}, {3, 40001, 37}},
    {"tiles_shuffled", {67, 45}, {2001, 700}},
    {"tiles_search_area", {6, 21}, {40, 900}},
    {"tiles_tallied", {2, 70}, {300, 100}},
    {"tiles_terms", {9, 700}, {3001, 5000}},
    {"tiles_contraction", {2, 9000, 3}, {20, 300001, 20}},
    {"tiles_stopped", {70, 40}, {5001, 100}},
    {"tiles_spectra", {37, 45, 6}, {9001, 205, 8}},
    {"tiles_tapered", {150, 30}, {80001, 50}},
};

typedef struct Test {
    const Case *sample;
    kspec_context *context;
    bool is_large;
} Test;

static void agrees_with_reference(void **state) {
    const Test *test = *state;
    const kspec_op *const *op = kspec_ops_tiles;
    while (!equal((*op)->name, test->sample->op)) op++;
    Arena arena = {0};
    Trial trial = {.op = *op, .placement = PLACED_IN_PLACE, .seed = 1};
    memcpy(trial.sizes, test->is_large ? test->sample->large : test->sample->sizes,
           sizeof test->sample->sizes);
    Verdict verdict = run_trial(&arena, test->context, &trial, 1 << 24);
    if (verdict.outcome != OUTCOME_AGREES) print_error("%s\n", verdict.words);
    arena_free(&arena);
    assert_int_equal(verdict.outcome, OUTCOME_AGREES);
}

/* Plain sums of so many tenths are a percent too high. Only an infinity may make one infinite. */
static void a_long_contraction_is_compensated(void **state) {
    enum { ROWS = 2, DEPTH = 1 << 20 };
    const Test *test = *state;
    float *a = allocate(sizeof(float) * ROWS * DEPTH), *b = allocate(sizeof(float) * DEPTH),
          c[ROWS];
    for (int p = 0; p < DEPTH; p++) a[p] = a[DEPTH + p] = 0.1f, b[p] = 1;
    a[DEPTH + 5] = INFINITY;
    assert_ok(tiles_contraction_host(test->context, a, b, c, ROWS, DEPTH, 1));
    assert_true(fabs(c[0] / ((double)0.1f * DEPTH) - 1) < 2e-6);
    assert_true(c[1] == INFINITY);
    free(a);
    free(b);
}

int main(int count, char **words) {
    struct CMUnitTest tests[LENGTH(cases) + 1];
    Test states[LENGTH(cases)];
    void *context = NULL;
    if (open_context(&context)) return 1;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        states[i] = (Test){&cases[i], context, count > 1 && equal(words[1], "--large")};
        tests[i] =
            (struct CMUnitTest){cases[i].op, agrees_with_reference, .initial_state = &states[i]};
    }
    tests[LENGTH(cases)] =
        (struct CMUnitTest)cmocka_unit_test_prestate(a_long_contraction_is_compensated, states);
    if (count > 2) cmocka_set_test_filter(words[2]);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return close_context(&context) || failures;
}
