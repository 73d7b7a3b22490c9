/* Specs too large to keep as files: each limit is a message, never a crash or a hang. */
#include "compile.h"
#include "compile/compile.h"

/* `before`, `count` numbered copies of `opening`, `middle`, as many of `closing`, then `after`.
 * In a copy, # is its number and @ the next one's. */
typedef struct Shape {
    const char *before, *opening, *middle, *closing, *after;
    int allowed, refused;
    const char *message;
} Shape;

#define PASS "op f(v: i32, out r: i32) { each { r = 0; "
#define TYPES "u8, u16, u32, u64, i8, i16, i32, i64, f32, f64"
#define NODES "past the limit of 1048576 nodes"

static const Shape shapes[] = {
    {PASS "r = v", " + v", "", "", "; } }", 150, 50000, "deeper than the limit of 200 operations"},
    {PASS "r = ", "abs(", "v", ")", "; } }", 200, 201, "deeper than the limit of 200 operations"},
    {PASS "r = ", "clamp(", "v", ", 0, v)", "; } }", 100, 150, "deeper than the limit of 240"},
    {PASS "let b = ", "bin(", "i32x4(v)", ", 4, 0..9)", "; } }", 3, 40, NODES},
    {PASS "r = ", "(", "v", ")", "; } }", 1000, 50000, "the parser's limit"},
    {PASS, "if v > # { ", "r = 1;", " }", "} }", 90, 1000, "limit of 100 blocks"},
    {"const ", "x", "", "", " = 1;", 200, 201, "limit of 200 characters"},
    {"op f(", "a#: u8, ", "", "", "out r: i32) { each { r = 0; } }", 63, 64, "limit of 64 param"},
    {"", "const A# = A@;\n", "const A# = 1;", "", "", 50, 5000, "deeper than the limit of 64"},
    {"", "fn g#() -> i32 { return g@(); }\n", "fn g#() -> i32 { return 1; }", "", "", 50, 5000,
     "calls nest deeper than the limit of 64"},
    {"", "fn g#(v: i32) -> i32 { return g@(v) + g@(v); }\n", "fn g#(v: i32) -> i32 { return v; }",
     "", "", 8, 50, "past the limit of 262144 operations"},
    {"", "op o#(out r: u8) { o@(r); }\n", "op o#(out r: u8) { each { r = 1; } }", "", "", 50, 500,
     "calls nest deeper than the limit of 64"},
    {"", "op o#(inout r: u8) { o@(r); o@(r); }\n", "op o#(inout r: u8) { each { r = 1; } }", "", "",
     5, 50, NODES},
    {"op g(out r: u8) { temp t: u8; each { t = 1; r = t; } } op f(out r: u8) { ", "g(r); ", "", "",
     "}", 63, 64, "limit of 64 parameters and temps"},
    {"const A: u8[1] = [1]; " PASS "r = g0(A); } }\n",
     "fn g#(a: u8[n]) -> i32 { return g@(a) + g@(a); }\n", "fn g#(a: u8[n]) -> i32 { return 1; }",
     "", "", 8, 50, NODES},
    {"const A: u8[1] = [1]; " PASS "r = g(A, v); } } fn g(a: u8[n], v: i32) -> i32 { ",
     "if v == # { return 1; } ", "", "", "return 0; }", 90, 5000, "limit of 100 blocks"},
    {"const A: u64[#] = [", "1, ", "", "", "];", 8192, 8193, "past the limit of 65536 bytes"},
    {"op f(out r: u8[#]) { each { ", "r[#] = 1; ", "", "", "} }", 128, 129,
     "limit of 128 elements at its own point"},
    {"fn g(", "a#: u8, ", "", "", ") -> u8 { return 1; }", 64, 20000, "limit of 64 parameters"},
    {"op f(k: f32, out r: u8) { let a0 = k; ", "let a@ = a# + 1; ", "", "", "each { r = 1; } }",
     900, 30000, "deeper than the limit of 2000 operations"},
    {"op f(inout r: u8) { ", "each { } ", "", "", "}", 100, 9000, NODES},
    {"op f(k: f32, inout r: u8) { ", "let a# = k; ", "", "each { } ", "}", 50, 2000, NODES},
    {"op f<T: " TYPES ">(inout r: T) { each { ", "r = r; ", "", "", "} }", 100, 50000, NODES},
    {PASS, "r = i32(bin(v, 1000000, 0.0..@)); ", "", "", "} }", 50, 9000, NODES},
    {"", "const A#: u8 = 256;\n", "", "", "", 0, 100, "stopped at the limit of 20 errors"},
};

static const char *numbered(Arena *arena, const char *text, int number) {
    return replace(arena, replace(arena, text, "#", format(arena, "%d", number)), "@",
                   format(arena, "%d", number + 1));
}

static const char *text_for(Arena *arena, const Shape *shape, int count) {
    Text text = {.arena = arena};
    append(&text, numbered(arena, shape->before, count));
    for (int i = 0; i < count; i++) append(&text, numbered(arena, shape->opening, i));
    append(&text, numbered(arena, shape->middle, count));
    for (int i = 0; i < count; i++) append(&text, shape->closing);
    append(&text, shape->after);
    return text.data;
}

static const char *messages_for(Arena *arena, const char *text) {
    const char *messages = NULL;
    const Module *module = compile(arena, text, &messages);
    if (module) assert_non_null(compile_module(arena, module, NULL).source);
    return messages;
}

static void each_limit_has_room_below_and_a_message_above(void **state) {
    (void)state;
    for (const Shape *shape = shapes; shape < shapes + LENGTH(shapes); shape++) {
        Arena arena = {0};
        assert_string_equal(messages_for(&arena, text_for(&arena, shape, shape->allowed)), "");
        assert_contains(messages_for(&arena, text_for(&arena, shape, shape->refused)),
                        shape->message);
        arena_free(&arena);
    }
}

/* Instances differ in their first type for an op, and in either for a function. */
static void instances_are_limited(void **state) {
    (void)state;
    Arena arena = {0};
    Strings choices = {0}, calls = {0};
    for (int i = 0; i <= MAX_INSTANCES; i++) {
        const char *first = format(&arena, "%c%d", "ui"[i % 2], 8 << i / 2 % 4),
                   *second =
                       format(&arena, "%c%dx%d", "ui"[i / 8 % 2], 8 << i / 16 % 4, 2 + i / 64);
        APPEND(&arena, choices, first);
        APPEND(&arena, calls, format(&arena, "r = g(%s(v), %s(v)); ", first, second));
    }
    assert_contains(messages_for(&arena, format(&arena, "op f<T: %s>(out r: T) { each { r = 1; } }",
                                                join(&arena, choices, ", "))),
                    "limit of 64 instances");
    for (; calls.count >= MAX_INSTANCES; calls.count--) {
        const char *messages = messages_for(
            &arena, format(&arena, "fn g<A, B>(a: A, b: B) -> i32 { return 1; }\n" PASS "%s} }",
                           join(&arena, calls, "")));
        if (calls.count > MAX_INSTANCES) assert_contains(messages, "limit of 64 instances");
        else assert_string_equal(messages, "");
    }
    arena_free(&arena);
}

typedef struct Cost {
    size_t memory, output;
} Cost;

static Cost cost_of(const Shape *shape, int count) {
    Arena own = {0}, arena = {0};
    const char *messages = NULL;
    const Module *module = compile(&arena, text_for(&own, shape, count), &messages);
    assert_string_equal(messages, "");
    size_t output = strlen(compile_module(&arena, module, NULL).source);
    Cost cost = {arena.size, output};
    arena_free(&own);
    arena_free(&arena);
    return cost;
}

/* Texts and lists double as they grow, so the memory in use may be a little ahead. */
static void ten_times_the_spec_costs_ten_times_as_much(void **state) {
    (void)state;
    static const Shape growing[] = {
        {"", "op o#(in v: u8[n], out r: sum u32) { each i < n { r <- v[i]; } }\n", "", "", "", 50,
         0, NULL},
        {"op f(out r: u8[#]) { ", "each { r[#] = 1; } ", "", "", "}", 50, 0, NULL},
        {"op f(in v: u8[n] border wrap, out r: sum u32) { each i < n { ", "r <- v[i * #]; ", "", "",
         "} }", 200, 0, NULL},
        {PASS "let a0 = v; ", "let a@ = min(a#, v + #); ", "r = a#;", "", "} }", 200, 0, NULL},
    };
    for (const Shape *shape = growing; shape < growing + LENGTH(growing); shape++) {
        Cost small = cost_of(shape, shape->allowed), large = cost_of(shape, 10 * shape->allowed);
        assert_in_range(large.memory, small.memory, 13 * small.memory);
        assert_in_range(large.output, small.output, 11 * small.output);
    }
}

static void loops_and_calls_are_not_written_out(void **state) {
    (void)state;
    static const Shape compact[] = {
        {PASS "for k in 0..#000000 { r += v; }", "", "", "", "} }", 2000, 0, NULL},
        {PASS, "for k# in 0..2 { ", "r += v;", " }", "} }", 30, 0, NULL},
        {PASS "r = g0(v); } }\n", "fn g#(v: i32) -> i32 { return g@(v) + g@(v); }\n",
         "fn g#(v: i32) -> i32 { return v; }", "", "", 14, 0, NULL},
    };
    for (const Shape *shape = compact; shape < compact + LENGTH(compact); shape++)
        assert_true(cost_of(shape, shape->allowed).output < 2 * cost_of(shape, 1).output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_has_room_below_and_a_message_above),
        cmocka_unit_test(instances_are_limited),
        cmocka_unit_test(ten_times_the_spec_costs_ten_times_as_much),
        cmocka_unit_test(loops_and_calls_are_not_written_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
