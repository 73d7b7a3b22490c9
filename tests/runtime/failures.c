/* Commands that fail after they were enqueued. */
#include "grids.h"

typedef struct Trial {
    kspec_context *context;
    kspec_u32_2d input, output;
    uint32_t host[4 * 8];
} Trial;

static kspec_status finish(Trial *trial) { return kspec_finish(trial->context); }

static kspec_status read_output(Trial *trial) {
    return kspec_u32_2d_read(trial->output, trial->host);
}

static kspec_status write_input(Trial *trial) {
    return kspec_u32_2d_write(trial->input, trial->host);
}

static kspec_status make_array(Trial *trial) {
    return kspec_u32_2d_new(trial->context, &(kspec_u32_2d){0}, trial->host, 4, 8);
}

static kspec_status call_host(Trial *trial) {
    return sample_add_host(trial->context, trial->host, 1, trial->host, 4, 8);
}

static kspec_status pin(Trial *trial) {
    return kspec_pinned_new(trial->context, &(void *){NULL}, 64);
}

static kspec_status read_profile(Trial *trial) {
    return kspec_profile_read(trial->context, NULL, 0, &(size_t){0});
}

static kspec_status (*const waits[])(Trial *) = {finish,    read_output, write_input, make_array,
                                                 call_host, pin,         read_profile};

static void begin(Trial *trial, kspec_context *context) {
    *trial = (Trial){context, new_grid(context, 4, 8, 0), new_grid(context, 4, 8, 0), {0}};
    /* Loading a kernel may wait for the device, so it comes before anything is held. */
    assert_ok(sample_add_and_flip(NULL, trial->input, 0, trial->output));
    assert_ok(kspec_finish(context));
}

static void end(Trial *trial) {
    kspec_u32_2d_free(&trial->input);
    kspec_u32_2d_free(&trial->output);
    kspec_close(trial->context);
}

static kspec_context *adopt(cl_command_queue queue) {
    kspec_context *context = NULL;
    assert_ok(kspec_adopt(&context, queue));
    clReleaseCommandQueue(queue);
    return context;
}

static void fail_gate(cl_event gate) {
    assert_int_equal(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES), CL_SUCCESS);
    clReleaseEvent(gate);
}

static void assert_reported(kspec_status status) {
    assert_refused(status, KSPEC_OPENCL_FAILED, "could not complete an earlier command");
    assert_true(kspec_last_opencl_error() < 0);
}

static void whatever_waits_first_reports_it_and_so_do_the_rest(void **state) {
    for (size_t first = 0; first < LENGTH(waits); first++) {
        Trial trial;
        begin(&trial, adopt(new_queue(*state, CL_QUEUE_PROFILING_ENABLE)));
        assert_ok(kspec_profile_start(trial.context));
        cl_event gate = new_gate(trial.context);
        assert_ok(sample_add_and_flip(KSPEC_LAUNCH(.wait = &gate, .wait_count = 1), trial.input, 1,
                                      trial.output));
        fail_gate(gate);
        for (size_t i = 0; i < LENGTH(waits); i++)
            assert_reported(waits[(first + i) % LENGTH(waits)](&trial));
        assert_reported(sample_add_and_flip(NULL, trial.input, 1, trial.output));
        end(&trial);
    }
}

static void a_failed_transfer_is_reported_on_any_queue(void **state) {
    for (int kind = 0; kind < 3; kind++) {
        Trial trial;
        begin(&trial, adopt(kind == 1 ? out_of_order_queue(*state) : new_queue(*state, 0)));
        cl_command_queue other = new_queue(*state, 0);
        cl_event gate = new_gate(trial.context);
        assert_ok(kspec_u32_2d_upload(
            KSPEC_LAUNCH(.queue = kind == 2 ? other : NULL, .wait = &gate, .wait_count = 1),
            trial.output, trial.host, 0));
        fail_gate(gate);
        clFinish(other);
        assert_reported(read_output(&trial));
        clReleaseCommandQueue(other);
        end(&trial);
    }
}

static void so_is_a_launch_that_was_flushed_for_its_event(void **state) {
    Trial trial;
    begin(&trial, adopt(new_queue(*state, 0)));
    cl_event gate = new_gate(trial.context), done = NULL;
    assert_ok(sample_add_and_flip(KSPEC_LAUNCH(.wait = &gate, .wait_count = 1, .done = &done),
                                  trial.input, 1, trial.output));
    clReleaseEvent(done);
    fail_gate(gate);
    assert_reported(finish(&trial));
    end(&trial);
}

/* Far more commands follow than the context has room to watch at first. */
static void a_failure_outlasts_the_commands_behind_it(void **state) {
    Trial trial;
    begin(&trial, adopt(new_queue(*state, 0)));
    cl_event gate = new_gate(trial.context);
    assert_ok(sample_add_and_flip(KSPEC_LAUNCH(.wait = &gate, .wait_count = 1), trial.input, 1,
                                  trial.output));
    for (int i = 0; i < 100; i++)
        assert_ok(sample_add_and_flip(NULL, trial.input, 1, trial.output));
    fail_gate(gate);
    assert_reported(finish(&trial));
    end(&trial);
}

/* As when a watchdog ends it, nothing in the launch's own options tells of the danger. */
static void a_launch_with_no_events_may_fail_too(void **state) {
    Trial trial;
    if (!strstr(kspec_context_device(*state)->platform, "Portable")) skip(); /* others may run it */
    begin(&trial, adopt(new_queue(*state, 0)));
    cl_event gate = new_gate(trial.context), marker = NULL;
    assert_int_equal(
        clEnqueueMarkerWithWaitList(kspec_context_queue(trial.context), 1, &gate, &marker),
        CL_SUCCESS);
    assert_ok(sample_add_and_flip(NULL, trial.input, 1, trial.output));
    fail_gate(gate);
    assert_reported(read_output(&trial));
    clReleaseEvent(marker);
    end(&trial);
}

static void an_event_that_has_failed_already_is_refused(void **state) {
    Trial trial;
    begin(&trial, adopt(new_queue(*state, 0)));
    cl_event gate = new_gate(trial.context), done = gate;
    assert_int_equal(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES), CL_SUCCESS);
    const kspec_launch launch = {.wait = &gate, .wait_count = 1, .done = &done};
    assert_refused(sample_add_and_flip(&launch, trial.input, 1, trial.output), KSPEC_OPENCL_FAILED,
                   "could not wait for an event that has failed: CL_OUT_OF_RESOURCES (-5)");
    assert_null(done);
    assert_refused(kspec_u32_2d_download(&launch, trial.output, trial.host, 0), KSPEC_OPENCL_FAILED,
                   "an event that has failed");
    assert_flipped_from(trial.output, 0);
    clReleaseEvent(gate);
    end(&trial);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_context, close_context)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(whatever_waits_first_reports_it_and_so_do_the_rest),
        TEST(a_failed_transfer_is_reported_on_any_queue),
        TEST(so_is_a_launch_that_was_flushed_for_its_event),
        TEST(a_failure_outlasts_the_commands_behind_it),
        TEST(a_launch_with_no_events_may_fail_too),
        TEST(an_event_that_has_failed_already_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
