/* Whole programs, and loops around passes beside the same turns launched from the host. */
#include "bench.h"

#include "heat.h"
#include "science.h"

enum { STEPS = 1000, SMALL_SIDE = 256 };
static const float rate = 0.2f;

typedef struct Plates {
    Bench *bench;
    kspec_f32_2d now, next;
    kspec_f32_0d change;
    kspec_i32_0d steps;
} Plates;

static void finish(void *state) { check(kspec_finish(((Plates *)state)->bench->context)); }

static void exchange(Plates *plates) {
    const kspec_f32_2d old = plates->now;
    plates->now = plates->next;
    plates->next = old;
}

static void diffuse(void *state) { check(heat_diffuse(NULL, ((Plates *)state)->now, rate, STEPS)); }

static void diffuse_from_host(void *state) {
    Plates *plates = state;
    for (int turn = 0; turn < STEPS; turn++, exchange(plates))
        check(heat_step(NULL, plates->now, rate, plates->next));
}

/* No change is below 0, so both sides take every turn. */
static void settle(void *state) {
    const Plates *plates = state;
    check(heat_settle(NULL, plates->now, rate, 0, STEPS, plates->steps));
}

static void settle_from_host(void *state) {
    Plates *plates = state;
    float change = 0;
    for (int turn = 0; turn < STEPS && change >= 0; turn++, exchange(plates)) {
        check(science_measured_step(NULL, plates->now, rate, plates->next, plates->change));
        check(kspec_f32_0d_read(plates->change, &change));
    }
}

static void compare_loops(Bench *bench, Row row, size_t side, void (*ours)(void *),
                          void (*theirs)(void *)) {
    if (!is_wanted(bench, row.operation, row.detail)) return;
    Plates plates = {.bench = bench};
    load(bench, (Contents){.data = UNIFORM, .scalar = KSPEC_F32});
    kspec_array start =
        view_of(bench, INPUTS, kspec_f32_2d_type(), 0, (size_t[]){side, side}, NULL);
    check(kspec_f32_2d_new(bench->context, &plates.now, NULL, side, side));
    check(kspec_f32_2d_new(bench->context, &plates.next, NULL, side, side));
    check(kspec_f32_0d_new(bench->context, &plates.change, NULL));
    check(kspec_i32_0d_new(bench->context, &plates.steps, NULL));
    check(kspec_array_copy(&plates.now.array, &start));
    ours(&plates);
    theirs(&plates);
    finish(&plates);
    if (!bench->build_only) {
        Timed timed[2] = {{ours, finish, &plates, 0}, {theirs, finish, &plates, 0}};
        time_calls(timed, 2);
        row.seconds = timed[0].seconds;
        row.peer_seconds = timed[1].seconds;
        report(bench, &row);
    }
    kspec_array_free(&start);
    kspec_f32_2d_free(&plates.now);
    kspec_f32_2d_free(&plates.next);
    kspec_f32_0d_free(&plates.change);
    kspec_i32_0d_free(&plates.steps);
}

void bench_programs(Bench *bench) {
    size_t side = 4096;
    while (side * side * sizeof(float) > bench->bytes) side /= 2;
    const Case cases[] = {
        {{EDGES, side, side, .values = {40, 120}}, .data = PHOTO},
        {.job = {DISTANCE, .rows = side, .columns = side}},
        {.job = {RECURSIVE, side, side, .values = {3}}},
        {.job = {LAYER_NORM, .columns = 4096, .values = {1e-5}}},
        {.job = {HALF_LAYER_NORM, .columns = 4096, .values = {1e-5}}},
        {.job = {.work = HALF_MULTIPLY}},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) run_case(bench, cases[i]);
    compare_loops(bench, (Row){"1,000 heat steps", .peer = "a launch for each"}, side, diffuse,
                  diffuse_from_host);
    compare_loops(bench, (Row){"1,000 turns that may break", .peer = "a loop on the host"},
                  SMALL_SIDE, settle, settle_from_host);
}
