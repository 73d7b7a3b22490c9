/* Device times, through calls and through KSPEC_PROFILE. */
#include "grids.h"

#include <unistd.h>

static void launch_some(kspec_context *context) {
    kspec_u32_2d input = new_grid(context, 64, 256, 0), output = new_grid(context, 64, 256, 0);
    for (int i = 0; i < 3; i++) assert_ok(sample_add(NULL, input, 1, output));
    assert_ok(sample_add_and_flip(NULL, input, 1, output));
    assert_ok(sample_add(KSPEC_LAUNCH(.build_only = 1), input, 1, output));
    assert_refused(sample_flip(NULL, input, input), KSPEC_OVERLAP, "overlaps");
    assert_ok(kspec_finish(context));
    kspec_u32_2d_free(&input);
    kspec_u32_2d_free(&output);
}

static void whole_ops_are_timed_from_the_start_call(void **state) {
    kspec_timing timings[3] = {0};
    size_t count = 9;
    launch_some(*state);
    assert_refused(kspec_profile_read(*state, timings, 3, &count), KSPEC_BAD_ARGUMENT,
                   "kspec_profile_start");
    assert_int_equal(count, 0);
    assert_ok(kspec_profile_start(*state));
    launch_some(*state);
    assert_ok(kspec_profile_read(*state, timings, 1, &count));
    assert_int_equal(count, 2);
    assert_null(timings[1].op);
    assert_ok(kspec_profile_read(*state, timings, 3, &count));
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(timings[i].calls, strcmp(timings[i].op, "sample_add") == 0 ? 3 : 1);
        assert_true(timings[i].last_seconds > 0);
        assert_true(timings[i].total_seconds >= timings[i].last_seconds);
    }
}

static void an_adopted_queue_is_timed_only_if_it_can_be(void **state) {
    for (int can_profile = 0; can_profile < 2; can_profile++) {
        cl_command_queue queue = new_queue(*state, can_profile ? CL_QUEUE_PROFILING_ENABLE : 0);
        kspec_context *context = NULL;
        size_t count = 0;
        assert_ok(kspec_adopt(&context, queue));
        assert_ok(kspec_profile_start(context));
        assert_ptr_equal(kspec_context_queue(context), queue);
        launch_some(context);
        assert_ok(kspec_profile_read(context, NULL, 0, &count));
        assert_int_equal(count, can_profile ? 2 : 0);
        kspec_close(context);
        clReleaseCommandQueue(queue);
    }
}

static void capture_close(const char *setting, char *printed, size_t room) {
    kspec_context *context = NULL;
    setenv("KSPEC_PROFILE", setting, 1);
    assert_ok(kspec_open(&context, NULL));
    launch_some(context);
    FILE *capture = tmpfile();
    int original = dup(STDERR_FILENO);
    if (!capture || original < 0) abort();
    dup2(fileno(capture), STDERR_FILENO);
    kspec_close(context);
    dup2(original, STDERR_FILENO);
    close(original);
    assert_int_equal(fseek(capture, 0, SEEK_SET), 0);
    printed[fread(printed, 1, room - 1, capture)] = 0;
    fclose(capture);
}

static void the_environment_asks_for_a_table(void **state) {
    char printed[2048];
    capture_close("1", printed, sizeof printed);
    assert_contains(printed, kspec_context_device(*state)->name);
    assert_contains(printed, "\nsample_add_and_flip ");
    const char *row = strstr(printed, "\nsample_add ");
    assert_int_equal(row ? strtol(row + strlen("\nsample_add "), NULL, 10) : 0, 3);
    capture_close("0", printed, sizeof printed);
    assert_string_equal(printed, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_ops_are_timed_from_the_start_call),
        cmocka_unit_test(an_adopted_queue_is_timed_only_if_it_can_be),
        cmocka_unit_test(the_environment_asks_for_a_table),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
