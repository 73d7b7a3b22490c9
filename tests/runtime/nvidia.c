/* The mending of PTX, which needs no GPU. */
#include "nvidia.h"
#include "testing.h"

static void only_negations_of_words_change(void **state) {
    (void)state;
    char *mended = kspec_nvidia_mend("\tneg.s32 \t%r9, %r48;\n\tneg.s64 \t%rd1, %rd2;\n"
                                     "\tneg.s32 \t%r1, %r2;\n\tret;\n");
    assert_string_equal(mended,
                        "\t{ .reg .b32 zero; mov.u32 zero, %ctaid.z; sub.s32 \t%r9, zero, %r48; }\n"
                        "\tneg.s64 \t%rd1, %rd2;\n"
                        "\t{ .reg .b32 zero; mov.u32 zero, %ctaid.z; sub.s32 \t%r1, zero, %r2; }\n"
                        "\tret;\n");
    free(mended);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_negations_of_words_change)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
