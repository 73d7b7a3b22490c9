/* Devices and drivers that offer no more than OpenCL promises. */
#include "crowded.h"
#include "driver.h"
#include "fragile.h"

#include <kernspec/descriptor.h>

enum { ROWS = 3, COLUMNS = 7001 };

static kspec_context *open_with(void **state, Pretence pretence) {
    kspec_context *context = NULL;
    kspec_close(*state);
    *state = NULL;
    driver.pretences[0] = pretence;
    /* Only these limits bear on the GPU family, whose kernels take far longer to build. */
    bool sized =
        pretence.key == CL_KERNEL_WORK_GROUP_SIZE || pretence.key == CL_DEVICE_LOCAL_MEM_SIZE;
    setenv("KSPEC_STYLE", sized ? "gpu" : "cpu", 1);
    assert_ok(kspec_open(&context, NULL));
    return *state = context;
}

static void check_survey(kspec_context *context) {
    uint8_t values[ROWS][COLUMNS];
    uint32_t counts[4], running[ROWS][COLUMNS], total = 0, expected[4] = {0};
    uint64_t seed = 1;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        uint8_t value = values[i / COLUMNS][i % COLUMNS] = (uint8_t)next_random(&seed);
        total += value;
        expected[value / 64]++;
    }
    assert_ok(fragile_survey_host(context, *values, 256, counts, *running, ROWS, COLUMNS));
    assert_memory_equal(counts, expected, sizeof counts);
    for (int y = 0; y < ROWS; y++)
        for (uint32_t x = 0, along = 0; x < COLUMNS; x++)
            assert_int_equal(running[y][x], total + (along += values[y][x]));
}

/* The device itself allows far more, so the limit shows only once a kernel is built. */
static void a_sum_a_scan_and_a_histogram_fit_any_group_limit(void **state) {
    static const uint64_t limits[] = {1, 12, 64};
    for (size_t i = 0; i < LENGTH(limits); i++)
        check_survey(open_with(state, (Pretence){CL_KERNEL_WORK_GROUP_SIZE, limits[i], NULL}));
}

static void many_bins_fit_the_least_local_memory(void **state) {
    enum { VALUES = 1 << 16, MOST_BINS = 8193 };
    static const size_t sizes[] = {4096, 8191, 8192, MOST_BINS};
    kspec_context *context = open_with(state, (Pretence){CL_DEVICE_LOCAL_MEM_SIZE, 32768, NULL});
    uint16_t *values = allocate(4 * VALUES * sizeof *values);
    uint32_t counts[4 * MOST_BINS];
    for (size_t i = 0; i < 4 * VALUES; i++) values[i] = (uint16_t)(i / 4 >> i % 4);
    for (const size_t *bins = sizes; bins < sizes + LENGTH(sizes); bins++) {
        assert_ok(fragile_deep_host(context, values, counts, VALUES, *bins));
        for (size_t i = 0; i < 4 * VALUES; i++)
            counts[i % 4 * *bins + values[i] * *bins / VALUES]--;
        for (size_t bin = 0; bin < 4 * *bins; bin++) assert_int_equal(counts[bin], 0);
    }
    free(values);
}

static void an_empty_launch_asks_for_no_empty_buffer_or_range(void **state) {
    uint32_t counts[] = {7, 7, 7, 7};
    assert_ok(fragile_survey_host(open_with(state, (Pretence){0}), NULL, 256, counts, NULL, 0, 5));
    assert_values(uint32_t, counts, 0, 0, 0, 0);
}

static void what_a_device_lacks_is_named(void **state) {
    float value = 6, total = 0;
    uint8_t bytes[4] = {1, 2};
    kspec_context *context = open_with(state, (Pretence){CL_DEVICE_DOUBLE_FP_CONFIG, 0, NULL});
    assert_refused(fragile_precise_host(context, &value), KSPEC_UNSUPPORTED, "it needs f64");
    assert_true(value == 6);
    assert_ok(fragile_weigh_host(context, bytes, &total, 4));
    assert_true(total == 3);
    context = open_with(state, (Pretence){CL_DEVICE_EXTENSIONS, 0, "cl_khr_fp64"});
    assert_refused(fragile_extremes_host(context, bytes, (uint64_t[4]){0}, 4), KSPEC_UNSUPPORTED,
                   "it needs 64-bit atomics");
    context = open_with(state, (Pretence){CL_DEVICE_IMAGE_SUPPORT, 0, NULL});
    assert_refused(fragile_paint_host(context, bytes, 1, 1), KSPEC_UNSUPPORTED, "has no images");
}

static void exact_division_is_asked_for_only_where_it_is_offered(void **state) {
    driver.failing_name = "clCreateKernel"; /* the options are all that matters */
    for (int offered = 0; offered < 2; offered++) {
        Pretence rounding = {CL_DEVICE_SINGLE_FP_CONFIG,
                             offered ? CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : 0, NULL};
        fragile_weigh_host(open_with(state, rounding), (uint8_t[]){1}, &(float){0}, 1);
        assert_contains(driver.options, "-DPASS");
        assert_int_equal(strstr(driver.options, "correctly-rounded") != NULL, offered);
    }
}

static void a_gpu_is_found_behind_a_cpu_and_no_device_is_no_crash(void **state) {
    kspec_context *context = NULL;
    driver.lists_devices = true;
    assert_refused(kspec_open(&context, ""), KSPEC_NO_DEVICE, "offers no device");
    driver.devices = 2;
    assert_ok(kspec_open(&context, ""));
    *state = context;
    assert_true(kspec_context_device(context)->is_gpu);
}

static void memory_may_run_out_only_at_the_launch(void **state) {
    kspec_context *context = open_with(state, (Pretence){0});
    driver.failing_name = "clEnqueueNDRangeKernel";
    driver.code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    assert_refused(fragile_weigh_host(context, (uint8_t[]){1}, &(float){0}, 1), KSPEC_OUT_OF_MEMORY,
                   "fragile_weigh: could not enqueue a kernel");
    assert_int_equal(kspec_last_opencl_error(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

/* Some drivers take more than they say, so the runtime tries before it refuses. */
static void too_many_arguments_are_named_as_the_cause(void **state) {
    const kspec_op *op = *kspec_ops_crowded;
    kspec_context *context = open_with(state, (Pretence){CL_DEVICE_MAX_PARAMETER_SIZE, 1024, NULL});
    uint32_t one = 1, total = 0;
    const void *arguments[64] = {&total};
    for (int i = 1; i < op->parameter_count; i++) arguments[i] = &one;
    driver.failing_name = "clBuildProgram";
    driver.code = CL_BUILD_PROGRAM_FAILURE;
    assert_refused(kspec_run_host(op, context, arguments, (size_t[]){1, 1}), KSPEC_UNSUPPORTED,
                   "bytes of arguments, past the limit of 1024");
    assert_refused(fragile_weigh_host(context, (uint8_t[]){1}, &(float){0}, 1), KSPEC_BUILD_FAILED,
                   "could not build");
    driver.failing_name = NULL;
    kspec_status status = kspec_run_host(op, context, arguments, (size_t[]){1, 1});
    if (status) assert_refused(status, KSPEC_UNSUPPORTED, "bytes of arguments");
    else assert_int_equal(total, op->parameter_count - 1);
}

/* NVIDIA's log counts the lines of the whole source. */
static void a_log_that_ignores_line_directives_is_corrected(void **state) {
    static const char *const source[] = {"#define N (1)\n", "#line 1 \"op.cl\"\n",
                                         "first\n",         "#line 1 \"parts/a.h\"\n",
                                         "a long ",         "line\n",
                                         "second\n",        "#line 3 \"op.cl\"\n",
                                         "third\n",         "#line 70\n",
                                         "renumbered\n",    NULL};
    const kspec_op *const *found = kspec_ops_fragile;
    while (!(*found)->extern_kernel) found++;
    kspec_op op = **found;
    op.source = source;
    kspec_context *context = open_with(
        state, (Pretence){CL_PROGRAM_BUILD_LOG, 0,
                          "<kernel>:1:9 <kernel>:3:1 <kernel>:6:2 <kernel>:8:3 <kernel>:10:4"});
    kspec_u32_1d values;
    assert_ok(kspec_u32_1d_new(context, &values, NULL, 1));
    driver.failing_name = "clBuildProgram";
    driver.code = CL_BUILD_PROGRAM_FAILURE;
    assert_refused(kspec_run(&op, KSPEC_LAUNCH(.global = {1}), (const void *[]){&values}),
                   KSPEC_BUILD_FAILED, "<kernel>:1:9 op.cl:1:1 parts/a.h:2:2 op.cl:3:3 op.cl:70:4");
    kspec_u32_1d_free(&values);
    assert_ok(kspec_unload(context, &op));
}

static void a_repeated_launch_allocates_nothing_and_flushes_only_for_an_event(void **state) {
    kspec_context *context = open_with(state, (Pretence){0});
    kspec_u8_2d values;
    kspec_u32_1d counts;
    kspec_u32_2d running;
    assert_ok(kspec_u8_2d_new(context, &values, (uint8_t[64]){0}, 4, 16));
    assert_ok(kspec_u32_1d_new(context, &counts, NULL, 4));
    assert_ok(kspec_u32_2d_new(context, &running, NULL, 4, 16));
    assert_ok(fragile_survey(NULL, values, 256, counts, running));
    assert_ok(kspec_finish(context));
    long allocations = driver.allocations, objects = driver.objects;
    driver.failing_name = "clCreateBuffer";
    for (int round = 0; round < 100; round++) {
        cl_event done = NULL;
        assert_ok(fragile_survey(KSPEC_LAUNCH(.done = round % 2 ? &done : NULL), values, 256,
                                 counts, running));
        if (done) clWaitForEvents(1, &done); /* commands that pile up need a longer list */
        if (done) clReleaseEvent(done);
    }
    assert_ok(fragile_survey(NULL, values, 256, counts, running));
    assert_ok(kspec_finish(context));
    assert_int_equal(driver.allocations, allocations);
    assert_int_equal(driver.objects, objects);
    assert_int_equal(driver.flushes, 50);
    kspec_u8_2d_free(&values);
    kspec_u32_1d_free(&counts);
    kspec_u32_2d_free(&running);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, reset_driver, close_context)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_sum_a_scan_and_a_histogram_fit_any_group_limit),
        TEST(many_bins_fit_the_least_local_memory),
        TEST(an_empty_launch_asks_for_no_empty_buffer_or_range),
        TEST(what_a_device_lacks_is_named),
        TEST(exact_division_is_asked_for_only_where_it_is_offered),
        TEST(a_gpu_is_found_behind_a_cpu_and_no_device_is_no_crash),
        TEST(memory_may_run_out_only_at_the_launch),
        TEST(too_many_arguments_are_named_as_the_cause),
        TEST(a_log_that_ignores_line_directives_is_corrected),
        TEST(a_repeated_launch_allocates_nothing_and_flushes_only_for_an_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
