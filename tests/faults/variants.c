/* When kernels are built for an argument's value, how many are kept, and who waits for a build. */
#include "driver.h"
#include "fragile.h"

#include <kernspec/descriptor.h>
#include <pthread.h>

enum { POINTS = 4096, REACH = 3, PRICE = 16, MOST_VARIANTS = 32 };

/* The driver's hook takes no state. */
static struct {
    kspec_context *context;
    uint8_t bytes[POINTS];
    kspec_u8_1d values;
    kspec_u32_1d sums;
    int faults;
} trial; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static int open_trial(void **state) {
    uint64_t seed = 1;
    reset_driver(state);
    setenv("KSPEC_STYLE", "cpu", 1);
    for (int i = 0; i < POINTS; i++) trial.bytes[i] = (uint8_t)next_random(&seed);
    assert_ok(kspec_open(&trial.context, NULL));
    assert_ok(kspec_u8_1d_new(trial.context, &trial.values, trial.bytes, POINTS));
    assert_ok(kspec_u32_1d_new(trial.context, &trial.sums, NULL, POINTS));
    return 0;
}

static int close_trial(void **state) {
    (void)state;
    kspec_u8_1d_free(&trial.values);
    kspec_u32_1d_free(&trial.sums);
    kspec_close(trial.context);
    assert_int_equal(driver.programs, 0);
    return 0;
}

static bool sums_rightly(int offset) {
    uint32_t sums[POINTS];
    if (fragile_shifted(NULL, trial.values, REACH, offset, trial.sums) ||
        kspec_u32_1d_read(trial.sums, sums))
        return false;
    for (int i = 0; i < POINTS; i++) {
        for (int k = 0; k < REACH; k++) sums[i] -= trial.bytes[(i + k + offset) % POINTS];
        if (sums[i]) return false;
    }
    return true;
}

static void prepare(int offset) {
    assert_ok(
        fragile_shifted(KSPEC_LAUNCH(.build_only = 1), trial.values, REACH, offset, trial.sums));
}

static void many_values_in_turn_share_one_kernel(void **state) {
    (void)state;
    for (int launch = 0; launch < 2 * PRICE * 40; launch++) assert_true(sums_rightly(launch % 40));
    assert_int_equal(driver.builds, 1);
    assert_contains(driver.options, "-DSPECIALIZED=0");
}

static void repeated_values_earn_their_own(void **state) {
    (void)state;
    for (int launch = 1; launch < 3 * PRICE; launch++) {
        assert_true(sums_rightly(1) && sums_rightly(2));
        assert_int_equal(driver.builds, launch < PRICE ? 1 : 3);
    }
    assert_contains(driver.options, "-DSPECIALIZED=1");
    assert_contains(driver.options, "offset_constant=2");
}

static void so_does_enough_work(void **state) {
    (void)state;
    const size_t count = (size_t)PRICE << 22;
    kspec_u8_1d values;
    kspec_u32_1d sums;
    if (kspec_context_device(trial.context)->is_gpu) skip(); /* it needs far more */
    assert_ok(kspec_u8_1d_new(trial.context, &values, NULL, count));
    assert_ok(kspec_u32_1d_new(trial.context, &sums, NULL, count));
    driver.failing_name = "clEnqueueNDRangeKernel"; /* the options are all that matters */
    assert_refused(fragile_shifted(NULL, values, REACH, 1, sums), KSPEC_OPENCL_FAILED, "enqueue");
    assert_contains(driver.options, "-DSPECIALIZED=1");
    kspec_u8_1d_free(&values);
    kspec_u32_1d_free(&sums);
}

static void build_only_and_a_trace_earn_them_at_once(void **state) {
    (void)state;
    prepare(1);
    assert_true(sums_rightly(1));
    assert_int_equal(driver.builds, 1);
    assert_contains(driver.options, "offset_constant=1");
    const kspec_op *const *op = kspec_ops_fragile;
    while (strcmp((*op)->name, "fragile_shifted") != 0) op++;
    kspec_trace traces[256] = {0};
    assert_ok(kspec_run_traced(
        *op, NULL, (const void *[]){&trial.values, &(int32_t){REACH}, &(int32_t){2}, &trial.sums},
        traces));
    assert_contains(driver.options, "offset_constant=2");
    for (size_t i = 0; i < LENGTH(traces); i++)
        if (traces[i].event) clReleaseEvent(traces[i].event);
}

static void a_float_sum_keeps_its_bits(void **state) {
    (void)state;
    float values[POINTS], first = 0, later = 0;
    uint64_t seed = 1;
    /* Halves that cancel leave only what the order of the additions rounded off. */
    for (int i = 0; i < POINTS / 2; i++) {
        values[i] = (float)(next_random(&seed) >> next_random(&seed) % 64);
        values[POINTS - 1 - i] = -values[i];
    }
    for (int launch = 0; launch <= PRICE; launch++)
        assert_ok(fragile_shifted_total_host(trial.context, values, REACH, 1,
                                             launch ? &later : &first, POINTS));
    assert_memory_equal(&first, &later, sizeof first);
    assert_int_equal(driver.builds, 2);
    assert_contains(driver.options, "-DSPECIALIZED=1");
}

static void the_least_recently_used_are_dropped(void **state) {
    (void)state;
    driver.builds_once = true;
    for (int offset = 0; offset < MOST_VARIANTS + 8; offset++) {
        prepare(offset);
        prepare(0);
    }
    assert_int_equal(driver.builds, MOST_VARIANTS + 8);
    assert_int_equal(driver.programs, MOST_VARIANTS);
    prepare(9);
    assert_int_equal(driver.builds, MOST_VARIANTS + 8);
    prepare(8);
    assert_int_equal(driver.builds, MOST_VARIANTS + 9);
}

static void *launch_others(void *state) {
    uint8_t byte = 1;
    for (int launch = 0; launch < 2 * PRICE; launch++)
        trial.faults += !sums_rightly(1) + !sums_rightly(launch + 2);
    trial.faults += fragile_next_host(trial.context, &byte, &byte, 1) || byte != 2;
    return state;
}

static void run_another_thread(void) {
    pthread_t thread;
    trial.faults = 0;
    assert_int_equal(pthread_create(&thread, NULL, launch_others, NULL), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
}

/* The other thread runs the same values, other values, and an op that needs a build of its own. */
static void other_threads_launch_during_a_build(void **state) {
    (void)state;
    trial.faults = 1;
    for (int launch = 1; launch < PRICE; launch++) assert_true(sums_rightly(1));
    driver.during_build = run_another_thread;
    assert_true(sums_rightly(1));
    assert_int_equal(trial.faults, 0);
    assert_int_equal(driver.builds, 3);
}

static void *prepare_in_thread(void *status) {
    *(kspec_status *)status =
        fragile_shifted(KSPEC_LAUNCH(.build_only = 1), trial.values, REACH, 7, trial.sums);
    return NULL;
}

static void threads_that_need_one_kernel_build_it_once(void **state) {
    (void)state;
    pthread_t threads[4];
    kspec_status statuses[LENGTH(threads)];
    for (size_t i = 0; i < LENGTH(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, prepare_in_thread, &statuses[i]), 0);
    for (size_t i = 0; i < LENGTH(threads); i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (size_t i = 0; i < LENGTH(threads); i++) assert_ok(statuses[i]);
    assert_int_equal(driver.builds, 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_trial, close_trial)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(many_values_in_turn_share_one_kernel),
        TEST(repeated_values_earn_their_own),
        TEST(so_does_enough_work),
        TEST(build_only_and_a_trace_earn_them_at_once),
        TEST(a_float_sum_keeps_its_bits),
        TEST(the_least_recently_used_are_dropped),
        TEST(other_threads_launch_during_a_build),
        TEST(threads_that_need_one_kernel_build_it_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
