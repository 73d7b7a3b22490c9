/* Runs a plan that has loops or swaps. Its launch has the script to itself, and so may let go of
 * the lock for a build or to look at a `break`. */
#include "launch.h"

#include "array.h"
#include "scratch.h"
#include "view.h"

enum { FEWEST_TESTS = 4, MOST_TESTS = 64 }; /* of a `break`, between two looks at it */

typedef struct Runner {
    Launch *launch;
    Script *script;
    uint64_t planned; /* the script's epoch when its whole plan was resolved */
    int owners[MAX_PARAMETERS]; /* the parameter whose memory each one has now */
} Runner;

/* One run through a loop. */
typedef struct Looping {
    Step *loop;
    int64_t tests, next_look; /* BREAKs passed by the host */
    const Step *test; /* the latest of them */
} Looping;

/* Another launch may have dropped them while the lock was free. */
static kspec_status resume(const Runner *runner) {
    runner->launch->interrupted = false;
    return kspec_find_edges(runner->launch);
}

static bool is_fresh(const Runner *runner, const Step *step) {
    return runner->script->epoch == runner->planned || runner->script->epoch == step->epoch;
}

static kspec_status replan(const Runner *runner, Step *first, const Step *end) {
    Launch *launch = runner->launch;
    while (!is_fresh(runner, first)) {
        bool fits = true;
        for (const Step *step = first; step < end; step++)
            TRY(kspec_evaluate(runner->script, step));
        for (Step *step = first; step < end && fits && !launch->interrupted; step++)
            if (is_active_run(runner->script, step)) TRY(kspec_fit_kernel(launch, step, &fits));
        if (fits && !launch->interrupted) break;
        /* A build may drop other steps' kernels, and smaller limits change their numbers. */
        runner->script->epoch++;
        kspec_set_limits(runner->script, launch->loaded->limits);
        TRY(resume(runner));
    }
    first->epoch = runner->script->epoch;
    return KSPEC_OK;
}

/* A need that grows with the turns takes a few blocks in all. */
static kspec_status lease_block(Launch *launch, Step *step) {
    size_t bytes = (size_t)step_integer(&launch->loaded->script, step, 0);
    if (bytes <= step->leased) return KSPEC_OK;
    if (bytes < 2 * step->leased && 2 * step->leased <= launch->context->device.largest_buffer)
        bytes = 2 * step->leased;
    step->leased = bytes;
    return kspec_scratch_lease(launch->context, &launch->chain, bytes, step->slot_count > 1,
                               &step->memory);
}

static kspec_status run_kernels(const Runner *runner, Step *first, const Step *end) {
    Launch *launch = runner->launch;
    TRY(replan(runner, first, end));
    for (Step *run = first; run < end; run++) {
        if (!is_active_run(runner->script, run)) continue;
        for (Step *step = first + (run->section - first); step < run; step++) {
            if (step->source->action == KSPEC_SCRATCH) TRY(lease_block(launch, step));
            if (step->source->action == KSPEC_ARGUMENT && !step->slot_count && !step->buffer)
                TRY(kspec_lease_temp(launch, step->parameter));
        }
        TRY(kspec_enqueue(launch, run));
    }
    return KSPEC_OK;
}

static void exchange(Runner *runner, const Step *swap) {
    kspec_array *views = runner->launch->loaded->views, view = views[swap->parameter];
    int owner = runner->owners[swap->parameter];
    views[swap->parameter] = views[swap->other];
    views[swap->other] = view;
    runner->owners[swap->parameter] = runner->owners[swap->other];
    runner->owners[swap->other] = owner;
    kspec_swap_slots(runner->script, swap->parameter, swap->other);
}

/* Takes back the swaps that the host made after the device had stopped. */
static void rewind_swaps(Runner *runner, const Looping *looping, const Step *reached,
                         int64_t stopping_test) {
    int64_t tests = looping->tests;
    for (const Step *step = reached;;
         step = step - 1 > looping->loop ? step - 1 : step[-1].partner) {
        if (step->source->action == KSPEC_BREAK && tests-- == stopping_test) return;
        if (step->source->action == KSPEC_SWAP) exchange(runner, step);
    }
}

static kspec_status read_tests(Launch *launch, const Step *test, cl_long *tests) {
    Chain *chain = &launch->chain;
    lock_release(&launch->context->lock);
    cl_int code = clEnqueueReadBuffer(chain->queue, launch->loaded->views[test->parameter].memory,
                                      CL_TRUE, 0, sizeof *tests, tests, CHAINED(chain));
    lock_acquire(&launch->context->lock);
    TRY(kspec_chain_add(chain, code, "read a loop's condition"));
    return kspec_watch_check(&launch->context->watch);
}

/* `reached` is the last of the loop's steps that the host has taken. */
static kspec_status look(Runner *runner, Looping *looping, const Step *reached, bool *stopped) {
    cl_long tests = 0;
    TRY(read_tests(runner->launch, looping->test, &tests));
    *stopped = tests < 0;
    if (*stopped) rewind_swaps(runner, looping, reached, -tests);
    int64_t batch = looping->tests / 2;
    batch = batch < FEWEST_TESTS ? FEWEST_TESTS : batch > MOST_TESTS ? MOST_TESTS : batch;
    looping->next_look = looping->tests + batch;
    looping->test = NULL;
    return resume(runner);
}

static kspec_status run_loop(Runner *runner, Step *loop);

/* `looping` is the loop that they are in, if any. */
static kspec_status run_steps(Runner *runner, Step *step, const Step *end, Looping *looping,
                              bool *stopped) {
    for (; step < end && !*stopped; step++) {
        Step *first = step;
        while (step < end && !is_control(step)) step++;
        if (first < step) TRY(run_kernels(runner, first, step));
        if (step == end) break;
        if (step->source->action == KSPEC_LOOP) {
            TRY(run_loop(runner, step));
            step = step->partner;
        } else if (step->source->action == KSPEC_SWAP) {
            TRY(kspec_lease_temp(runner->launch, step->parameter));
            TRY(kspec_lease_temp(runner->launch, step->other));
            exchange(runner, step);
        } else if (looping) {
            looping->test = step;
            if (++looping->tests >= looping->next_look || looping->loop->has_loops ||
                !kspec_skips_kernels(runner->launch->context))
                TRY(look(runner, looping, step, stopped));
        }
    }
    return KSPEC_OK;
}

/* A turn that comes after the device has stopped may be refused without harm. */
static kspec_status run_loop(Runner *runner, Step *loop) {
    Script *script = runner->script;
    Looping looping = {loop, .next_look = FEWEST_TESTS};
    bool stopped = false;
    TRY(kspec_evaluate(script, loop));
    int64_t end = step_integer(script, loop, 1), stride = step_integer(script, loop, 2);
    kspec_status refusal = KSPEC_OK;
    for (int64_t turn = step_integer(script, loop, 0); turn < end && !stopped; turn += stride) {
        refusal = kspec_start_turn(script, loop->buffer, turn);
        if (refusal) break;
        TRY(run_steps(runner, loop + 1, loop->partner, &looping, &stopped));
    }
    if (looping.test && (refusal || loop->has_swaps))
        TRY(look(runner, &looping, loop->partner, &stopped));
    return stopped ? KSPEC_OK : refusal;
}

static bool is_displaced(const Runner *runner, int index) {
    return runner->owners[index] != index &&
           is_argument_array(&runner->script->op->parameters[index]);
}

/* Contents that lie in another argument's memory go by way of scratch. */
static kspec_status bring_home(const Runner *runner) {
    Launch *launch = runner->launch;
    const kspec_op *op = runner->script->op;
    kspec_array *views = launch->loaded->views;
    for (int i = 0; i < op->parameter_count; i++) {
        if (!is_displaced(runner, i) || !is_argument_array(&op->parameters[runner->owners[i]]))
            continue;
        kspec_array spare = {0};
        TRY(kspec_view_set(&spare, views[i].type, views[i].shape, NULL));
        TRY(kspec_scratch_lease(launch->context, &launch->chain, kspec_view_span(&spare), false,
                                &spare.memory));
        TRY(kspec_move(&launch->chain, &spare, &views[i]));
        views[i] = spare;
    }
    for (int i = 0; i < op->parameter_count; i++)
        if (is_displaced(runner, i))
            TRY(kspec_move(&launch->chain, launch->arguments[i], &views[i]));
    return KSPEC_OK;
}

kspec_status kspec_run_turns(Launch *launch) {
    Script *script = &launch->loaded->script;
    Runner runner = {launch, script, script->epoch, {0}};
    Step *first = script->steps + script->check_count, *end = script->steps + script->step_count;
    for (int i = 0; i < script->op->parameter_count; i++) runner.owners[i] = i;
    for (Step *step = first; step < end; step++) {
        step->leased = 0;
        if (step->source->action == KSPEC_SCRATCH) step->memory = NULL;
    }
    kspec_status status = run_steps(&runner, first, end, NULL, &(bool){false});
    if (script->epoch != runner.planned) launch->loaded->is_planned = false;
    launch->interrupted = false;
    return status ? status : bring_home(&runner);
}
