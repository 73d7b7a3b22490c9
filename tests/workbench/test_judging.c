/* What counts as a difference between two results, and that a trial sees one. */
#include "testing.h"
#include "workbench/doubts.h"
#include "workbench/spec.h"
#include "workbench/trial/trial.h"

#include <math.h>

static Compiled *compile(Arena *arena, const char *text) {
    Compiled *compiled =
        compile_text(&(Workbench){.arena = arena, .options.spec = "test.kspec"}, text, "f");
    assert_non_null(compiled);
    return compiled;
}

static const Op *op_with(Arena *arena, const char *output, const char *body) {
    return compile(arena, format(arena,
                                 "fn wave(x: f32) -> f32 { return sin(x); }\n"
                                 "op f(out r: %s, in v: f32[n], in k: u32[n], out t: sum f32) {\n"
                                 "    each i < n { t <- v[i]; } each i < n { %s } }",
                                 output, body))
        ->op;
}

static void follows_doubts_to_the_outputs(void **state) {
    (void)state;
    enum { ROUNDS = DOUBT_ROUNDS, STEPS = ROUNDS | DOUBT_STEPS, DRIFTS = STEPS | DOUBT_DRIFTS };
    static const struct {
        const char *output, *body;
        unsigned against_reference, between_layouts;
    } cases[] = {
        {"f32[n]", "let unused = sin(v[i]); r[i] = floor(sqrt(v[i]) / 3) + fma(v[i], 2, 1);", 0, 0},
        {"max f32", "r <- v[i];", 0, 0},
        {"sum u32", "r <- k[i];", 0, 0},
        {"f32[n]", "r[i] = v[i] / t;", ROUNDS, ROUNDS},
        {"f32x2[n]",
         "var a: f32x2; var b: f32 = 0; for j in 0..2 { a.y = b; b = wave(v[i]); } r[i] = a;",
         ROUNDS, 0},
        {"u8[n]", "r[i] = u8(exp(v[i]));", STEPS, 0},
        {"i32[n]", "var c = 0; for j in 0..9 { if log(v[i]) > j { break; } c += 1; } r[i] = c;",
         STEPS, 0},
        {"sum u32", "if v[i] > t { r <- 1; }", DRIFTS, DRIFTS},
        {"argmax f32", "r <- cos(v[i]);", ROUNDS | DOUBT_DRIFTS, 0},
    };
    Arena arena = {0};
    unsigned doubts[MAX_PARAMETERS];
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const Op *op = op_with(&arena, cases[i].output, cases[i].body);
        find_doubts(op, &(kspec_device_info){.rounds_division_correctly = 1}, doubts);
        assert_values(unsigned, doubts, cases[i].against_reference, 0, 0, ROUNDS);
        find_doubts(op, NULL, doubts);
        assert_int_equal(doubts[0], cases[i].between_layouts);
    }
    find_doubts(op_with(&arena, "f32[n]", "r[i] = v[i] / 3;"), &(kspec_device_info){0}, doubts);
    assert_int_equal(doubts[0], ROUNDS);
    assert_true(
        has_wild_loops(op_with(&arena, "sum u32", "let m = k[i]; for j in 0..m { r <- 1; }")));
    assert_false(has_wild_loops(op_with(&arena, "sum u32", "for j in 0..u8(k[i]) { r <- 1; }")));
    assert_false(has_wild_loops(op_with(&arena, "sum u32", "for j in 0..n { r <- k[j]; }")));
    arena_free(&arena);
}

static bool is_fault(float got, float expected, float skewed, unsigned doubts) {
    HostArray result = {{KSPEC_F32, 1, 0, 0}, {0}, (unsigned char *)&got};
    Expectation expectation = {result, doubts, {result}};
    expectation.values.data = (unsigned char *)&expected;
    expectation.skewed[0].data = (unsigned char *)&skewed;
    return compare_arrays(&result, &expectation).is_fault;
}

static void allows_only_what_doubts_explain(void **state) {
    (void)state;
    assert_true(is_fault(nextafterf(1, 2), 1, 1, 0));
    assert_false(is_fault(-NAN, NAN, NAN, 0));
    assert_false(is_fault(-0.0F, 0, 0, 0));
    assert_false(is_fault(1.0001F, 1, 1, DOUBT_ROUNDS));
    assert_true(is_fault(1.001F, 1, 1, DOUBT_ROUNDS));
    assert_false(is_fault(1.001F, 1, 1.0001F, DOUBT_ROUNDS));
    assert_true(is_fault(NAN, 1, 1, DOUBT_ROUNDS));
    assert_true(is_fault(1, INFINITY, INFINITY, DOUBT_ROUNDS));

    unsigned char got[40] = {0}, zeros[40] = {0};
    HostArray result = {{KSPEC_U8, 1, 1, 0}, {sizeof got}, got};
    Expectation expectation = {.values = {result.type, {sizeof got}, zeros},
                               .doubts = DOUBT_ROUNDS | DOUBT_STEPS};
    memset(got, 2, sizeof got);
    assert_int_equal(compare_arrays(&result, &expectation).count, 0);
    unsigned char ones[sizeof got];
    expectation.skewed[0] = (HostArray){result.type, {sizeof got}, memset(ones, 1, sizeof ones)};
    memset(got, 3, 20);
    assert_false(compare_arrays(&result, &expectation).is_fault);
    got[20] = 3;
    assert_true(compare_arrays(&result, &expectation).is_fault);
}

static kspec_status fill_with_ones(const void *const *arguments, const kspec_array *views,
                                   const kspec_number *numbers, kspec_turns *turns) {
    (void)numbers, (void)turns;
    memset((void *)arguments[0], 1, views[0].shape[0] * views[0].shape[1]);
    return KSPEC_OK;
}

static Verdict try_against_ones(Arena *arena, kspec_context *context, kspec_op *op) {
    op->reference = fill_with_ones;
    return run_trial(arena, context,
                     &(Trial){.op = op, .sizes = {3, 5}, .placement = PLACED_PITCHED}, 15);
}

/* The context is closed first, since it keeps the descriptors' addresses. */
static void a_trial_sees_wrong_and_stray_stores(void **state) {
    Arena arena = {0};
    assert_int_equal(open_context(state), 0);
    Compiled *wrong = compile(
        &arena, "op f(out r: u8[h, w]) { each y < h, x < w { r[y, x] = u8(1 + y * x / 8); } }");
    assert_contains(try_against_ones(&arena, *state, &wrong->descriptor).words,
                    "r[2, 4] is 2, but should be 1");

    Compiled *right = compile(
        &arena, "op f(out r: u8[h, w]) { each y < h, x < w { r[y, x] = u8(1 + y * x / 99); } }");
    assert_int_equal(try_against_ones(&arena, *state, &right->descriptor).outcome, OUTCOME_AGREES);

    /* The same op, but for a plan that takes the rows to be one longer. */
    kspec_op stray = right->descriptor;
    kspec_step *plan = NEW_ARRAY(&arena, kspec_step, right->plan->steps.count + 2);
    plan[0] = (kspec_step){KSPEC_LET, "w", "w + 1"};
    memcpy(plan + 1, stray.plan, right->plan->steps.count * sizeof *plan);
    stray.plan = plan;
    assert_contains(try_against_ones(&arena, *state, &stray).words,
                    "bytes outside 'r' were changed");
    close_context(state);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(follows_doubts_to_the_outputs),
                                       cmocka_unit_test(allows_only_what_doubts_explain),
                                       cmocka_unit_test(a_trial_sees_wrong_and_stray_stores)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
