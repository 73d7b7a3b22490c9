/* Many threads on one context. They only count their faults: cmocka's assertions are not for
 * threads. */
#include "grids.h"

#include <pthread.h>

enum { THREADS = 8, LAUNCHES = 1000, COLUMNS = 64 };

typedef struct Worker {
    pthread_t thread;
    kspec_context *context;
    cl_command_queue queue;
    uint32_t amount;
    int faults;
} Worker;

/* Every launch adds to the last one's result, so a single stray argument shows at the end. */
static void *accumulate(void *argument) {
    Worker *worker = argument;
    uint32_t values[COLUMNS] = {0};
    kspec_u32_2d grids[2];
    const kspec_launch launch = {.queue = worker->queue};
    for (int i = 0; i < 2; i++)
        worker->faults += kspec_u32_2d_new(worker->context, &grids[i], values, 1, COLUMNS) != 0;
    for (int i = 0; i < LAUNCHES; i++)
        worker->faults += (i % 4 ? sample_add : sample_add_and_flip)(
                              &launch, grids[i % 2], worker->amount, grids[1 - i % 2]) != 0;
    worker->faults += clFinish(worker->queue) != CL_SUCCESS;
    worker->faults += kspec_u32_2d_read(grids[0], values) != 0;
    for (int i = 0; i < COLUMNS; i++) worker->faults += values[i] != LAUNCHES * worker->amount;
    for (int i = 0; i < 2; i++) kspec_u32_2d_free(&grids[i]);
    return NULL;
}

static void *call_on_host(void *argument) {
    Worker *worker = argument;
    uint32_t values[COLUMNS] = {0};
    for (uint32_t i = 1; i <= 20; i++) {
        worker->faults +=
            sample_add_host(worker->context, values, worker->amount, values, 1, COLUMNS) != 0;
        worker->faults += values[i] != i * worker->amount;
    }
    return NULL;
}

/* A launch lets go of the context's lock while it waits for its `break`. */
static void *count_in_loops(void *argument) {
    Worker *worker = argument;
    uint32_t values[COLUMNS] = {0};
    kspec_u32_2d grid;
    worker->faults += kspec_u32_2d_new(worker->context, &grid, values, 1, COLUMNS) != 0;
    for (uint32_t i = 1; i <= 20; i++) {
        worker->faults +=
            sample_count_up(KSPEC_LAUNCH(.queue = worker->queue), grid, i * worker->amount) != 0;
        worker->faults += clFinish(worker->queue) != CL_SUCCESS;
        worker->faults += kspec_u32_2d_read(grid, values) != 0;
        worker->faults += values[i] != i * worker->amount;
    }
    kspec_u32_2d_free(&grid);
    return NULL;
}

static void *fail_repeatedly(void *argument) {
    Worker *worker = argument;
    char expected[32];
    snprintf(expected, sizeof expected, "[%u, ", worker->amount);
    for (int i = 0; i < LAUNCHES; i++) {
        kspec_u32_2d grid;
        kspec_u32_2d_new(worker->context, &grid, NULL, worker->amount, SIZE_MAX);
        worker->faults += !strstr(kspec_last_error(), expected);
    }
    return NULL;
}

/* Half of the threads share the context's queue, and the others have their own. */
static void run_workers(kspec_context *context, void *(*work)(void *)) {
    Worker workers[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.context = context,
                              .queue = i % 2 ? new_queue(context, 0) : kspec_context_queue(context),
                              .amount = i + 1};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    for (int i = 0; i < THREADS; i++) {
        if (i % 2) clReleaseCommandQueue(workers[i].queue);
        assert_int_equal(workers[i].faults, 0);
    }
}

static void each_thread_sees_its_own_arguments(void **state) { run_workers(*state, accumulate); }

static void host_calls_share_a_context(void **state) { run_workers(*state, call_on_host); }

static void each_loop_stops_at_its_own_turn(void **state) { run_workers(*state, count_in_loops); }

static void each_thread_has_its_own_error(void **state) { run_workers(*state, fail_repeatedly); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_sees_its_own_arguments),
        cmocka_unit_test(host_calls_share_a_context),
        cmocka_unit_test(each_loop_stops_at_its_own_turn),
        cmocka_unit_test(each_thread_has_its_own_error),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
