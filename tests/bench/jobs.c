/* Measures one row: our op, beside the fastest peer that gives the same result. */
#include "bench.h"

#include <stdarg.h>
#include <string.h>

enum { GROWTH = 10 };

/* One of the two sides that take turns: a library's call, or our launches in rotation. */
typedef struct Side {
    Bench *bench;
    const Library *library;
    const Launch *launches;
    int count, next;
} Side;

static void call_side(void *state) {
    Side *side = state;
    if (side->library) side->library->call(&side->bench->task);
    else check(start(&side->launches[side->next++ % side->count]));
}

static void finish_side(void *state) {
    const Side *side = state;
    if (side->library) side->bench->peer->finish();
    else check(kspec_finish(side->bench->context));
}

static Timed timed_side(Side *side) { return (Timed){call_side, finish_side, side, 0}; }

__attribute__((format(printf, 2, 3))) static void remark(Row *row, const char *format, ...) {
    size_t used = strlen(row->remark);
    if (used && used + 2 < sizeof row->remark) used += (size_t)sprintf(row->remark + used, "; ");
    va_list values;
    va_start(values, format);
    vsnprintf(row->remark + used, sizeof row->remark - used, format, values);
    va_end(values);
}

/* The search for a row's peer. */
typedef struct Contest {
    Bench *bench;
    const Launch *launch;
    Sample ours;
    Row row;
    int entries;
    Side best; /* one that agrees beats any that does not */
    double seconds, gap;
    bool agrees;
} Contest;

static void enter(Contest *contest, Side side, const char *name) {
    Bench *bench = contest->bench;
    const Operation *operation = operation_of(contest->launch->job.work);
    Sample theirs = {0};
    const int status = side.library ? sample_theirs(bench, side.library, contest->launch, &theirs)
                                    : sample_ours(bench, side.launches, &theirs);
    const double gap = status ? 0 : difference(contest->launch, &contest->ours, &theirs);
    free_sample(&theirs);
    if (status == NOT_OFFERED) return;
    contest->entries++;
    if (status) {
        remark(&contest->row, "%s FAILED with %d", name, status);
        return;
    }
    const bool agrees =
        gap <= (bench->on_gpu ? operation->allowance.gpu : operation->allowance.cpu);
    if (!agrees) remark(&contest->row, "%s DISAGREES by %.1e", name, gap);
    Timed timed = timed_side(&side);
    time_roughly(&timed);
    if (contest->row.peer &&
        (agrees == contest->agrees ? timed.seconds >= contest->seconds : !agrees))
        return;
    contest->row.peer = name;
    contest->best = side;
    contest->seconds = timed.seconds;
    contest->gap = gap;
    contest->agrees = agrees;
}

static void set_floor(const Bench *bench, const Launch *launch, Row *row) {
    const double bytes = launch->read + launch->written,
                 ceiling = launch->written > bytes / 8 ? bench->copy_ceiling : bench->read_ceiling;
    if (operation_of(launch->job.work)->is_arithmetic) {
        row->floor_seconds = row->peer_seconds;
        return;
    }
    row->bytes = bytes;
    if (ceiling > 0) row->floor_seconds = bytes / ceiling;
}

static void compete(Contest *contest, const Case *test, const Launch *textbook) {
    Bench *bench = contest->bench;
    Row *row = &contest->row;
    if (textbook->op) enter(contest, (Side){bench, .launches = textbook, .count = 1}, "by hand");
    if (bench->peer && !test->unpaired)
        for (const Library *library = bench->peer->libraries; library->name; library++)
            enter(contest, (Side){bench, .library = library}, library->name);

    Side ours = {bench, .launches = contest->launch, .count = 1};
    Timed timed[2] = {timed_side(&ours), timed_side(&contest->best)};
    timed[1].seconds = contest->seconds;
    time_calls(timed, row->peer ? 2 : 1);
    row->seconds = timed[0].seconds;
    row->peer_seconds = timed[1].seconds;
    set_floor(bench, contest->launch, row);
    row->failed = contest->entries && !contest->agrees;
    if (!contest->agrees) return;
    if (contest->gap > 0) remark(row, "differs by %.1e", contest->gap);
    if (contest->best.library && !contest->best.library->is_stand_in)
        row->score = &bench->scores[test->job.work];
}

void run_case(Bench *bench, Case test) {
    const Operation *operation = operation_of(test.job.work);
    if (!is_wanted(bench, operation->title, test.detail)) return;
    Launch launch, textbook = {0};
    bind_arguments(bench, &launch, &test, operation->op, (size_t[2]){0});
    if (operation->textbook && !test.unpaired)
        bind_arguments(bench, &textbook, &test, operation->textbook, (size_t[2]){0});
    load_for(bench, &launch, &test);
    Contest contest = {bench, &launch,
                       .row = {.operation = operation->title, .detail = test.detail}};
    if (bench->build_only ? (int)start(&launch) : sample_ours(bench, &launch, &contest.ours)) {
        remark(&contest.row, "FAILED: %s", kspec_last_error());
        contest.row.failed = true;
    } else if (!bench->build_only) {
        compete(&contest, &test, &textbook);
    }
    if (!bench->build_only || contest.row.failed) report(bench, &contest.row);
    free_sample(&contest.ours);
    free_arguments(&launch);
    free_arguments(&textbook);
}

/* The small side goes round ten parts of the data, so that no cache favours it. */
void run_scaled(Bench *bench, Case test) {
    const Operation *operation = operation_of(test.job.work);
    Row row = {.operation = operation->title, .detail = "ten times the data", .peer = "10 tenths"};
    if (!is_wanted(bench, row.operation, row.detail)) return;
    Launch whole, parts[GROWTH];
    size_t ends[2] = {0};
    test.job.columns = 4096;
    test.job.rows = bench->bytes / operation->weight / test.job.columns / (GROWTH + 1);
    for (int i = 0; i < GROWTH; i++) bind_arguments(bench, &parts[i], &test, operation->op, ends);
    test.job.rows *= GROWTH;
    bind_arguments(bench, &whole, &test, operation->op, (size_t[2]){0});
    load_for(bench, &whole, &test);
    check(start(&whole));
    check(start(parts));
    if (!bench->build_only) {
        Side large = {bench, .launches = &whole, .count = 1},
             small = {bench, .launches = parts, .count = GROWTH};
        Timed timed[2] = {timed_side(&large), timed_side(&small)};
        time_calls(timed, 2);
        row.seconds = timed[0].seconds;
        row.peer_seconds = GROWTH * timed[1].seconds;
        set_floor(bench, &whole, &row);
        remark(&row, "%.1f times the time", row.seconds / timed[1].seconds);
        report(bench, &row);
    }
    free_arguments(&whole);
    for (int i = 0; i < GROWTH; i++) free_arguments(&parts[i]);
}

static double measure_ceiling(Bench *bench, Work work, double bytes) {
    bench->task.job = (Job){.work = work, .rows = 1, .columns = bench->bytes / 4};
    for (const Library *library = bench->peer->libraries; library->name; library++) {
        if (library->call(&bench->task)) continue;
        Side side = {bench, .library = library};
        Timed timed = timed_side(&side);
        time_calls(&timed, 1);
        return bytes / timed.seconds;
    }
    return 0;
}

void measure_ceilings(Bench *bench) {
    if (!bench->peer) return;
    load(bench, (Contents){.data = UNIFORM, .scalar = KSPEC_U8});
    bench->read_ceiling = measure_ceiling(bench, READ_CEILING, (double)bench->bytes);
    bench->copy_ceiling = measure_ceiling(bench, COPY_CEILING, 2 * (double)bench->bytes);
}
