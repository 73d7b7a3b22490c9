/* Specs too large to keep as files: each limit is a message, never a crash or a hang. */
#include "compile.h"
#include "emit/emit.h"

/* `before`, `count` numbered copies of `opening`, `middle`, as many of `closing`, then `after`.
 * In a copy, # is its number and @ the next one's. */
typedef struct Shape {
    const char *before, *opening, *middle, *closing, *after;
    int allowed, refused;
    const char *message;
} Shape;

#define PASS "op f(v: i32, out r: i32) { each { r = 0; "

static const Shape shapes[] = {
    {PASS "r = v", " + v", "", "", "; } }", 150, 50000, "deeper than the limit of 200 operations"},
    {PASS "r = ", "(", "v", ")", "; } }", 1000, 50000, "the parser's limit"},
    {PASS, "if v > # { ", "r = 1;", " }", "} }", 90, 1000, "limit of 100 blocks"},
    {"const ", "x", "", "", " = 1;", 200, 201, "limit of 200 characters"},
    {"op f(", "a#: u8, ", "", "", "out r: i32) { each { r = 0; } }", 63, 64, "limit of 64 param"},
    {"", "const A# = A@;\n", "const A# = 1;", "", "", 50, 5000, "deeper than the limit of 64"},
    {"", "fn g#() -> i32 { return g@(); }\n", "fn g#() -> i32 { return 1; }", "", "", 50, 5000,
     "calls nest deeper than the limit of 64"},
    {"", "fn g#(v: i32) -> i32 { return g@(v) + g@(v); }\n", "fn g#(v: i32) -> i32 { return v; }",
     "", "", 8, 50, "past the limit of 262144 operations"},
    {"const A: u64[#] = [", "1, ", "", "", "];", 8192, 8193, "past the limit of 65536 bytes"},
    {"", "const A#: u8 = 256;\n", "", "", "", 0, 100, "stopped at the limit of 20 errors"},
};

static const char *numbered(Arena *arena, const char *text, int number) {
    return replace(arena, replace(arena, text, "#", format(arena, "%d", number)), "@",
                   format(arena, "%d", number + 1));
}

static const char *messages_for(Arena *arena, const Shape *shape, int count) {
    Text text = {.arena = arena};
    append(&text, numbered(arena, shape->before, count));
    for (int i = 0; i < count; i++) append(&text, numbered(arena, shape->opening, i));
    append(&text, numbered(arena, shape->middle, count));
    for (int i = 0; i < count; i++) append(&text, shape->closing);
    append(&text, shape->after);

    const char *messages = NULL;
    const Module *module = compile(arena, text.data, &messages);
    if (module) assert_non_null(emit_module(arena, module).source);
    return messages;
}

static void each_limit_has_room_below_and_a_message_above(void **state) {
    (void)state;
    for (const Shape *shape = shapes; shape < shapes + LENGTH(shapes); shape++) {
        Arena arena = {0};
        assert_string_equal(messages_for(&arena, shape, shape->allowed), "");
        assert_contains(messages_for(&arena, shape, shape->refused), shape->message);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_has_room_below_and_a_message_above),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
