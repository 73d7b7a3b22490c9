/* CSV as kspec, spreadsheets and scripts write it. */
#include "testing.h"
#include "workbench/files/convert.h"

#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

/* `result` is the type and the values, or part of the refusal. */
static void expect(const char *bytes, size_t length, HostArray values, const char *result) {
    Arena arena = {0};
    Reading reading = {.arena = &arena,
                       .file = fmemopen((char *)bytes, length, "rb"),
                       .most_bytes = 1000,
                       .scalar = values.type.scalar};
    const char *problem = read_csv(&reading);
    fclose(reading.file);
    if (!problem) problem = convert_input(&reading, &(Array){.rank = values.type.rank}, &values);
    if (problem) assert_contains(problem, result);
    else
        assert_string_equal(
            format(&arena, "%s %s", array_type_text(&arena, &values),
                   elements_text(&arena, &values, 0, lane_count(&values) / values.type.lanes)),
            result);
    arena_free(&arena);
}

static void reads_any_dialect(void **state) {
    (void)state;
    static const char *const tables[] = {
        "1.5,-2\n3,1.125\n",
        "\357\273\2771.5,-2\r\n3,1.125",
        "1.5,-2\r3,1.125\r",
        "1.5,-2\r\r\n3,1.125\r\r\n",
        " 1.5 , -2\n\n\"3\",\"1125E-3\"\n\n",
        "Survey of 2020; final,\n,\n\"Width,\nin mm\",H\xf6he\n1.5,-2,\n3,1.125,\n,,\n",
        "sep=;\na;b\n1,5;-2\n3;1,125\n",
        "1.5;-2\n3;1.125\n",
        "a\tb\n1.5\t-2\n3\t1.125\n",
        "\"1,5\",-2\n3,\"1,125\"\n",
    };
    const HostArray matrix = {.type = {KSPEC_F32, 1, 2, 0}};
    for (size_t i = 0; i < LENGTH(tables); i++)
        expect(tables[i], strlen(tables[i]), matrix, "f32[2, 2] 1.5 -2 3 1.125");
    expect(BYTES("\xff\xfe"
                 "7\0\t\0"
                 "8\0\r\0\n\0"),
           matrix, "f32[1, 2] 7 8");
}

static void refuses_doubtful_tables(void **state) {
    (void)state;
    static const char *const tables[][2] = {
        {"1,2\n3\n", "row 2 has 1 number, but the rows above it have 2"},
        {"1,2,3\n4,,6\n", "row 2, column 2 is empty"},
        {"a,b\n1,\n2,\n", "row 2, column 2 is empty"},
        {"1\n\n2\n", "row 2 is empty, but numbers follow it"},
        {"1,2\n,\n3,4\n", "row 2 is empty"},
        {"a\n#N/A\n2\n", "'#N/A' in row 2, column 1 is not a plain number"},
        {"$5\n2\n", "'$5' in row 1"},
        {"1\n2\nTotal\n", "'Total' in row 3"},
        {"x,1\ny,2\n", "'x' in row 1"},
        {",a\n0,5\n1,6\n", "its first column has no heading"},
        {"\"1,234\",5\n", "'1,234' in row 1, column 1 may have a decimal mark or a separator"},
        {"1.234;5\n", "'1.234' in row 1, column 1 may have"},
        {"1.234\t0,5\n", "'1.234' in row 1, column 1 may have"},
        {"\"1,234.5\"\n", "not a plain number"},
        {"1.5;2,5\n", "both decimal points and decimal commas"},
        {"1e39\n", "f32 cannot hold the '1e39' in row 1, column 1"},
        {"a,b\n", "no row of numbers"},
    };
    for (size_t i = 0; i < LENGTH(tables); i++)
        expect(tables[i][0], strlen(tables[i][0]), (HostArray){.type = {KSPEC_F32, 1, 2, 0}},
               tables[i][1]);
}

static void fits_the_parameter(void **state) {
    (void)state;
    static const struct {
        const char *table;
        kspec_type type;
        size_t second_extent;
        const char *result;
    } cases[] = {
        {"18446744073709551615\n", {KSPEC_U64, 1, 0, 0}, 0, "u64 18446744073709551615"},
        {"nan\n-inf\n0.1\n", {KSPEC_F64, 1, 1, 0}, 0, "f64[3] nan -inf 0.1"},
        {"1,2,3\n", {KSPEC_U8, 1, 1, 0}, 0, "u8[3] 1 2 3"},
        {"1,2\n3,4\n", {KSPEC_U8, 2, 1, 0}, 0, "u8x2[2] (1, 2) (3, 4)"},
        {"1,2,3,4\n", {KSPEC_U8, 2, 2, 0}, 0, "u8x2[1, 2] (1, 2) (3, 4)"},
        {"1\n2\n3\n4\n5\n6\n", {KSPEC_U8, 1, 3, 0}, 3, "u8[2, 3, 1] 1 2 3 4 5 6"},
        {"1\n2\n3\n4\n", {KSPEC_U8, 1, 3, 0}, 3, "its 4 rows of 1 number cannot fill"},
        {"1\n2\n", {KSPEC_U8, 1, 3, 0}, 0, "give their sizes before the file"},
        {"1,5\n2,25\n", {KSPEC_F32, 1, 1, 0}, 0, "if its commas are decimal marks"},
        {"1,2,3\n", {KSPEC_U8, 2, 2, 0}, 0, "cannot fill the parameter's 2 axes of u8x2"},
        {"1.5\n", {KSPEC_I32, 1, 1, 0}, 0, "i32 cannot hold the '1.5'"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        expect(cases[i].table, strlen(cases[i].table),
               (HostArray){cases[i].type, {0, cases[i].second_extent}, NULL}, cases[i].result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_any_dialect),
        cmocka_unit_test(refuses_doubtful_tables),
        cmocka_unit_test(fits_the_parameter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
