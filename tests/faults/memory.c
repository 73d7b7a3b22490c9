/* What OpenCL leaves open about host memory and sub-buffers, and PoCL happens to get right. */
#include "driver.h"
#include "fragile.h"

enum { BYTES = 256, SKEW = 3, WORDS = 1024 };

static int open_for_gpu_kernels(void **state) {
    reset_driver(NULL);
    setenv("KSPEC_STYLE", "gpu", 1);
    return open_context(state);
}

static kspec_u8_1d wrap_bytes(kspec_context *context, cl_mem_flags flags, uint8_t *bytes) {
    kspec_u8_1d array;
    cl_mem buffer =
        clCreateBuffer(kspec_context_handle(context), flags, BYTES, bytes, &(cl_int){0});
    assert_ok(kspec_u8_1d_wrap(context, &array, buffer, 0, (size_t[]){BYTES}, NULL));
    clReleaseMemObject(buffer);
    return array;
}

static void assert_next(kspec_u8_1d from, kspec_u8_1d to) {
    uint8_t found[BYTES];
    assert_ok(fragile_next(NULL, from, to));
    assert_ok(kspec_u8_1d_read(to, found));
    for (int i = 0; i < BYTES; i++) assert_int_equal(found[i], (i + SKEW + 1) % 256);
}

/* As a GPU does, the driver keeps a copy of the host's memory at an aligned address. */
static void a_copy_of_host_memory_has_its_own_alignment(void **state) {
    _Alignas(32) uint8_t host[SKEW + BYTES];
    for (size_t i = 0; i < sizeof host; i++) host[i] = (uint8_t)i;
    driver.pretences[0] = (Pretence){CL_MEM_FLAGS, CL_MEM_USE_HOST_PTR, NULL};
    driver.pretences[1] = (Pretence){CL_MEM_HOST_PTR, (uintptr_t)host + SKEW, NULL};
    kspec_u8_1d copied = wrap_bytes(*state, CL_MEM_COPY_HOST_PTR, host + SKEW), results;
    driver.pretences[1].number = (uintptr_t)host;
    kspec_u8_1d overlapping = wrap_bytes(*state, CL_MEM_COPY_HOST_PTR, host);
    assert_ok(kspec_u8_1d_new(*state, &results, NULL, BYTES));
    assert_next(copied, results);
    assert_contains(driver.options, "-DALIGNMENT=16");
    assert_refused(fragile_next(NULL, copied, overlapping), KSPEC_OVERLAP, "not a shifted one");
    kspec_u8_1d_free(&copied);
    kspec_u8_1d_free(&overlapping);
    kspec_u8_1d_free(&results);
}

static void host_memory_in_place_keeps_its_alignment(void **state) {
    _Alignas(32) uint8_t host[SKEW + BYTES];
    if (!strstr(kspec_context_device(*state)->platform, "Portable")) skip(); /* others may copy */
    for (size_t i = 0; i < sizeof host; i++) host[i] = (uint8_t)i;
    kspec_u8_1d shared = wrap_bytes(*state, CL_MEM_USE_HOST_PTR, host + SKEW), results;
    assert_int_equal(shared.array.origin % 16, SKEW);
    assert_ok(kspec_u8_1d_new(*state, &results, NULL, BYTES));
    assert_next(shared, results);
    assert_contains(driver.options, "-DALIGNMENT=1 ");
    kspec_u8_1d_free(&shared);
    kspec_u8_1d_free(&results);
}

static bool was_passed(cl_mem memory) {
    for (size_t i = 0; i < LENGTH(driver.arguments); i++)
        if (driver.arguments[i] == memory) return true;
    return false;
}

static cl_mem second_half(const kspec_array *whole) {
    size_t half = whole->shape[0] * whole->strides[0] / 2;
    return clCreateSubBuffer(whole->memory, 0, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){half, half}, &(cl_int){0});
}

static void an_extern_op_gets_no_buffer_beside_its_sub_buffer(void **state) {
    uint32_t words[2 * WORDS] = {5};
    kspec_u32_1d whole, first, second, wrapped;
    assert_ok(kspec_u32_1d_new(*state, &whole, words, LENGTH(words)));
    assert_ok(kspec_u32_1d_slice(&first, whole, (size_t[]){0}, (size_t[]){WORDS}));
    assert_ok(kspec_u32_1d_slice(&second, whole, (size_t[]){WORDS}, (size_t[]){WORDS}));
    cl_mem half = second_half(&whole.array);
    assert_ok(kspec_u32_1d_wrap(*state, &wrapped, half, 0, (size_t[]){WORDS}, NULL));
    const kspec_u32_1d turns[] = {first, second, first, wrapped, first};
    for (size_t i = 0; i + 1 < LENGTH(turns); i++) {
        assert_ok(fragile_doubled(KSPEC_LAUNCH(.global = {WORDS}), turns[i], turns[i + 1]));
        assert_false(was_passed(whole.array.memory));
    }
    assert_ok(kspec_u32_1d_read(whole, words));
    assert_true(words[0] == 80 && words[WORDS] == 40);
    assert_ok(fragile_twice(KSPEC_LAUNCH(.global = {WORDS}), first));
    assert_true(was_passed(whole.array.memory));
    clReleaseMemObject(half);
    kspec_u32_1d_free(&wrapped);
    kspec_u32_1d_free(&whole);
}

static void nor_does_a_generated_op(void **state) {
    uint8_t bytes[8 * WORDS];
    kspec_u8_1d whole, first, wrapped;
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)(i < BYTES ? i + SKEW : 0);
    assert_ok(kspec_u8_1d_new(*state, &whole, bytes, sizeof bytes));
    assert_ok(kspec_u8_1d_slice(&first, whole, (size_t[]){0}, (size_t[]){BYTES}));
    cl_mem half = second_half(&whole.array);
    assert_ok(kspec_u8_1d_wrap(*state, &wrapped, half, 16, (size_t[]){BYTES}, NULL));
    assert_next(first, wrapped);
    assert_true(was_passed(whole.array.memory) && !was_passed(half));
    clReleaseMemObject(half);
    kspec_u8_1d_free(&wrapped);
    kspec_u8_1d_free(&whole);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_for_gpu_kernels, close_context)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_copy_of_host_memory_has_its_own_alignment),
        TEST(host_memory_in_place_keeps_its_alignment),
        TEST(an_extern_op_gets_no_buffer_beside_its_sub_buffer),
        TEST(nor_does_a_generated_op),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
