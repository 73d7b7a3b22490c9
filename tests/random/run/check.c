/* From a spec's tree to a verdict. */
#include "run/run.h"

#include <dlfcn.h>
#include <kernspec.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 4, SECONDS_PER_SPEC = 1800 };

void decide(Outcome *outcome, Verdict verdict, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(outcome->message, sizeof outcome->message, format, values);
    va_end(values);
    outcome->verdict = verdict;
}

void remove_work_files(void) {
    static const char *const names[] = {"random.kspec", "random.c",  "random.h",      "random.cl",
                                        "random.clh",   "random.so", "library.kspec", "log"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) remove(names[i]);
}

static bool compiles(const char *const *words, Verdict otherwise, Outcome *outcome) {
    char log[MESSAGE_SIZE];
    int status = run_program(words);
    if (status)
        decide(outcome, status < 0 ? CRASHED : otherwise, "%s",
               *read_log(log) ? read_log(log) : words[0]);
    return !status;
}

static void *build_library(Spec *spec, const Options *options, Outcome *outcome) {
    write_spec(spec);
    const Variable *defined = defined_constant(spec);
    const char *const kspecc[] = {
        options->kspecc,
        "--verify",
        "-o",
        ".",
        "random.kspec",
        defined ? "-D" : NULL,
        defined ? spec_text(spec, "%s=%s", defined->name, defined->value->text) : NULL,
        NULL};
    const char *const cc[] = {options->cc,
                              "-shared",
                              "-fPIC",
                              "-ffp-contract=off",
#ifdef KSPEC_SANITIZE
                              "-fsanitize=undefined",
                              "-fno-sanitize-recover=all",
#endif
                              "-I",
                              options->include,
                              "random.c",
                              "-o",
                              "random.so",
                              "-lm",
                              NULL};
    if (!compiles(kspecc, REFUSED, outcome) || !compiles(cc, BAD_CODE, outcome)) return NULL;
    start_log();
    void *library = dlopen("./random.so", RTLD_LAZY);
    if (!library) decide(outcome, BAD_CODE, "%s", dlerror());
    return library;
}

/* A context remembers ops by address, and fixes its family, so each spec needs two new ones. They
 * share one queue, which keeps the driver's compiler loaded. */
static kspec_context *open_family(const Options *options, kspec_context **device, int target,
                                  Outcome *outcome) {
    kspec_context *context = NULL;
    setenv("KSPEC_STYLE", target == CPU_FAMILY ? "cpu" : "gpu", 1);
    if ((!*device && kspec_open(device, options->device)) ||
        kspec_adopt(&context, kspec_context_queue(*device)))
        decide(outcome, CRASHED, "%s", kspec_last_error());
    return context;
}

static void run_trials(Spec *spec, const kspec_op *op, const Options *options,
                       kspec_context **device, Outcome *outcome) {
    kspec_context *contexts[GPU_FAMILY + 1] = {0};
    Trial *trial = spec_allocate(spec, sizeof *trial);
    trial->spec = spec;
    /* Empty arrays need kernels of their own, which only every third spec pays for. */
    static const int single_rounds[] = {0, 1, 0, 2, 0, 1, 0, 3};
    int first = options->once ? single_rounds[spec->seed % 8] : 0;
    for (int turn = 0; turn < ROUNDS - (spec->seed % 3 != 0) && !outcome->verdict &&
                       !(options->once && outcome->launches);
         turn++) {
        int round = (first + turn) % ROUNDS;
        if (!prepare_trial(trial, round, options->points)) continue;
        if (trial->machine.escaped) decide(outcome, WRONG, "it compiles, yet indexes out of range");
        for (int target = REFERENCE; target <= GPU_FAMILY && !outcome->verdict; target *= 2) {
            if (!(options->targets & target)) continue;
            outcome->target = target;
            if (target != REFERENCE && !contexts[target])
                contexts[target] = open_family(options, device, target, outcome);
            if (!outcome->verdict) launch_trial(trial, op, contexts[target], outcome);
            char log[MESSAGE_SIZE];
            if (*read_log(log) && outcome->verdict != BAD_CODE) decide(outcome, NOISY, "%s", log);
        }
    }
    if (!outcome->verdict && !outcome->launches)
        decide(outcome, NOT_RUN, "no inputs with a fixed result were found");
    kspec_close(contexts[CPU_FAMILY]);
    kspec_close(contexts[GPU_FAMILY]);
    spec_free(&trial->arena);
}

void check_spec(Spec *spec, const Options *options, kspec_context **device, Outcome *outcome) {
    *outcome = (Outcome){0};
    alarm(SECONDS_PER_SPEC);
    void *library = build_library(spec, options, outcome);
    if (!library) return;
    const kspec_op *const *ops = dlsym(library, "kspec_ops_random");
    run_trials(spec, ops[spec->varying != NULL], options, device, outcome);
    dlclose(library);
    if (outcome->verdict && options->excuse && strstr(outcome->message, options->excuse))
        outcome->verdict = NOT_RUN;
}
