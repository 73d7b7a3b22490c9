#include "workbench/search.h"

#include "workbench/doubts.h"
#include "workbench/show/progress.h"

#include <math.h>

enum { ROUNDS = 2, DUELS = 3, FINAL_DUELS = 5 };

static const double least_gain = 1.03; /* less may be noise */
static const double least_share = 0.02; /* of the op's time, for a pass to be worth tuning */
static const double timing_seconds = 0.06;

typedef struct Searcher {
    Search *search;
    Workbench *workbench;
    Arena *arena;
    const Op *op;
    Family family;
    Expectation expected[MAX_PARAMETERS];
    Map seen; /* fingerprints */
    double start, longest; /* when it began; the most that a candidate has taken */
    int visited, planned;
    Progress progress;
} Searcher;

static void add_each(Arena *arena, Strings *list, const char *pattern, int64_t factor,
                     const int *values) {
    for (; *values; values++)
        APPEND(arena, *list,
               replace(arena, pattern, "#", format(arena, "%lld", (long long)factor * *values)));
}

static bool has_tables(const Plan *plan, int pass) {
    for (int i = 0; i < plan->kernels.count; i++) {
        const Kernel *kernel = plan->kernels.items[i]->kernel;
        for (int k = 0; k < kernel->sinks.count; k++)
            if (is_table(kernel->sinks.items[k]) &&
                kernel->sinks.items[k]->array->feeder == plan->op->passes.items[pass])
                return true;
    }
    return false;
}

/* The values to try for a setting. NULL leaves it to the compiler. */
static Strings choices_for(const Searcher *searcher, int pass, Key key) {
    Arena *arena = searcher->arena;

    int64_t units = (int64_t)kspec_context_device(searcher->workbench->context)->compute_units;
    int rank = searcher->op->passes.items[pass]->rank;
    bool is_gpu = searcher->family == FAMILY_GPU;
    const char *outer = rank == 4 ? "1, 1, " : rank == 3 ? "1, " : "";
    Strings list = {0};
    if (key == KEY_GROUP && is_gpu) {
        add_each(arena, &list, "#", 1, (const int[]){128, 256, 512, 64, 1024, 0});
        if (rank > 1)
            add_each(arena, &list, format(arena, "[%s#, 32]", outer), 1,
                     (const int[]){4, 8, 16, 0});
    } else if (key == KEY_ITEMS) {
        add_each(arena, &list, "#", 1,
                 is_gpu ? (const int[]){4, 8, 16, 32, 64, 128, 2, 1, 0}
                        : (const int[]){256, 64, 1024, 4096, 16, 0});
        for (int columns = 1; is_gpu && rank > 1 && columns <= 16; columns *= columns > 1 ? 2 : 4)
            add_each(arena, &list, format(arena, "[%s#, %d]", outer, columns), 1,
                     (const int[]){2, 4, 8, 0});
    } else if (key == KEY_GROUPS) {
        add_each(arena, &list, "#", units, (const int[]){1, 2, 4, 8, 16, 64, 0});
    }
    if (key == KEY_MERGE && has_tables(searcher->search->original.compiled->plan, pass)) {
        APPEND(arena, list, "partials");
        APPEND(arena, list, "atomic");
    }
    if (list.count) APPEND(arena, list, NULL);
    return list;
}

/* Many layouts come to the same kernels and launches. */
static bool is_new(Searcher *searcher, const Compiled *compiled) {
    Text print = {.arena = searcher->arena};
    append(&print, compiled->generated.bindings);
    append(&print, compiled->generated.kernels);
    for (int i = 0; i < compiled->plan->steps.count; i++)
        for (int j = 0; compiled->plan->steps.items[i].action != KSPEC_LET && j < 4; j++)
            append(&print, format(searcher->arena, " %lld",
                                  (long long)compiled->steps[i].values[j].integer));
    return map_claim(searcher->arena, &searcher->seen, print.data);
}

/* Runs it from the first values of the outputs. Returns what is wrong with its results, or NULL. */
static const char *check_results(Searcher *searcher, Tuning *tuning) {
    Job *job = searcher->search->job;
    if (reset_outputs(job) || launch_job(job, tuning->compiled, tuning->seconds))
        return kspec_last_error();
    const char *problem = NULL;
    for (int i = 0; i < job->count && !problem; i++) {
        if (!is_result(&job->arguments[i])) continue;
        Arena arena = {0};
        HostArray *expected = &searcher->expected[i].values, got = job->arguments[i].values;
        allocate_lanes(expected->data ? &arena : searcher->arena, &got);
        if (kspec_array_read(&job->arguments[i].on_device, got.data)) problem = kspec_last_error();
        if (!expected->data) *expected = got;
        Difference difference = compare_arrays(&got, &searcher->expected[i]);
        if (!problem && difference.is_fault)
            problem = difference_text(searcher->arena, job->arguments[i].name, &got, expected,
                                      difference);
        arena_free(&arena);
    }
    return problem;
}

/* A long launch varies less, and repeating it would use the time up. */
static int turns_for(const Searcher *searcher, int most) {
    return searcher->search->original.seconds[0] > 4 * timing_seconds ? 1 : most;
}

/* Times two tunings in turn, so that a busy moment hurts both alike, and keeps the best of each. */
static bool duel(Searcher *searcher, Tuning *first, Tuning *second, int turns) {
    int parts = searcher->op->passes.count + 1;
    double *seconds = NEW_ARRAY(searcher->arena, double, parts);
    for (int turn = 0; turn < 2 * turns_for(searcher, turns); turn++) {
        Tuning *tuning = turn % 2 ? second : first;
        if (!succeeded(searcher->workbench, time_job(searcher->search->job, tuning->compiled,
                                                     timing_seconds, seconds, NULL)))
            return false;
        for (int part = 0; part < parts; part++)
            tuning->seconds[part] =
                turn < 2 ? seconds[part] : fmin(tuning->seconds[part], seconds[part]);
    }
    return true;
}

static bool try_clause(Searcher *searcher, int pass, Clause clause) {
    Search *search = searcher->search;
    Arena *arena = searcher->arena;
    Tuning candidate = {.text = write_clause(arena, search->best.text, searcher->op, pass,
                                             searcher->family, clause),
                        .seconds = NEW_ARRAY(arena, double, searcher->op->passes.count + 1)};
    if (equal(candidate.text, search->best.text)) return true;
    candidate.compiled = compile_text(searcher->workbench, candidate.text, searcher->op->name);
    if (!candidate.compiled) return false;
    const char *problem = build_job(search->job, candidate.compiled) ? kspec_last_error() : NULL;
    if (!problem && !is_new(searcher, candidate.compiled)) return true;
    search->tried++;
    if (!problem) problem = check_results(searcher, &candidate);
    if (problem) {
        APPEND(arena, search->rejected,
               format(arena, "%s in pass %d: %s", clause_text(arena, clause, searcher->family),
                      pass + 1, problem));
        return true;
    }
    double *own = &candidate.seconds[pass + 1], *best = &search->best.seconds[pass + 1];
    if (!succeeded(searcher->workbench, time_job(search->job, candidate.compiled, timing_seconds,
                                                 candidate.seconds, NULL)))
        return false;
    if (*own > *best * 1.1) return true;
    if (!duel(searcher, &search->best, &candidate, DUELS)) return false;
    if (*own * least_gain < *best) search->best = candidate;
    return true;
}

/* Leaves time for the longest candidate so far, and for duels. */
static bool has_time(Searcher *searcher) {
    Search *search = searcher->search;
    double timing = fmax(search->original.seconds[0], timing_seconds);
    search->ran_out_of_time |=
        seconds_now() + searcher->longest + 2 * turns_for(searcher, DUELS + FINAL_DUELS) * timing >
        search->deadline;
    return !search->ran_out_of_time;
}

static bool is_worth_tuning(const Searcher *searcher, int pass) {
    const double *seconds = searcher->search->original.seconds;
    return takes_layout(searcher->op->passes.items[pass]) &&
           seconds[pass + 1] >= least_share * seconds[0];
}

static bool try_choices(Searcher *searcher, int pass, Key key) {
    Search *search = searcher->search;
    Strings choices = choices_for(searcher, pass, key);
    for (int i = 0; i < choices.count && has_time(searcher); i++) {
        Clause clause =
            read_clause(searcher->arena, search->best.text, searcher->op, pass, searcher->family);
        clause.values[key] = choices.items[i];
        double start = seconds_now();
        show_progress(&searcher->progress,
                      fmax((double)searcher->visited++ / searcher->planned,
                           (start - searcher->start) / (search->deadline - searcher->start)),
                      format(searcher->arena, "%d layouts tried, best %s", search->tried,
                             seconds_text(searcher->arena, search->best.seconds[0])));
        if (!try_clause(searcher, pass, clause)) return false;
        searcher->longest = fmax(searcher->longest, seconds_now() - start);
    }
    return true;
}

static bool measure_original(Searcher *searcher) {
    Search *search = searcher->search;
    Job *job = search->job;
    unsigned doubts[MAX_PARAMETERS];
    find_doubts(searcher->op, NULL, doubts);
    for (int i = 0; i < job->count; i++) searcher->expected[i].doubts = doubts[i];
    search->best = search->original =
        (Tuning){searcher->workbench->source->text, job->compiled,
                 NEW_ARRAY(searcher->arena, double, searcher->op->passes.count + 1)};
    const char *problem = check_results(searcher, &search->original);
    if (problem) return complain(searcher->workbench, RESULT_FAULT, "%s", problem);
    is_new(searcher, job->compiled);
    searcher->longest = seconds_now() - searcher->start;
    return !has_time(searcher) ||
           succeeded(searcher->workbench, time_job(job, job->compiled, 4 * timing_seconds,
                                                   search->original.seconds, NULL));
}

bool search_layouts(Search *search) {
    static const Key order[KEYS] = {KEY_ITEMS, KEY_GROUPS, KEY_GROUP, KEY_MERGE};
    Workbench *workbench = search->job->workbench;
    Searcher searcher = {.search = search,
                         .workbench = workbench,
                         .arena = workbench->arena,
                         .op = search->job->compiled->op,
                         .family = family_of(workbench->context),
                         .start = seconds_now()};
    if (!measure_original(&searcher)) return false;
    LIST(int) passes = {0};
    for (int pass = 0; pass < searcher.op->passes.count; pass++) {
        if (!is_worth_tuning(&searcher, pass)) continue;
        APPEND(searcher.arena, passes, pass);
        for (Key key = 0; key < KEYS; key++)
            searcher.planned += ROUNDS * choices_for(&searcher, pass, key).count;
    }
    for (int step = 0; step < ROUNDS * KEYS; step++)
        for (int i = 0; i < passes.count; i++)
            if (!try_choices(&searcher, passes.items[i], order[step % KEYS])) return false;
    if (search->best.compiled != search->original.compiled &&
        !duel(&searcher, &search->original, &search->best, FINAL_DUELS))
        return false;
    if (search->best.seconds[0] * least_gain >= search->original.seconds[0])
        search->best = search->original;
    show_progress(&searcher.progress, 1, "done");
    clear_progress();
    return true;
}
