/* Devices that cannot run kernels, or that misdescribe themselves. */
#include "driver.h"

static void a_sound_gpu_would_be_chosen(void **state) {
    driver.adds_gpu = true;
    assert_refused(kspec_open((kspec_context **)state, ""), KSPEC_OPENCL_FAILED,
                   "create an OpenCL context");
    driver.pretences[0] = (Pretence){CL_DEVICE_PROFILE, 0, "EMBEDDED_PROFILE"};
    driver.pretences[1] = (Pretence){CL_DEVICE_EXTENSIONS, 0, "cl_khr_icd cles_khr_int64"};
    assert_refused(kspec_open((kspec_context **)state, ""), KSPEC_OPENCL_FAILED,
                   "create an OpenCL context");
}

static void assert_default_is_real(void) {
    kspec_context *context = NULL;
    assert_ok(kspec_open(&context, ""));
    assert_false(kspec_context_device(context)->is_gpu);
    kspec_close(context);
}

static void assert_passed_over(const char *reason) {
    kspec_context *context = NULL;
    kspec_device_info devices[2];
    size_t count = 0;
    assert_default_is_real();
    assert_ok(kspec_list_devices(devices, LENGTH(devices), &count));
    assert_true(count >= 2 && !devices[0].is_usable && devices[1].is_usable);
    assert_refused(kspec_open(&context, "0"), KSPEC_NO_DEVICE, "no usable OpenCL device matches");
    assert_contains(kspec_last_error(), reason);
}

static void an_unusable_device_is_listed_but_never_chosen(void **state) {
    (void)state;
    static const struct {
        Pretence pretence;
        const char *reason;
    } flaws[] = {
        {{CL_DEVICE_AVAILABLE, CL_FALSE, NULL}, "it is not available"},
        {{CL_DEVICE_COMPILER_AVAILABLE, CL_FALSE, NULL}, "it has no compiler"},
        {{CL_DEVICE_VERSION, 0, "OpenCL 1.1 Mesa 22.3.6"}, "older than OpenCL 1.2"},
        {{CL_DEVICE_OPENCL_C_VERSION, 0, "OpenCL C 1.0"}, "older than OpenCL 1.2"},
        {{CL_DEVICE_PROFILE, 0, "EMBEDDED_PROFILE"}, "no 64-bit integers"},
        {{CL_DEVICE_ENDIAN_LITTLE, CL_FALSE, NULL}, "big-endian"},
    };
    driver.adds_gpu = true;
    driver.pretences[1] = (Pretence){CL_DEVICE_EXTENSIONS, 0, ""};
    for (size_t i = 0; i < LENGTH(flaws); i++) {
        driver.pretences[0] = flaws[i].pretence;
        assert_passed_over(flaws[i].reason);
    }
}

static void a_device_that_fails_a_query_hides_no_other(void **state) {
    (void)state;
    static const cl_uint keys[] = {CL_DEVICE_PLATFORM, CL_DEVICE_LOCAL_MEM_SIZE,
                                   CL_DEVICE_EXTENSIONS};
    driver.adds_gpu = true;
    for (size_t i = 0; i < LENGTH(keys); i++) {
        driver.unanswered_key = keys[i];
        assert_passed_over("could not query the device: CL_INVALID_VALUE");
    }
}

static void a_device_with_32_bit_addresses_comes_last(void **state) {
    driver.adds_gpu = true;
    driver.pretences[0] = (Pretence){CL_DEVICE_ADDRESS_BITS, 32, NULL};
    assert_default_is_real();
    assert_refused(kspec_open((kspec_context **)state, "gpu"), KSPEC_OPENCL_FAILED,
                   "create an OpenCL context");
}

static void an_unusable_device_is_neither_a_last_resort_nor_adopted(void **state) {
    kspec_context *context = NULL;
    assert_ok(kspec_open((kspec_context **)state, NULL));
    driver.pretences[0] = (Pretence){CL_DEVICE_COMPILER_AVAILABLE, CL_FALSE, NULL};
    assert_refused(kspec_open(&context, ""), KSPEC_NO_DEVICE, "no OpenCL device is usable");
    assert_refused(kspec_adopt(&context, kspec_context_queue(*state)), KSPEC_UNSUPPORTED,
                   "the queue's device: it has no compiler");
}

static void f64_needs_the_extension_and_its_operations(void **state) {
    (void)state;
    static const struct {
        const char *extensions;
        uint64_t operations, width;
        int has_f64;
    } cases[] = {
        {"cl_khr_fp16", 0, 1, 0},
        {"cl_khr_fp64_emulated x_cl_khr_fp64", CL_FP_FMA, 1, 0},
        {"cl_khr_fp64", 0, 1, 0},
        {"cl_khr_fp16 cl_khr_fp64 cl_khr_icd", CL_FP_FMA, 0, 1},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        kspec_device_info device;
        driver.pretences[0] = (Pretence){CL_DEVICE_EXTENSIONS, 0, cases[i].extensions};
        driver.pretences[1] = (Pretence){CL_DEVICE_DOUBLE_FP_CONFIG, cases[i].operations, NULL};
        driver.pretences[2] =
            (Pretence){CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, cases[i].width, NULL};
        assert_ok(kspec_list_devices(&device, 1, &(size_t){0}));
        assert_int_equal(device.has_f64, cases[i].has_f64);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, reset_driver, close_context)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_sound_gpu_would_be_chosen),
        TEST(an_unusable_device_is_listed_but_never_chosen),
        TEST(a_device_that_fails_a_query_hides_no_other),
        TEST(a_device_with_32_bit_addresses_comes_last),
        TEST(an_unusable_device_is_neither_a_last_resort_nor_adopted),
        TEST(f64_needs_the_extension_and_its_operations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
