/* The types and values of constant expressions. */
#include "compile.h"

#include <math.h>

typedef const char *const Row[2];

static const char *folded(Arena *arena, const char *expression) {
    const char *messages = NULL;
    const Module *module = compile(arena, format(arena, "const A = %s;", expression), &messages);
    if (!module) return messages;
    const Expression *node = module->constants.items[0].value;
    const Value *value = node->values;
    const char *digits = !is_float(node->type) ? wide_text(arena, value->integer)
                         : isnan(value->real)  ? "nan"
                                               : format(arena, "%.10g", value->real);
    return is_untyped(node->type) ? digits
                                  : format(arena, "%s %s", type_name(arena, node->type), digits);
}

static void check_rows(Row *rows, size_t count) {
    Arena arena = {0};
    int wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const char *got = folded(&arena, rows[i][0]);
        if (equal(got, rows[i][1])) continue;
        print_error("%s is %s, not %s\n", rows[i][0], got, rows[i][1]);
        wrong++;
    }
    arena_free(&arena);
    assert_int_equal(wrong, 0);
}

static void literals_combine_exactly(void **state) {
    (void)state;
    static Row rows[] = {
        {"1 + 2 * 3 << 1 | 1", "15"},
        {"10 - 4 - 3", "3"},
        {"-7 / 2", "-3"},
        {"-7 % 2", "-1"},
        {"(1 << 100) >> 98", "4"},
        {"0xffffffffffffffff + 2 - 2", "18446744073709551615"},
        {"~0", "-1"},
        {"false ? 1 : true ? 2 : 3", "2"},
        {"1 / 2 + 0.25", "0.25"},
        {"1<-1", "bool 0"},
        {"true || true && false", "bool 1"},
        {"1e3", "1000"},
    };
    check_rows(rows, LENGTH(rows));
}

static void operands_decide_the_type(void **state) {
    (void)state;
    static Row rows[] = {
        {"u8(200) + u8(100)", "i32 300"},
        {"u32(1) - i32(2)", "i64 -1"},
        {"u32(1) + u16(2)", "u32 3"},
        {"u64(1) + u32(2)", "u64 3"},
        {"-u8(1)", "i32 -1"},
        {"u8(1) << i64(8)", "i32 256"},
        {"max(u8(1), u8(2))", "u8 2"},
        {"true ? i16(1) : i16(2)", "i16 1"},
        {"clamp(u8(9), 1, 5)", "u8 5"},
        {"i32(1) + 4294967296", "i64 4294967297"},
        {"u32(1) < i32(-1)", "bool 0"},
        {"i64(1) + f32(0.5)", "f32 1.5"},
        {"f32(0.1) + f64(0)", "f64 0.1000000015"},
        {"f32(16777216) + 1", "f32 16777216"},
        {"f64(0.1)", "f64 0.1"},
    };
    check_rows(rows, LENGTH(rows));
}

static void integers_wrap(void **state) {
    (void)state;
    static Row rows[] = {
        {"i32(2147483647) + 1", "i32 -2147483648"},
        {"u32(0) - 1", "u32 4294967295"},
        {"u64(0xffffffffffffffff) * u64(0xffffffffffffffff)", "u64 1"},
        {"i32(-2147483648) / -1", "i32 -2147483648"},
        {"i32(-2147483648) % -1", "i32 0"},
        {"true ? 5 : i32(7) / 0", "i32 5"},
        {"true ? 5 : i32(7) % 0", "i32 5"},
        {"i32(1) << 33", "i32 2"},
        {"i64(1) << 33", "i64 8589934592"},
        {"i32(-8) >> 1", "i32 -4"},
        {"u32(1) << i32(-1)", "u32 2147483648"},
        {"abs(i32(-2147483648))", "i32 -2147483648"},
    };
    check_rows(rows, LENGTH(rows));
}

static void casts_saturate_or_keep_bits(void **state) {
    (void)state;
    static Row rows[] = {
        {"u8(300)", "u8 255"},
        {"u8(-1)", "u8 0"},
        {"i8(-2.9)", "i8 -2"},
        {"i32(NAN)", "i32 0"},
        {"u64(INFINITY)", "u64 18446744073709551615"},
        {"i64(-1e300)", "i64 -9223372036854775808"},
        {"u8(true)", "u8 1"},
        {"as_u8(300)", "u8 44"},
        {"as_i8(u8(200))", "i8 -56"},
        {"as_u64(i8(-1))", "u64 18446744073709551615"},
        {"as_u32(f32(1))", "u32 1065353216"},
        {"as_f32(u32(0xc0000000))", "f32 -2"},
        {"u8x4(1, 2, 300, 4).zy.x", "u8 255"},
    };
    check_rows(rows, LENGTH(rows));
}

static void functions_fold(void **state) {
    (void)state;
    static Row rows[] = {
        {"min(f32(NAN), 1)", "f32 1"},
        {"clamp(f32(NAN), 2, 3)", "f32 2"},
        {"clamp(i32(5), 9, 1)", "i32 1"},
        {"rint(f32(2.5))", "f32 2"},
        {"round(f32(2.5))", "f32 3"},
        {"mix(f32(2), 6, 0.25)", "f32 3"},
        {"sqrt(f32(-1))", "f32 nan"},
        {"sign(i32(-9))", "i32 -1"},
        {"popcount(i32(-1))", "i32 32"},
        {"clz(u64(1))", "u64 63"},
        {"clz(u32(0))", "u32 32"},
        {"mul_hi(u64(0xffffffffffffffff), u64(0xffffffffffffffff))", "u64 18446744073709551614"},
        {"mul_hi(i64(-1), i64(1))", "i64 -1"},
        {"dot(i32x2(1, 2), i32x2(3, 4))", "i32 11"},
        {"NAN == NAN", "bool 0"},
        {"NAN != NAN", "bool 1"},
        {"all(i32x2(1, 0) > 0)", "bool 0"},
    };
    check_rows(rows, LENGTH(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals_combine_exactly),
        cmocka_unit_test(operands_decide_the_type),
        cmocka_unit_test(integers_wrap),
        cmocka_unit_test(casts_saturate_or_keep_bits),
        cmocka_unit_test(functions_fold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
