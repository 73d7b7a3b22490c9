/* kspec verify */
#include "workbench/cases.h"
#include "workbench/clause.h"
#include "workbench/commands/commands.h"
#include "workbench/doubts.h"
#include "workbench/reference.h"
#include "workbench/show/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The spec's own layouts come first. The others are unlike any default: odd, and then large. */
static const Clause other_layouts[][FAMILY_COUNT] = {
    {{{"12", "3", "5", "partials"}}, {{"1", "4", "5", "partials"}}},
    {{{"64", "16", "2", "atomic"}}, {{"1", "64", "2", "atomic"}}},
};
enum { LAYOUTS = COUNT_OF(other_layouts) + 1 };

/* Each is tried in both families. They come round again, with other cases, if time is asked for. */
static const struct {
    int layout;
    Placement placement;
} series[] = {{0, PLACED_DENSE}, {0, PLACED_IN_PLACE}, {1, PLACED_PITCHED}, {2, PLACED_ODD}};

typedef struct Verifier {
    Workbench *workbench;
    kspec_context *contexts[FAMILY_COUNT];
    int width; /* of the longest name */
    int agreed, failed;
} Verifier;

static Compiled *compile_variant(Workbench *workbench, const Op *op, Family family, int layout) {
    const char *text = workbench->source->text;
    for (int pass = 0; layout && pass < op->passes.count; pass++)
        if (takes_layout(op->passes.items[pass]))
            text = write_clause(workbench->arena, text, op, pass, family,
                                other_layouts[layout - 1][family]);
    return compile_text(workbench, text, op->name);
}

static const char *variant_text(Arena *arena, Family family, int layout) {
    return format(arena, "%s kernels, %s", family == FAMILY_CPU ? "CPU" : "GPU",
                  layout ? clause_text(arena, other_layouts[layout - 1][family], family)
                         : "the spec's layout");
}

static void print_line(Verifier *verifier, const Op *op, const char *verdict, const char *words) {
    clear_progress();
    printf("%-*s  %-8s %s\n", verifier->width, op->name, verdict,
           replace(verifier->workbench->arena, words, "\n", "\n    "));
    fflush(stdout);
}

static void report_failure(Verifier *verifier, const Op *op, const char *variant, Verdict verdict) {
    const char *advice = "";
    for (int i = 0; i < op->arrays.count; i++)
        if (op->arrays.items[i]->function)
            advice = format(verifier->workbench->arena,
                            "\nIs '%s' associative and commutative, with that identity? `reduce` "
                            "needs it to be.",
                            op->arrays.items[i]->function->name);
    verifier->failed++;
    print_line(verifier, op, "FAILED",
               format(verifier->workbench->arena, "in %s. The smallest failing case found:\n%s%s",
                      variant, verdict.words, advice));
}

static void report_success(Verifier *verifier, const Cases *cases) {
    Arena *arena = verifier->workbench->arena;
    const Job *job = cases->job;
    const char *words = format(arena, "%d cases", cases->agreed);
    Strings rounded = {0};
    for (int i = 0; i < job->count; i++)
        if (cases->trial.doubts[i]) APPEND(arena, rounded, job->arguments[i].name);
    if (rounded.count)
        words = format(arena, "%s; allowing for rounding in %s", words, join(arena, rounded, ", "));
    for (int i = 0; i < job->count; i++)
        if (cases->excused >> i & 1)
            words = format(arena,
                           "%s\n'%s' differed at times, as it may: it turns on the last bits of a "
                           "float result",
                           words, job->arguments[i].name);
    verifier->agreed++;
    print_line(verifier, job->compiled->op, "ok", words);
}

static bool try_variants(Verifier *verifier, const Job *job, kspec_reference *reference) {
    Workbench *workbench = verifier->workbench;
    const Op *op = job->compiled->op;
    Cases *cases = NEW(workbench->arena, Cases);
    *cases = (Cases){.job = job, .has_wild_loops = has_wild_loops(op), .random = 1};
    find_doubts(op, kspec_context_device(workbench->context), cases->trial.doubts);
    Progress progress = {.only_live = true};
    Compiled *variants[LAYOUTS][FAMILY_COUNT] = {0};
    int least_steps = COUNT_OF(series) * FAMILY_COUNT;
    double start = seconds_now(), budget = workbench->options.seconds;
    for (int step = 0; step < least_steps || seconds_now() - start < budget; step++) {
        int row = step % least_steps / FAMILY_COUNT, layout = series[row].layout;
        Family family = (family_of(workbench->context) + step) % FAMILY_COUNT;
        show_progress(
            &progress,
            fmin((double)step / least_steps, budget > 0 ? (seconds_now() - start) / budget : 1),
            op->name);
        Compiled **compiled = &variants[layout][family];
        if (!*compiled) *compiled = compile_variant(workbench, op, family, layout);
        if (!*compiled) return false;
        (*compiled)->descriptor.reference = reference;
        cases->trial.op = &(*compiled)->descriptor;
        cases->trial.placement = (series[row].placement + step / least_steps) % PLACEMENTS;
        cases->context = verifier->contexts[family];
        Verdict verdict = try_series(cases);
        if (verdict.outcome == OUTCOME_AGREES) continue;
        if (verdict.outcome == OUTCOME_FAILS)
            report_failure(verifier, op, variant_text(workbench->arena, family, layout), verdict);
        else if (verdict.outcome == OUTCOME_UNSUPPORTED)
            print_line(verifier, op, "skipped", verdict.words);
        else
            return complain(
                workbench, RESULT_MISUSE,
                "found no case to try for '%s'; give its sizes or scalars as name=value\n  %s",
                op->name, verdict.words);
        return true;
    }
    report_success(verifier, cases);
    return true;
}

static bool verify_op(Verifier *verifier, const Op *op) {
    Workbench *workbench = verifier->workbench;
    if (op->kernel_source) {
        print_line(verifier, op, "skipped", "an extern op has no reference");
        return true;
    }
    Job *job = new_job(workbench, compile_op(workbench->arena, workbench->module, op));
    for (int i = 0; i < workbench->options.settings.count; i++) {
        Setting setting = workbench->options.settings.items[i];
        for (int j = 0; j < op->arrays.count; j++)
            if (equal(op->arrays.items[j]->name, setting.name))
                return complain(workbench, RESULT_MISUSE,
                                "verify makes its own data for '%s'; give only sizes and scalars",
                                setting.name);
        if (has_name(op, setting.name) && !apply_setting(job, setting)) return false;
    }
    Reference reference = {0};
    bool tried = load_reference(workbench, job->compiled, &reference) &&
                 try_variants(verifier, job, reference.function);
    unload_reference(&reference);
    return tried;
}

static bool check_names(Verifier *verifier) {
    Workbench *workbench = verifier->workbench;
    const Module *module = workbench->module;
    for (int i = 0; i < module->ops.count; i++) {
        int length = (int)strlen(module->ops.items[i]->name);
        if (is_named_op(workbench, module->ops.items[i]) && length > verifier->width)
            verifier->width = length;
    }
    if (!verifier->width) return choose_op(workbench);
    for (int i = 0; i < workbench->options.settings.count; i++) {
        const char *name = workbench->options.settings.items[i].name;
        bool is_known = false;
        for (int j = 0; j < module->ops.count; j++)
            is_known |= is_named_op(workbench, module->ops.items[j]) &&
                        has_name(module->ops.items[j], name);
        if (!is_known)
            return complain(workbench, RESULT_MISUSE,
                            "'%s' is no parameter or size of an op to verify", name);
    }
    return true;
}

bool verify_ops(Workbench *workbench) {
    Verifier verifier = {.workbench = workbench};
    Family other = family_of(workbench->context) == FAMILY_CPU ? FAMILY_GPU : FAMILY_CPU;
    verifier.contexts[family_of(workbench->context)] = workbench->context;
    setenv("KSPEC_STYLE", family_word(other), 1);
    bool done = check_names(&verifier) && open_device(workbench, &verifier.contexts[other]);
    if (done)
        printf("Comparing both kernel families, in %d layouts, with the C reference on %s\n",
               LAYOUTS, kspec_context_device(workbench->context)->name);
    for (int i = 0; done && i < workbench->module->ops.count; i++)
        if (is_named_op(workbench, workbench->module->ops.items[i]))
            done = verify_op(&verifier, workbench->module->ops.items[i]);
    kspec_close(verifier.contexts[other]);
    if (!done) return false;
    if (verifier.failed)
        return complain(workbench, RESULT_FAULT, "%d of %d op%s failed", verifier.failed,
                        verifier.failed + verifier.agreed,
                        plural(verifier.failed + verifier.agreed));
    return verifier.agreed || complain(workbench, RESULT_MISUSE, "no op could be verified");
}
