/* Runs chosen variants of kernels against the C reference, and asserts that they were launched.
 *
 *     test_variants FILE [OP]
 *
 * Each line of the file, unless it is empty or starts with #, names an op and then has such words:
 *
 *     h=260  radius=3    a size, or every lane of a scalar
 *     pitched  odd       where the arrays lie, if they are not dense
 *     large              the plan picks its variant as if the grid had 2^20 times the points, so
 *                        that a simulator can run what is meant for the largest grids
 *     $NARROW:0          sets one of the plan's -D values
 *     $RUN=4  $ROWS>2    what must hold of the plan's values at some launch of visit_grid
 *
 * `kspecc --dump=launch` shows the plan. Here it sees two compute units and 32 KiB of local memory,
 * so that small grids fill any device, and choose alike on all. */
#include "trials.h"

#include "../faults/interpose.h"

enum { MOST_LINES = 256, LONGEST_LINE = 256 };

typedef struct Probe {
    kspec_op op; /* a copy, and first, so that a launch can find the rest */
    Arena arena;
    kspec_context *context;
    char line[LONGEST_LINE];
    kspec_step *plan;
    int step_count;
    kspec_trace *traces, *plan_traces;
} Probe;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
INTERPOSE(kspec_run);
kspec_status __wrap_kspec_run(const kspec_op *op, const kspec_launch *launch,
                              const void *const *arguments) {
    return kspec_run_traced(op, launch, arguments, launch ? NULL : ((const Probe *)op)->traces);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int count_steps(const kspec_step *steps) {
    int count = 0;
    while (steps[count].action != KSPEC_END) count++;
    return count;
}

static const char *replaced(Arena *arena, const char *formula, const char *name,
                            const char *value) {
    const char *found = formula ? strstr(formula, name) : NULL;
    return !found ? formula
                  : format(arena, "%.*s%s%s", (int)(found - formula), formula, value,
                           replaced(arena, found + strlen(name), name, value));
}

static void copy_op(Probe *probe, const char *name) {
    size_t index = 0;
    while (op_at(index) && !equal(op_at(index)->name, name)) index++;
    assert_non_null(op_at(index));
    probe->op = *op_at(index);
    int checks = count_steps(probe->op.checks);
    probe->step_count = count_steps(probe->op.plan);
    probe->plan = NEW_ARRAY(&probe->arena, kspec_step, probe->step_count + 1);
    for (int i = 0; i < probe->step_count; i++) {
        kspec_step *step = &probe->plan[i];
        *step = probe->op.plan[i];
        step->formulas = replaced(&probe->arena, step->formulas, "$units", "2");
        step->formulas = replaced(&probe->arena, step->formulas, "$local_memory", "32768");
    }
    probe->op.plan = probe->plan;
    probe->traces = NEW_ARRAY(&probe->arena, kspec_trace, checks + probe->step_count);
    probe->plan_traces = probe->traces + checks;
}

/* With no name, the grid counts as large. */
static void change_defines(Probe *probe, const char *name, const char *value) {
    bool changed = false;
    for (kspec_step *step = probe->plan; step->action != KSPEC_END; step++) {
        if (step->action != KSPEC_DEFINE || (name && !equal(step->name, name))) continue;
        step->formulas =
            name ? value : replaced(&probe->arena, step->formulas, "$points", "($points << 20)");
        changed = true;
    }
    assert_true(changed);
}

static void set_number(Trial *trial, const char *name, long long value) {
    const char *sizes[MAX_SIZES];
    for (int i = size_names(trial->op, sizes) - 1; i >= 0; i--) {
        if (!equal(sizes[i], name)) continue;
        trial->sizes[i] = (size_t)value;
        return;
    }
    for (int i = 0; i < trial->op->parameter_count; i++) {
        if (!equal(trial->op->parameters[i].name, name)) continue;
        for (int lane = 0; lane < MAX_LANES; lane++) trial->scalars[i][lane] = (Lane)value;
        return;
    }
    fail_msg("the op has no size or scalar '%s'", name);
}

/* Of the value that the name has when the step runs. */
static bool holds_at(Probe *probe, int step, const char *claim, Text *seen) {
    size_t length = strcspn(claim, "=>");
    const char *name = arena_string(&probe->arena, claim, length);
    long long wanted = strtoll(claim + length + 1, NULL, 10);
    while (--step >= 0 && probe->plan[step].action != KSPEC_SECTION) {
        if (!equal(probe->plan[step].name, name)) continue;
        long long value = probe->plan_traces[step].values[0].integer;
        append(seen, format(&probe->arena, " %s=%lld", name, value));
        return claim[length] == '>' ? value > wanted : value == wanted;
    }
    return false;
}

static void assert_launched(Probe *probe, Strings claims) {
    Text seen = {.arena = &probe->arena};
    bool found = false;
    assert_true(claims.count);
    for (int step = 0; step < probe->step_count; step++) {
        if (!probe->plan_traces[step].event) continue;
        clReleaseEvent(probe->plan_traces[step].event);
        if (!equal(probe->plan[step].name, "visit_grid")) continue;
        bool all = true;
        append(&seen, "\n   ");
        for (int i = 0; i < claims.count; i++) all &= holds_at(probe, step, claims.items[i], &seen);
        found |= all;
    }
    if (!found) fail_msg("the launches had:%s\n", text_string(&seen));
}

static void runs_the_variant(void **state) {
    Probe *probe = *state;
    Arena *arena = &probe->arena;
    Strings claims = {0};
    copy_op(probe, strtok(arena_string(arena, probe->line, strlen(probe->line)), " "));
    Trial trial = {.op = &probe->op, .seed = 1};
    choose_scalars_and_doubts(probe->context, &trial);
    for (const char *word = strtok(NULL, " "); word; word = strtok(NULL, " ")) {
        size_t length = strcspn(word, ":=>");
        const char *name = arena_string(arena, word, length);
        if (equal(word, "pitched")) trial.placement = PLACED_PITCHED;
        else if (equal(word, "odd")) trial.placement = PLACED_ODD;
        else if (equal(word, "large")) change_defines(probe, NULL, NULL);
        else if (!word[length]) fail_msg("'%s' means nothing", word);
        else if (word[length] == ':') change_defines(probe, name, word + length + 1);
        else if (*word == '$') APPEND(arena, claims, word);
        else set_number(&trial, name, strtoll(word + length + 1, NULL, 10));
    }
    assert_true(run_and_assert(probe->context, &trial, 1 << 22));
    assert_launched(probe, claims);
}

int main(int count, char **words) {
    struct CMUnitTest tests[MOST_LINES];
    size_t used = 0;
    void *context = NULL;
    FILE *file = count > 1 ? fopen(words[1], "r") : NULL;
    if (!file) return 1;
    Probe *probes = allocate(MOST_LINES * sizeof *probes);
    int failures = open_context(&context);
    while (used < MOST_LINES && fgets(probes[used].line, LONGEST_LINE, file)) {
        char *line = probes[used].line;
        line[strcspn(line, "#\r\n")] = 0;
        if (!*line || (count > 2 && !starts_with(line, words[2]))) continue;
        probes[used].context = context;
        tests[used] = (struct CMUnitTest){line, runs_the_variant, .initial_state = &probes[used]};
        used++;
    }
    failures = failures || !used || !feof(file) ||
               _cmocka_run_group_tests("variants", tests, used, NULL, NULL);
    close_context(&context);
    for (size_t i = 0; i < used; i++) arena_free(&probes[i].arena);
    free(probes);
    fclose(file);
    return failures;
}
