/* The loader looks for drivers once, so a machine without any needs a process of its own. */
#include "sample.h"
#include "testing.h"

#include <unistd.h>

static void opening_names_the_cause(void **state) {
    kspec_context *context = (kspec_context *)state;
    assert_refused(kspec_open(&context, NULL), KSPEC_NO_DEVICE, "no OpenCL driver is installed");
    assert_null(context);
    size_t count = 1;
    assert_refused(kspec_list_devices(NULL, 0, &count), KSPEC_NO_DEVICE, "pocl-opencl-icd");
    assert_int_equal(count, 0);
}

static void the_reference_still_works(void **state) {
    (void)state;
    uint32_t values[2] = {1, 2};
    assert_ok(sample_add_ref(values, 5, values, 1, 2));
    assert_values(uint32_t, values, 6, 7);
}

int main(void) {
    char folder[] = "/tmp/kernspec-vendors-XXXXXX";
    if (!mkdtemp(folder) || setenv("OCL_ICD_VENDORS", folder, 1) || unsetenv("OCL_ICD_FILENAMES"))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opening_names_the_cause),
        cmocka_unit_test(the_reference_still_works),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failures;
}
