/* String helpers, and the writer that lays out generated code. */
#include "support/text.h"
#include "testing.h"

static int open_text(void **state) {
    Text *text = allocate(sizeof *text);
    text->arena = allocate(sizeof *text->arena);
    *state = text;
    return 0;
}

static int close_text(void **state) {
    Text *text = *state;
    arena_free(text->arena);
    free(text->arena);
    free(text);
    return 0;
}

static void words_match_whole(void **state) {
    Arena *arena = ((Text *)*state)->arena;
    assert_int_equal(word_position("out", "inout in out"), 2);
    assert_false(is_one_of("in", "inout min"));
    assert_false(is_one_of("", "a b"));
    assert_string_equal(replace(arena, "a.a", "a", "aa"), "aa.aa");
    assert_string_equal(upper_case(arena, "u8x4_i"), "U8X4_I");
    assert_string_equal(join(arena, (Strings){(const char *[]){"a", "b"}, 2}, ", "), "a, b");
    assert_string_equal(join(arena, (Strings){0}, ", "), "");
}

static void any_bytes_can_be_quoted(void **state) {
    const char bytes[] = "\"\\\n?\?/\0001\377";
    assert_string_equal(quote(((Text *)*state)->arena, bytes, sizeof bytes - 1),
                        "\"\\\"\\\\\\n?\\?/\\0001\\377\"");
}

static void braces_indent(void **state) {
    Text *text = *state;
    blank_line(text);
    line(text, "if (%s) {\nb;\n#pragma unroll\n} else {", "a");
    line(text, "c;\n}");
    blank_line(text);
    blank_line(text);
    assert_string_equal(text_string(text),
                        "if (a) {\n    b;\n#pragma unroll\n} else {\n    c;\n}\n\n");
}

static void long_lines_wrap_and_lose_nothing(void **state) {
    Text *text = *state, sum = {.arena = text->arena};
    for (int i = 0; i < 200; i++) append(&sum, format(text->arena, "f(a, %d) + ", i));
    append(&sum, "1");
    line(text, "%s", sum.data);
    for (const char *rest = text->data; *rest; rest += strcspn(rest, "\n") + 1)
        assert_in_range(strcspn(rest, "\n"), 1, 100);
    assert_string_equal(replace(text->arena, text->data, "\n    ", " "),
                        format(text->arena, "%s\n", sum.data));
}

static void wrapping_spares_strings_and_continues_directives(void **state) {
    Text *text = *state;
    const char *string = format(text->arena, "\"\\\", %0120d, a, b\"", 0);
    line(text, "#define A f(a, %s)", string);
    assert_string_equal(text->data, format(text->arena, "#define A f(a, \\\n    %s)\n", string));
}

#define TEXT_TEST(name) cmocka_unit_test_setup_teardown(name, open_text, close_text)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEXT_TEST(words_match_whole),
        TEXT_TEST(any_bytes_can_be_quoted),
        TEXT_TEST(braces_indent),
        TEXT_TEST(long_lines_wrap_and_lose_nothing),
        TEXT_TEST(wrapping_spares_strings_and_continues_directives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
