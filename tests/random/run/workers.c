/* Shares the seeds among processes, so that a crash costs one spec and names it. */
#include "run/run.h"

#include <errno.h>
#include <kernspec.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Drivers hold on to memory for each program that they have built. */
enum { SPECS_PER_PROCESS = 100 };

typedef struct Worker {
    pid_t process;
    bool busy;
    uint64_t seed;
    Outcome outcome;
} Worker;

typedef struct Board {
    _Atomic uint64_t next, launches, verdicts[VERDICT_COUNT];
    time_t deadline;
    Worker workers[];
} Board;

static const char *const verdict_names[] = {"passed", "not run",         "refused", "bad code",
                                            "wrong",  "driver's report", "crashed"};

/* Zeros that forked processes share. */
static void *shared_memory(size_t bytes) {
    FILE *file = tmpfile();
    void *memory = !file || ftruncate(fileno(file), (off_t)bytes)
                       ? MAP_FAILED
                       : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    if (memory == MAP_FAILED) abort();
    fclose(file);
    return memory;
}

static void record(const Options *options, Board *board, Worker *worker) {
    static const char *const targets[] = {"compiler", [REFERENCE] = "reference",
                                          [CPU_FAMILY] = "cpu family", [GPU_FAMILY] = "gpu family"};
    const Outcome *outcome = &worker->outcome;
    unsigned long long seed = worker->seed;
    board->verdicts[outcome->verdict]++;
    board->launches += (uint64_t)outcome->launches;
    worker->busy = false;
    if (outcome->verdict)
        printf("seed %llu: %s: %s: %.600s\n", seed, verdict_names[outcome->verdict],
               targets[outcome->target], outcome->message);
    if (outcome->verdict > NOT_RUN) printf("    see %s/%llu/random.kspec\n", options->keep, seed);
    fflush(stdout);
}

static void check_seed(const Options *options, Board *board, Worker *worker,
                       kspec_context **device) {
    Spec *spec = calloc(1, sizeof *spec);
    if (!spec) abort();
    const char *folder =
        spec_text(spec, "%s/%llu", options->keep, (unsigned long long)worker->seed);
    if ((mkdir(folder, 0777) && errno != EEXIST) || chdir(folder)) abort();
    generate_spec(spec, worker->seed);
    if (options->shrinks) shrink_spec(spec, options, &worker->outcome);
    else check_spec(spec, options, device, &worker->outcome);
    if (worker->outcome.verdict <= NOT_RUN) {
        remove_work_files();
        rmdir(folder);
    }
    record(options, board, worker);
    spec_free(spec);
    free(spec);
}

static bool has_work(const Options *options, const Board *board) {
    return board->next < options->end && (!options->seconds || time(NULL) < board->deadline);
}

static void start_worker(const Options *options, Board *board, Worker *worker) {
    pid_t process = fork();
    if (process < 0) abort();
    if (process) {
        worker->process = process;
        return;
    }
    kspec_context *device = NULL;
    int errors = dup(STDERR_FILENO);
    for (int done = 0; done < SPECS_PER_PROCESS && has_work(options, board) &&
                       (worker->seed = board->next++) < options->end;) {
        if (options->theme && theme_of(worker->seed) != options->theme) continue;
        worker->busy = true;
        check_seed(options, board, worker, &device);
        done++;
    }
    dup2(errors, STDERR_FILENO);
    kspec_close(device);
    exit(0);
}

static bool report(const Options *options, const Board *board) {
    uint64_t failures = 0;
    printf("seeds %llu..%llu, %llu launches", (unsigned long long)options->first,
           (unsigned long long)(board->next < options->end ? board->next : options->end),
           (unsigned long long)board->launches);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        printf(", %s %llu", verdict_names[verdict], (unsigned long long)board->verdicts[verdict]);
        if (verdict > NOT_RUN) failures += board->verdicts[verdict];
    }
    puts(failures && !options->shrinks ? "\nTo shrink a failure: --seeds N --shrink" : "");
    return !failures && board->verdicts[PASSED];
}

bool run_seeds(const Options *options) {
    Board *board = shared_memory(sizeof *board + options->jobs * sizeof *board->workers);
    board->next = options->first;
    board->deadline = time(NULL) + options->seconds;
    for (int i = 0; i < options->jobs; i++) start_worker(options, board, &board->workers[i]);
    int status = 0;
    for (pid_t ended = wait(&status); ended > 0; ended = wait(&status)) {
        Worker *worker = board->workers;
        while (worker->process != ended) worker++;
        if (status || worker->busy) {
            decide(&worker->outcome, CRASHED, "wait status %d, %s", status,
                   worker->busy ? "with a log beside the spec" : "after its last spec");
            record(options, board, worker);
        }
        if (has_work(options, board)) start_worker(options, board, worker);
    }
    return report(options, board);
}
