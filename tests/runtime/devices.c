/* Choosing a device, and the life of a context. */
#include "grids.h"

#include <ctype.h>
#include <kernspec/descriptor.h>

enum { MOST_DEVICES = 16 };

static kspec_device_info opened(const char *wish) {
    kspec_context *context = NULL;
    assert_ok(kspec_open(&context, wish));
    kspec_device_info info = *kspec_context_device(context);
    kspec_close(context);
    return info;
}

static void devices_open_by_index_and_name(void **state) {
    (void)state;
    kspec_device_info devices[MOST_DEVICES];
    size_t count = 0, counted_alone = 0;
    assert_ok(kspec_list_devices(devices, MOST_DEVICES, &count));
    assert_ok(kspec_list_devices(NULL, 0, &counted_alone));
    assert_in_range(count, 1, MOST_DEVICES);
    assert_int_equal(count, counted_alone);
    for (size_t i = 0; i < count; i++) {
        char wish[sizeof devices->name];
        if (!devices[i].is_usable) continue;
        snprintf(wish, sizeof wish, "%zu", i);
        assert_ptr_equal(opened(wish).device, devices[i].device);
        memcpy(wish, devices[i].name, sizeof wish);
        for (char *letter = wish; *letter; letter++) *letter = (char)toupper(*letter);
        assert_string_equal(opened(wish + 1).name, devices[i].name);
        assert_string_equal(opened(devices[i].platform).platform, devices[i].platform);
    }
}

static void a_gpu_is_preferred(void **state) {
    (void)state;
    kspec_device_info devices[MOST_DEVICES];
    size_t count = 0, gpus = 0, cpus = 0;
    assert_ok(kspec_list_devices(devices, MOST_DEVICES, &count));
    for (size_t i = 0; i < count && i < MOST_DEVICES; i++) {
        gpus += devices[i].is_usable && devices[i].is_gpu;
        cpus += devices[i].is_usable && devices[i].is_cpu;
    }
    kspec_context *context = NULL;
    assert_int_equal(opened("").is_gpu, gpus > 0);
    if (gpus) assert_true(opened("GPU").is_gpu);
    else assert_refused(kspec_open(&context, "gpu"), KSPEC_NO_DEVICE, "matches \"gpu\"");
    if (cpus) assert_true(opened("cpu").is_cpu);
    else assert_refused(kspec_open(&context, "cpu"), KSPEC_NO_DEVICE, "matches \"cpu\"");
}

static void a_failed_choice_lists_the_devices(void **state) {
    kspec_context *context = *state;
    assert_refused(kspec_open(&context, "abacus"), KSPEC_NO_DEVICE, "\"abacus\"");
    assert_contains(kspec_last_error(), kspec_context_device(*state)->name);
    assert_null(context);
    assert_refused(kspec_open(&context, "99"), KSPEC_NO_DEVICE, "\n  0: ");
}

static void null_is_refused_or_ignored(void **state) {
    kspec_context *context = *state;
    assert_refused(kspec_open(NULL, NULL), KSPEC_BAD_ARGUMENT, "NULL");
    assert_refused(kspec_adopt(&context, NULL), KSPEC_BAD_ARGUMENT, "no queue");
    assert_null(context);
    assert_refused(kspec_finish(NULL), KSPEC_BAD_ARGUMENT, "no context");
    assert_refused(kspec_list_devices(NULL, 0, NULL), KSPEC_BAD_ARGUMENT, "NULL");
    assert_null(kspec_context_device(NULL));
    assert_int_equal(kspec_scratch_bytes(NULL), 0);
    kspec_scratch_trim(NULL);
    kspec_close(NULL);
}

static void assert_adds(kspec_context *context, uint32_t amount) {
    kspec_u32_2d grid = new_grid(context, 4, 8, 0);
    assert_ok(sample_add(NULL, grid, amount, grid));
    assert_counts_from(grid, amount);
    kspec_u32_2d_free(&grid);
}

static void contexts_can_be_opened_again_and_again(void **state) {
    for (uint32_t round = 0; round < 20; round++) {
        kspec_context *context = NULL;
        assert_ok(kspec_open(&context, NULL));
        assert_adds(context, round);
        assert_adds(*state, 100 + round);
        kspec_close(context);
    }
}

static void two_contexts_do_not_mix(void **state) {
    kspec_context *other = NULL;
    assert_ok(kspec_open(&other, NULL));
    kspec_u32_2d ours = new_grid(*state, 4, 8, 0), theirs = new_grid(other, 4, 8, 50), wrapped;
    assert_refused(sample_add(NULL, ours, 1, theirs), KSPEC_BAD_ARGUMENT, "another context");
    assert_refused(sample_add(KSPEC_LAUNCH(.queue = kspec_context_queue(other)), ours, 1, ours),
                   KSPEC_BAD_ARGUMENT, "the queue belongs to another");
    assert_refused(kspec_u32_2d_copy(theirs, ours), KSPEC_BAD_ARGUMENT, "different contexts");
    assert_refused(kspec_u32_2d_wrap(other, &wrapped, ours.array.memory, 0, SIZES(4, 8), NULL),
                   KSPEC_BAD_ARGUMENT, "another OpenCL context");
    assert_counts_from(ours, 0);
    assert_counts_from(theirs, 50);
    kspec_u32_2d_free(&ours);
    kspec_u32_2d_free(&theirs);
    kspec_close(other);
}

/* Both families give the same results, so only the context itself shows which one it took. */
static void the_environment_picks_the_kernel_family(void **state) {
    (void)state;
    kspec_context *context = NULL;
    const char *const styles[] = {"gpu", "cpu", ""};
    setenv("KSPEC_STYLE", "fast", 1);
    assert_refused(kspec_open(&context, NULL), KSPEC_BAD_ARGUMENT, "KSPEC_STYLE is \"fast\"");
    assert_null(context);
    for (size_t i = 0; i < LENGTH(styles); i++) {
        setenv("KSPEC_STYLE", styles[i], 1);
        assert_ok(kspec_open(&context, NULL));
        assert_int_equal(kspec_uses_cpu_kernels(context),
                         *styles[i] ? *styles[i] == 'c' : !kspec_context_device(context)->is_gpu);
        assert_adds(context, 7);
        kspec_close(context);
    }
}

static void the_environment_picks_the_default_device(void **state) {
    (void)state;
    kspec_context *context = NULL;
    setenv("KSPEC_DEVICE", "abacus", 1);
    assert_refused(kspec_open(&context, NULL), KSPEC_NO_DEVICE, "\"abacus\"");
    cl_device_id first = opened("0").device;
    setenv("KSPEC_DEVICE", "0", 1);
    assert_ptr_equal(opened(NULL).device, first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_open_by_index_and_name),
        cmocka_unit_test(a_gpu_is_preferred),
        cmocka_unit_test(a_failed_choice_lists_the_devices),
        cmocka_unit_test(null_is_refused_or_ignored),
        cmocka_unit_test(contexts_can_be_opened_again_and_again),
        cmocka_unit_test(two_contexts_do_not_mix),
        cmocka_unit_test(the_environment_picks_the_kernel_family),
        cmocka_unit_test(the_environment_picks_the_default_device),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
