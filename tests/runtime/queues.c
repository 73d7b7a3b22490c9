/* Adopted queues, several queues and events. */
#include "grids.h"

enum { ROWS = 64, COLUMNS = 256 };

static bool is_pending(cl_event event) {
    cl_int status = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status > CL_COMPLETE;
}

static void an_adopted_queue_is_retained_and_shares_its_arrays(void **state) {
    cl_command_queue queue = new_queue(*state, 0);
    kspec_context *adopted = NULL;
    assert_ok(kspec_adopt(&adopted, queue));
    clReleaseCommandQueue(queue);
    assert_ptr_equal(kspec_context_queue(adopted), queue);
    assert_ptr_equal(kspec_context_handle(adopted), kspec_context_handle(*state));
    assert_string_equal(kspec_context_device(adopted)->name, kspec_context_device(*state)->name);
    kspec_u32_2d input = new_grid(adopted, 4, 8, 0), output = new_grid(*state, 4, 8, 0);
    assert_ok(sample_add(NULL, input, 3, output));
    assert_ok(kspec_finish(adopted));
    assert_counts_from(output, 3);
    kspec_u32_2d_free(&input);
    kspec_u32_2d_free(&output);
    kspec_close(adopted);
}

static void an_out_of_order_queue_waits_for_a_held_upload(void **state) {
    cl_command_queue queue = out_of_order_queue(*state);
    kspec_u32_2d input = new_grid(*state, ROWS, COLUMNS, 500),
                 output = new_grid(*state, ROWS, COLUMNS, 0);
    uint32_t *values = allocate(sizeof *values * ROWS * COLUMNS);
    for (uint32_t i = 0; i < ROWS * COLUMNS; i++) values[i] = i;
    /* Loading a kernel may wait for the device, so it comes before anything is held. */
    assert_ok(sample_add_and_flip(NULL, input, 0, output));
    assert_ok(kspec_finish(*state));
    cl_event gate = new_gate(*state), uploaded = NULL, done = NULL;
    assert_ok(kspec_u32_2d_upload(
        KSPEC_LAUNCH(.queue = queue, .wait = &gate, .wait_count = 1, .done = &uploaded), input,
        values, 0));
    assert_ok(sample_add_and_flip(
        KSPEC_LAUNCH(.queue = queue, .wait = &uploaded, .wait_count = 1, .done = &done), input, 7,
        output));
    assert_true(is_pending(done));
    open_gate(gate);
    await(done);
    await(uploaded);
    assert_flipped_from(output, 7);
    free(values);
    kspec_u32_2d_free(&input);
    kspec_u32_2d_free(&output);
    clReleaseCommandQueue(queue);
}

static void reads_and_copies_follow_work_on_an_out_of_order_queue(void **state) {
    cl_command_queue queue = out_of_order_queue(*state);
    kspec_context *context = NULL;
    assert_ok(kspec_adopt(&context, queue));
    kspec_u32_2d input = new_grid(context, ROWS, COLUMNS, 0),
                 output = new_grid(context, ROWS, COLUMNS, 0),
                 copy = new_grid(context, ROWS, COLUMNS, 0);
    for (uint32_t round = 0; round < 20; round++) {
        assert_ok(sample_add_and_flip(NULL, input, round, output));
        if (round % 2) assert_ok(kspec_u32_2d_copy(copy, output));
        assert_flipped_from(round % 2 ? copy : output, round);
    }
    kspec_u32_2d_free(&input);
    kspec_u32_2d_free(&output);
    kspec_u32_2d_free(&copy);
    kspec_close(context);
    clReleaseCommandQueue(queue);
}

static void an_empty_grid_gives_an_event_that_follows_the_wait_list(void **state) {
    kspec_u32_2d empty = new_grid(*state, 0, 5, 0);
    cl_event gate = new_gate(*state), launched = NULL, downloaded = NULL;
    assert_ok(sample_add(KSPEC_LAUNCH(.done = &launched), empty, 1, empty));
    await(launched);
    assert_ok(sample_add(KSPEC_LAUNCH(.wait = &gate, .wait_count = 1, .done = &launched), empty, 1,
                         empty));
    assert_ok(kspec_u32_2d_download(KSPEC_LAUNCH(.done = &downloaded), empty, NULL, 0));
    assert_true(is_pending(launched) && is_pending(downloaded));
    open_gate(gate);
    await(launched);
    await(downloaded);
    kspec_u32_2d_free(&empty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_adopted_queue_is_retained_and_shares_its_arrays),
        cmocka_unit_test(an_out_of_order_queue_waits_for_a_held_upload),
        cmocka_unit_test(reads_and_copies_follow_work_on_an_out_of_order_queue),
        cmocka_unit_test(an_empty_grid_gives_an_event_that_follows_the_wait_list),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
