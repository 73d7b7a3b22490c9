/* The scratch memory that launches share, on one queue and on several. */
#include "grids.h"

enum {
    ROWS = 64,
    COLUMNS = 256,
    NEED = sizeof(uint32_t) * ROWS * COLUMNS,
    FRAMES = 200,
    IN_FLIGHT = 4
};

static void queues_in_flight_get_scratch_of_their_own(void **state) {
    enum { QUEUES = 3 };
    kspec_u32_2d input = new_grid(*state, ROWS, COLUMNS, 0), outputs[QUEUES];
    for (int i = 0; i < QUEUES; i++) outputs[i] = new_grid(*state, ROWS, COLUMNS, 0);
    cl_event gate = new_gate(*state), done[QUEUES];
    cl_command_queue queues[QUEUES];
    for (uint32_t i = 0; i < QUEUES; i++) {
        queues[i] = new_queue(*state, 0);
        assert_ok(sample_add_and_flip(
            KSPEC_LAUNCH(.queue = queues[i], .wait = &gate, .wait_count = 1, .done = &done[i]),
            input, i, outputs[i]));
    }
    open_gate(gate);
    for (int i = 0; i < QUEUES; i++) await(done[i]);
    assert_true(kspec_scratch_bytes(*state) >= sizeof(uint32_t) * QUEUES * ROWS * COLUMNS);
    for (uint32_t i = 0; i < QUEUES; i++) {
        assert_flipped_from(outputs[i], i);
        kspec_u32_2d_free(&outputs[i]);
        clReleaseCommandQueue(queues[i]);
    }
    kspec_u32_2d_free(&input);
}

static void temps_take_memory_only_while_they_are_live(void **state) {
    (void)state;
    kspec_context *context = NULL;
    assert_ok(kspec_open(&context, NULL));
    kspec_u32_2d input = new_grid(context, ROWS, COLUMNS, 0),
                 output = new_grid(context, ROWS, COLUMNS, 0);
    const size_t one = sizeof(uint32_t) * ROWS * COLUMNS;
    assert_ok(sample_smooth(NULL, input, output));
    assert_int_equal(kspec_scratch_bytes(context), 0);
    assert_ok(sample_flip_often(NULL, input, output));
    assert_in_range(kspec_scratch_bytes(context), 2 * one, 2 * one + one / 2);
    assert_flipped_from(output, 10);
    kspec_u32_2d_free(&input);
    kspec_u32_2d_free(&output);
    kspec_close(context);
}

static void scratch_reaches_a_steady_state(void **state) {
    (void)state;
    kspec_context *context = NULL;
    assert_ok(kspec_open(&context, NULL));
    kspec_u32_2d input = new_grid(context, ROWS, COLUMNS, 0),
                 output = new_grid(context, ROWS, COLUMNS, 0);
    assert_int_equal(kspec_scratch_bytes(context), 0);
    for (uint32_t round = 0; round < 4 * ROWS; round++) {
        size_t rows = 1 + round % ROWS;
        assert_ok(sample_add_and_flip(NULL, slice_of(input, 0, 0, rows, COLUMNS), round,
                                      slice_of(output, 0, 0, rows, COLUMNS)));
    }
    const size_t needed = sizeof(uint32_t) * ROWS * COLUMNS;
    assert_in_range(kspec_scratch_bytes(context), needed, needed + needed / 8);
    assert_flipped_from(output, 4 * ROWS - 1);
    kspec_u32_2d_free(&input);
    kspec_u32_2d_free(&output);
    kspec_close(context);
}

typedef struct Frames {
    kspec_context *context;
    kspec_u32_2d input, outputs[FRAMES];
} Frames;

static int open_frames(void **state) {
    Frames *frames = *state = allocate(sizeof *frames);
    assert_ok(kspec_open(&frames->context, NULL));
    frames->input = new_grid(frames->context, ROWS, COLUMNS, 0);
    for (int i = 0; i < FRAMES; i++)
        frames->outputs[i] = new_grid(frames->context, ROWS, COLUMNS, 0);
    /* Loading a kernel may wait for the device, so it comes before anything is held. */
    assert_ok(
        sample_add_and_flip(KSPEC_LAUNCH(.build_only = 1), frames->input, 0, *frames->outputs));
    return 0;
}

static int close_frames(void **state) {
    Frames *frames = *state;
    kspec_u32_2d_free(&frames->input);
    for (int i = 0; i < FRAMES; i++) kspec_u32_2d_free(&frames->outputs[i]);
    kspec_close(frames->context);
    free(frames);
    return 0;
}

static void launch_frame(const Frames *frames, uint32_t frame, const kspec_launch *launch) {
    assert_ok(sample_add_and_flip(launch, frames->input, frame, frames->outputs[frame]));
}

static void assert_frames(const Frames *frames, uint32_t count, size_t most_blocks) {
    uint32_t *found = allocate(NEED);
    assert_in_range(kspec_scratch_bytes(frames->context), NEED, most_blocks * NEED);
    for (uint32_t frame = 0; frame < count; frame++) {
        assert_ok(kspec_u32_2d_read(frames->outputs[frame], found));
        for (uint32_t i = 0; i < ROWS * COLUMNS; i++)
            if (found[i] != frame + (ROWS - 1 - i / COLUMNS) * COLUMNS + i % COLUMNS)
                fail_msg("frame %u is wrong", frame);
    }
    free(found);
}

static void two_queues_in_turn_share_it(void **state) {
    const Frames *frames = *state;
    cl_command_queue queues[] = {kspec_context_queue(frames->context),
                                 new_queue(frames->context, 0)};
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        launch_frame(frames, frame, KSPEC_LAUNCH(.queue = queues[frame % 2]));
        assert_int_equal(clFinish(queues[frame % 2]), CL_SUCCESS);
    }
    assert_frames(frames, FRAMES, 2);
    clReleaseCommandQueue(queues[1]);
}

static void launches_chained_by_events_share_it(void **state) {
    const Frames *frames = *state;
    cl_command_queue queue = out_of_order_queue(frames->context);
    cl_event gate = new_gate(frames->context), last = gate, done = NULL;
    for (uint32_t frame = 0; frame < FRAMES; frame++, last = done) {
        launch_frame(frames, frame,
                     KSPEC_LAUNCH(.queue = queue, .wait = &last, .wait_count = 1, .done = &done));
        if (frame) clReleaseEvent(last);
    }
    open_gate(gate);
    await(last);
    assert_frames(frames, FRAMES, 1);
    clReleaseCommandQueue(queue);
}

/* A marker of the test's own keeps them all in flight, as a long kernel would. */
static void independent_launches_take_turns(void **state) {
    const Frames *frames = *state;
    cl_command_queue queues[] = {out_of_order_queue(frames->context),
                                 out_of_order_queue(frames->context),
                                 new_queue(frames->context, 0)};
    cl_event gate = new_gate(frames->context), busy = NULL;
    assert_int_equal(clEnqueueMarkerWithWaitList(queues[2], 1, &gate, &busy), CL_SUCCESS);
    clFlush(queues[2]);
    for (uint32_t frame = 0; frame < FRAMES; frame++)
        launch_frame(
            frames, frame,
            KSPEC_LAUNCH(.queue = queues[frame % LENGTH(queues)], .wait = &busy, .wait_count = 1));
    open_gate(gate);
    await(busy);
    for (size_t i = 0; i < LENGTH(queues); i++) assert_int_equal(clFinish(queues[i]), CL_SUCCESS);
    assert_frames(frames, FRAMES, IN_FLIGHT);
    for (size_t i = 0; i < LENGTH(queues); i++) clReleaseCommandQueue(queues[i]);
}

/* It would hang otherwise. */
static void no_launch_waits_for_one_that_a_user_event_holds(void **state) {
    enum { HELD = 2 * IN_FLIGHT };
    const Frames *frames = *state;
    /* A GPU's queues may share one channel, where a held launch holds up all the rest. */
    if (!kspec_context_device(frames->context)->is_cpu) skip();
    cl_command_queue queue = out_of_order_queue(frames->context);
    cl_event gate = new_gate(frames->context);
    for (uint32_t frame = 0; frame < HELD; frame++)
        launch_frame(frames, frame, KSPEC_LAUNCH(.queue = queue, .wait = &gate, .wait_count = 1));
    launch_frame(frames, HELD, NULL);
    assert_ok(kspec_finish(frames->context));
    open_gate(gate);
    assert_int_equal(clFinish(queue), CL_SUCCESS);
    assert_frames(frames, HELD + 1, HELD + 1);
    clReleaseCommandQueue(queue);
}

static void it_can_be_given_back_under_a_launch(void **state) {
    const Frames *frames = *state;
    cl_event gate = new_gate(frames->context);
    launch_frame(frames, 0, KSPEC_LAUNCH(.wait = &gate, .wait_count = 1));
    kspec_scratch_trim(frames->context);
    assert_int_equal(kspec_scratch_bytes(frames->context), 0);
    launch_frame(frames, 1, NULL);
    open_gate(gate);
    assert_frames(frames, 2, 1);
}

static void the_turns_of_a_loop_share_it(void **state) {
    kspec_u32_2d grid = new_grid(*state, 16, 64, 0);
    uint32_t values[16][64];
    assert_ok(sample_count_up(NULL, grid, 16 * 64 + 2));
    assert_ok(kspec_finish(*state));
    const size_t few = kspec_scratch_bytes(*state);
    assert_ok(sample_count_up(NULL, grid, 16 * 64 + 500));
    assert_ok(kspec_u32_2d_read(grid, *values));
    assert_int_equal(values[0][63], 16 * 64 + 500);
    assert_int_equal(kspec_scratch_bytes(*state), few);
    kspec_u32_2d_free(&grid);
}

#define FRAME_TEST(name) cmocka_unit_test_setup_teardown(name, open_frames, close_frames)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(queues_in_flight_get_scratch_of_their_own, open_context,
                                        close_context),
        cmocka_unit_test(temps_take_memory_only_while_they_are_live),
        cmocka_unit_test(scratch_reaches_a_steady_state),
        cmocka_unit_test_setup_teardown(the_turns_of_a_loop_share_it, open_context, close_context),
        FRAME_TEST(two_queues_in_turn_share_it),
        FRAME_TEST(launches_chained_by_events_share_it),
        FRAME_TEST(independent_launches_take_turns),
        FRAME_TEST(no_launch_waits_for_one_that_a_user_event_holds),
        FRAME_TEST(it_can_be_given_back_under_a_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
