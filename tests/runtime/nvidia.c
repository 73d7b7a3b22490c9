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

static void only_short_extremes_that_are_compared_change(void **state) {
    (void)state;
    char *mended = kspec_nvidia_mend("\tmin.u16 \t%rs2, %rs37, %rs36;\n\tmax.u16 \t%rs3, %rs2, 2;\n"
                                     "\tmin.u32 \t%r2, %r3, 4;\n\tsetp.eq.s16 \t%p3, %rs1, %rs2;\n"
                                     "\tsetp.lt.u16 \t%p4, %rs3, 9;");
    assert_string_equal(mended,
                        "\tmin.u16 \t%rs2, %rs37, %rs36;\n"
                        "\t{ .reg .b16 zero; mov.u16 zero, %ctaid.z; or.b16 %rs2, %rs2, zero; }\n"
                        "\tmax.u16 \t%rs3, %rs2, 2;\n\tmin.u32 \t%r2, %r3, 4;\n"
                        "\tsetp.eq.s16 \t%p3, %rs1, %rs2;\n\tsetp.lt.u16 \t%p4, %rs3, 9;");
    free(mended);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_negations_of_words_change),
        cmocka_unit_test(only_short_extremes_that_are_compared_change)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
