/* Fails each OpenCL call and each allocation of a program in turn. */
#include "driver.h"
#include "fragile.h"

enum { ROWS = 4, COLUMNS = 64, STAGED_BYTES = 17 << 20 };

typedef struct Program {
    kspec_context *context;
    cl_command_queue queue;
    kspec_u8_2d values;
    kspec_u32_1d counts, words;
    kspec_u32_2d running;
    kspec_u8_1d large;
    kspec_u8x4_image image, other_image;
    kspec_u8x4_2d pixels;
    cl_mem wrapped;
    void *pinned;
    uint8_t bytes[ROWS][COLUMNS], *buffers[2];
} Program;

/* The failure must be named, and unless the driver stays broken, the same call must then work. A
 * failure may pass in silence only if the caller loses nothing by it. */
static bool judge(kspec_status status) {
    static const char harmless[] =
        "clReleaseCommandQueue clReleaseContext clReleaseEvent "
        "clReleaseKernel clReleaseMemObject clReleaseProgram "
        "clGetEventInfo clGetEventProfilingInfo pthread_create "
        "clRetainEvent clRetainCommandQueue clWaitForEvents malloc "
        "clGetDeviceIDs clGetDeviceInfo clGetPlatformInfo"; /* of another device */
    const char *failed = driver.failed;
    driver.failed = NULL;
    if (!status && failed && !driver.stays_broken) assert_contains(harmless, failed);
    if (!status) return true;
    if (!failed) fail_msg("after call %ld: %s", driver.failing_call, kspec_last_error());
    if (status == KSPEC_OUT_OF_MEMORY) assert_contains(kspec_last_error(), "out of host memory");
    else if (status == KSPEC_NO_DEVICE)
        assert_contains("clGetDeviceIDs clGetDeviceInfo clGetPlatformInfo", failed);
    else assert_int_equal(status, KSPEC_OPENCL_FAILED);
    if (status != KSPEC_OUT_OF_MEMORY) assert_contains(kspec_last_error(), "CL_OUT_OF_RESOURCES");
    return false;
}

#define STEP(call)                                                                                 \
    while (!judge(call))                                                                           \
        if (driver.stays_broken) return

static void check_survey(const uint32_t *counts, uint32_t running[ROWS][COLUMNS]) {
    assert_values(uint32_t, counts, 64, 64, 64, 64);
    for (uint32_t y = 0; y < ROWS; y++)
        for (uint32_t x = 0; x < COLUMNS; x++)
            assert_int_equal(running[y][x], 32640 + (x + 1) * y * COLUMNS + x * (x + 1) / 2);
}

static void survey(Program *program, cl_command_queue queue) {
    uint32_t counts[4], running[ROWS][COLUMNS];
    STEP(kspec_u8_2d_new(program->context, &program->values, *program->bytes, ROWS, COLUMNS));
    STEP(kspec_u32_1d_new(program->context, &program->counts, NULL, 4));
    STEP(kspec_u32_2d_new(program->context, &program->running, NULL, ROWS, COLUMNS));
    for (int round = 0; round < 2; round++) {
        cl_event done = NULL;
        STEP(fragile_survey(
            KSPEC_LAUNCH(.queue = round ? NULL : queue, .done = round ? NULL : &done),
            program->values, 256, program->counts, program->running));
        if (done) clWaitForEvents(1, &done);
        if (done) clReleaseEvent(done);
        driver.failed = NULL;
        STEP(kspec_u32_1d_read(program->counts, counts));
        STEP(kspec_u32_2d_read(program->running, *running));
        check_survey(counts, running);
    }
}

static void several_passes(Program *program) {
    STEP(kspec_open(&program->context, NULL));
    survey(program, NULL);
}

static kspec_status add_queue(Program *program, cl_command_queue_properties properties) {
    long failing = driver.failing_call, calls = driver.calls;
    cl_int code = CL_SUCCESS;
    driver.failing_call = 0; /* this call is the test's own */
    program->queue =
        clCreateCommandQueue(kspec_context_handle(program->context),
                             kspec_context_device(program->context)->device, properties, &code);
    driver.calls = calls;
    driver.failing_call = failing;
    return code == CL_SUCCESS ? KSPEC_OK : KSPEC_UNSUPPORTED;
}

static void timed_on_a_second_queue(Program *program) {
    kspec_timing timing;
    size_t count = 0;
    STEP(kspec_open(&program->context, NULL));
    STEP(kspec_profile_start(program->context));
    assert_ok(add_queue(program, CL_QUEUE_PROFILING_ENABLE));
    survey(program, program->queue);
    STEP(kspec_profile_read(program->context, &timing, 1, &count));
}

static void adopted_out_of_order(Program *program) {
    kspec_context *adopted = NULL;
    STEP(kspec_open(&program->context, NULL));
    if (add_queue(program, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) skip();
    STEP(kspec_adopt(&adopted, program->queue));
    kspec_close(program->context);
    driver.failed = NULL;
    program->context = adopted;
    survey(program, NULL);
}

static void host_and_reference(Program *program) {
    uint32_t counts[4], running[ROWS][COLUMNS];
    float total = 0;
    STEP(fragile_weigh_ref(*program->bytes, &total, 256));
    assert_true(total == 32640);
    STEP(fragile_survey_ref(*program->bytes, 256, counts, *running, ROWS, COLUMNS));
    check_survey(counts, running);
    memset(running, 0, sizeof running);
    STEP(kspec_open(&program->context, NULL));
    STEP(fragile_survey_host(program->context, *program->bytes, 256, counts, *running, ROWS,
                             COLUMNS));
    check_survey(counts, running);
}

static void a_loop_that_breaks(Program *program) {
    uint32_t words[3];
    STEP(kspec_open(&program->context, NULL));
    STEP(kspec_u32_1d_new(program->context, &program->words, NULL, LENGTH(words)));
    STEP(fragile_counted(NULL, program->words));
    STEP(kspec_u32_1d_read(program->words, words));
    assert_values(uint32_t, words, 5, 6, 7);
}

static void a_sort_after_a_pipeline(Program *program) {
    static const uint32_t wanted[] = {1, 2, 3};
    uint32_t least[LENGTH(wanted)];
    uint8_t zeros[ROWS][COLUMNS] = {{0}};
    STEP(kspec_open(&program->context, NULL));
    STEP(fragile_ranked_host(program->context, *zeros, least, ROWS, COLUMNS));
    assert_memory_equal(least, wanted, sizeof wanted);
}

static void an_extern_op_on_a_slice(Program *program) {
    enum { START = 1024 };
    uint32_t words[START + 1] = {[START] = 21};
    kspec_u32_1d last;
    STEP(kspec_open(&program->context, NULL));
    STEP(kspec_u32_1d_new(program->context, &program->words, words, LENGTH(words)));
    STEP(kspec_u32_1d_slice(&last, program->words, (size_t[]){START}, (size_t[]){1}));
    STEP(fragile_twice(KSPEC_LAUNCH(.global = {1}), last));
    STEP(kspec_u32_1d_read(last, words));
    assert_int_equal(*words, 42);
}

static void unaligned_host_memory(Program *program) {
    STEP(kspec_open(&program->context, NULL));
    long failing = driver.failing_call, calls = driver.calls;
    driver.failing_call = 0; /* this call is the test's own */
    program->wrapped = clCreateBuffer(kspec_context_handle(program->context), CL_MEM_USE_HOST_PTR,
                                      64, program->buffers[0] + 3, &(cl_int){0});
    driver.calls = calls;
    driver.failing_call = failing;
    STEP(kspec_u8_1d_wrap(program->context, &program->large, program->wrapped, 0, (size_t[]){64},
                          NULL));
    assert_int_equal(program->large.array.host + program->large.array.origin,
                     (uintptr_t)program->buffers[0] + 3);
}

static void slices_and_images(Program *program) {
    kspec_u8x4_2d left, right;
    uint8_t found[ROWS][COLUMNS / 2];
    const size_t half[] = {ROWS, COLUMNS / 8};
    STEP(kspec_open(&program->context, NULL));
    kspec_context *context = program->context;
    STEP(kspec_u8x4_2d_new(context, &program->pixels, NULL, ROWS, 2 * half[1]));
    STEP(kspec_u8x4_image_new(context, &program->image, *program->bytes, ROWS, half[1]));
    STEP(kspec_u8x4_image_wrap(context, &program->other_image, program->image.array.memory));
    STEP(kspec_u8x4_2d_slice(&left, program->pixels, (size_t[]){0, 0}, half));
    STEP(kspec_u8x4_2d_slice(&right, program->pixels, (size_t[]){0, half[1]}, half));
    STEP(kspec_u8x4_image_to_array(left, program->other_image));
    STEP(kspec_u8x4_2d_copy(right, left));
    STEP(kspec_u8x4_2d_read(right, *found));
    assert_memory_equal(found, program->bytes, sizeof found);
}

static void staged_transfers(Program *program) {
    driver.pretences[0] = (Pretence){CL_DEVICE_HOST_UNIFIED_MEMORY, 0, NULL};
    program->buffers[0][STAGED_BYTES - 1] = (uint8_t)driver.failing_call;
    STEP(kspec_open(&program->context, NULL));
    STEP(kspec_pinned_new(program->context, &program->pinned, 64));
    STEP(kspec_u8_1d_new(program->context, &program->large, program->buffers[0], STAGED_BYTES));
    STEP(kspec_u8_1d_read(program->large, program->buffers[1]));
    assert_true(memcmp(program->buffers[0], program->buffers[1], STAGED_BYTES) == 0);
}

static void close_program(Program *program) {
    kspec_array *arrays[] = {&program->values.array, &program->counts.array,
                             &program->words.array,  &program->running.array,
                             &program->large.array,  &program->image.array,
                             &program->pixels.array, &program->other_image.array};
    if (program->queue) clFinish(program->queue);
    if (program->queue) clReleaseCommandQueue(program->queue);
    for (size_t i = 0; i < LENGTH(arrays); i++) kspec_array_free(arrays[i]);
    if (program->wrapped) clReleaseMemObject(program->wrapped);
    kspec_pinned_free(program->context, program->pinned);
    kspec_close(program->context);
}

typedef struct Scenario {
    void (*run)(Program *program);
} Scenario;

static void fail_each_call(void **state) {
    const Scenario *scenario = *state;
    reset_driver(NULL);
    Program start = {.buffers = {allocate(STAGED_BYTES), allocate(STAGED_BYTES)}};
    for (int i = 0; i < ROWS * COLUMNS; i++) start.bytes[i / COLUMNS][i % COLUMNS] = (uint8_t)i;
    long call = 0;
    for (bool reached = true; reached;) {
        call++;
        for (int stays_broken = 1; stays_broken >= 0; stays_broken--) {
            Program program = start;
            reset_driver(NULL);
            driver.failing_call = call;
            driver.stays_broken = stays_broken;
            scenario->run(&program);
            close_program(&program);
            if (driver.objects || driver.blocks)
                fail_msg("failing call %ld leaves %ld OpenCL objects and %ld blocks of memory",
                         call, (long)driver.objects, (long)driver.blocks);
            reached = driver.calls >= call;
        }
    }
    print_message("%ld calls failed in turn\n", call - 1);
    assert_true(call > 20);
    free(start.buffers[0]);
    free(start.buffers[1]);
}

#define SCENARIO(run)                                                                              \
    {                                                                                              \
#run, fail_each_call, NULL, NULL, &(Scenario) { run }                                      \
    }

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        SCENARIO(several_passes),          SCENARIO(timed_on_a_second_queue),
        SCENARIO(adopted_out_of_order),    SCENARIO(host_and_reference),
        SCENARIO(an_extern_op_on_a_slice), SCENARIO(slices_and_images),
        SCENARIO(unaligned_host_memory),   SCENARIO(staged_transfers),
        SCENARIO(a_loop_that_breaks),      SCENARIO(a_sort_after_a_pipeline),
    };
    if (count > 1) cmocka_set_test_filter(words[1]);
    else cmocka_set_skip_filter("staged_transfers"); /* slower than the rest together */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
