/* Children of fork. They answer by their exit status: cmocka's assertions are the parent's. */
#include "grids.h"

#include <sys/wait.h>
#include <unistd.h>

static void assert_child_succeeds(pid_t child) {
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* It must come first, while this process has not used OpenCL. */
static void a_child_forked_before_the_first_call_works(void **state) {
    (void)state;
    pid_t child = fork();
    if (!child) {
        kspec_context *context = NULL;
        uint32_t value = 1;
        _exit(kspec_open(&context, NULL) || sample_add_host(context, &value, 2, &value, 1, 1) ||
              value != 3);
    }
    assert_child_succeeds(child);
}

/* The number of the first call that is not refused, or 0. */
static int use_everything(kspec_context *context, kspec_u32_2d grid, void *pinned) {
    kspec_context *other = NULL;
    kspec_u32_2d made;
    uint32_t value = 1;
    const kspec_status statuses[] = {
        sample_add(NULL, grid, 1, grid),
        sample_add_host(context, &value, 1, &value, 1, 1),
        kspec_finish(context),
        kspec_u32_2d_read(grid, &value),
        kspec_u32_2d_write(grid, &value),
        kspec_u32_2d_download(NULL, grid, &value, 0),
        kspec_u32_2d_copy(grid, grid),
        kspec_u32_2d_new(context, &made, NULL, 1, 1),
        kspec_u32_2d_wrap(context, &made, grid.array.memory, 0, SIZES(1, 1), NULL),
        kspec_pinned_new(context, &(void *){NULL}, 64),
        kspec_profile_start(context),
        kspec_profile_read(context, NULL, 0, &(size_t){0}),
        kspec_list_devices(NULL, 0, &(size_t){0}),
        kspec_adopt(&other, kspec_context_queue(context)),
        kspec_open(&other, NULL),
    };
    for (int i = 0; i < (int)LENGTH(statuses); i++)
        if (statuses[i] != KSPEC_NO_DEVICE) return i + 1;
    kspec_scratch_trim(context);
    kspec_pinned_free(context, pinned);
    kspec_u32_2d_free(&grid);
    kspec_close(context);
    bool has_fallback = !sample_add_ref(&value, 2, &value, 1, 1) && value == 3;
    return has_fallback && strstr(kspec_last_error(), "was forked") ? 0 : 100;
}

static void a_later_child_gets_a_status_and_the_parent_goes_on(void **state) {
    kspec_u32_2d grid = new_grid(*state, 1, 1, 0);
    void *pinned = NULL;
    assert_ok(kspec_pinned_new(*state, &pinned, 64));
    assert_ok(kspec_profile_start(*state));
    assert_ok(sample_add(NULL, grid, 1, grid));
    pid_t child = fork();
    if (!child) {
        alarm(60); /* a hung child must not outlive the test */
        _exit(use_everything(*state, grid, pinned));
    }
    assert_child_succeeds(child);
    assert_ok(sample_add(NULL, grid, 1, grid));
    assert_grid(grid, 2);
    kspec_pinned_free(*state, pinned);
    kspec_u32_2d_free(&grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_forked_before_the_first_call_works),
        cmocka_unit_test_setup_teardown(a_later_child_gets_a_status_and_the_parent_goes_on,
                                        open_context, close_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
