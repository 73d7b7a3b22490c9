/* From a descriptor and its arguments to the numbers of a launch, with no device. */
#include "resolve.h"
#include "testing.h"
#include "view.h"

static const kspec_parameter parameters[] = {
    {"input", KSPEC_IN, {KSPEC_U16, 1, 2, 0}, 0},
    {"step", KSPEC_SCALAR, {KSPEC_I8, 1, 0, 0}, 0},
    {"partial", KSPEC_TEMP, {KSPEC_U32, 1, 1, 0}, 0},
};

static const kspec_step checks[] = {
    {KSPEC_SIZE, "h", "input.shape0"},
    {KSPEC_SIZE, "w", "input.shape1"},
    {KSPEC_REQUIRE, "step is {}, not from 1 to {}", "step > 0 && step <= w, step, w"},
    {KSPEC_SHAPE, "input", "h, w"},
    {KSPEC_SHAPE, "partial", "h * cover(w, step)"},
    {KSPEC_END, NULL, NULL},
};

enum { GROUP_STEP = 1, VIEW_STEP, RUN_STEP };

static const kspec_step plan[] = {
    {KSPEC_SECTION, "PASS", NULL},
    {KSPEC_DEFINE, "$GROUP", "$cpu ? 1 : min($group_limit, $local_memory / 512)"},
    {KSPEC_ARGUMENT, "view", "input.offset, input.address, input.pitch0, input.dense"},
    {KSPEC_RUN, "pass", "min(cover(partial.shape0, $GROUP), $units * 100), $GROUP"},
    {KSPEC_END, NULL, NULL},
};

static const kspec_op op = {.parameter_count = LENGTH(parameters),
                            .parameters = parameters,
                            .checks = checks,
                            .plan = plan};

static int compile(void **state) {
    *state = allocate(sizeof(Script));
    return (int)kspec_script_compile(*state, &op, true);
}

static int discard(void **state) {
    kspec_script_free(*state);
    free(*state);
    return 0;
}

static kspec_status check(Script *script, kspec_type type, int8_t step) {
    kspec_array input = {.origin = 8192 + 64, .offset = 6}, views[LENGTH(parameters)];
    assert_ok(kspec_view_set(&input, type, (const size_t[]){100, 30}, (const size_t[]){80, 2}));
    return kspec_resolve_checks(
        script, &(Call){.arguments = (const void *const[]){&input, &step}, .views = views});
}

static int64_t planned(const Script *script, int step, int formula) {
    return step_integer(script, &script->steps[script->check_count + step], formula);
}

static void the_plan_follows_the_device(void **state) {
    const struct {
        Limits limits;
        int64_t groups, group;
    } cases[] = {
        {{.cpu_family = true, .units = 2, .group = 4096, .local_memory = 32768}, 200, 1},
        {{.units = 8, .group = 1024, .local_memory = 32768}, 13, 64},
        {{.units = 8, .group = 12, .local_memory = 32768}, 67, 12},
    };
    assert_ok(check(*state, parameters->type, 4));
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_ok(kspec_resolve_plan(*state, cases[i].limits));
        assert_int_equal(planned(*state, GROUP_STEP, 0), cases[i].group);
        assert_int_equal(planned(*state, RUN_STEP, 0), cases[i].groups);
    }
}

static void formulas_see_the_view(void **state) {
    const int64_t expected[] = {6, 70, 80, 0};
    assert_ok(check(*state, parameters->type, 1));
    assert_ok(kspec_resolve_plan(*state, (Limits){.cpu_family = true}));
    for (int i = 0; i < 4; i++) assert_int_equal(planned(*state, VIEW_STEP, i), expected[i]);
}

static void host_calls_take_their_sizes_as_given(void **state) {
    const uint16_t input[3][5] = {0};
    const int8_t step = 2;
    kspec_array views[LENGTH(parameters)];
    assert_ok(kspec_resolve_checks(*state, &(Call){.arguments = (const void *const[]){input, &step},
                                                   .on_host = true,
                                                   .sizes = (const size_t[]){3, 5},
                                                   .views = views}));
    assert_values(size_t, views[0].strides, 10, 2);
    assert_int_equal(views[0].origin, (uintptr_t)input);
    assert_int_equal(views[2].shape[0], 9);
}

static void refusals_show_their_values(void **state) {
    assert_refused(check(*state, parameters->type, -3), KSPEC_BAD_ARGUMENT,
                   "step is -3, not from 1 to 30");
    assert_refused(check(*state, (kspec_type){KSPEC_I16, 1, 2, 0}, 1), KSPEC_BAD_ARGUMENT,
                   "'input' must be an array of u16, of rank 2");
}

static void steps_that_name_nothing_are_refused(void **state) {
    (void)state;
    const kspec_step faulty[][3] = {
        {{KSPEC_SHAPE, "stranger", "1"}},
        {{KSPEC_RUN, "outside_a_section", "1, 1"}},
        {{KSPEC_SECTION, "PASS", NULL}, {KSPEC_ARGUMENT, "no_such_buffer", NULL}},
    };
    for (size_t i = 0; i < LENGTH(faulty); i++) {
        Script script;
        assert_refused(kspec_script_compile(&script, &(kspec_op){.plan = faulty[i]}, true),
                       KSPEC_BAD_VERSION, "malformed");
        kspec_script_free(&script);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plan_follows_the_device),
        cmocka_unit_test(formulas_see_the_view),
        cmocka_unit_test(host_calls_take_their_sizes_as_given),
        cmocka_unit_test(refusals_show_their_values),
        cmocka_unit_test(steps_that_name_nothing_are_refused),
    };
    return cmocka_run_group_tests(tests, compile, discard);
}
