#include "workbench/trial/placed.h"

#include <fenv.h>
#include <string.h>
#include <time.h>

enum { LARGEST_IMAGE_SIDE = 8192, MOST_SHOWN = 24 };

typedef struct Slot {
    Placed placed; /* a scalar has only `initial` */
    kspec_array view;
    int owner; /* the parameter whose memory it uses */
    int judge; /* an owner's: the parameter whose type and doubts apply to that memory in the end */
    Expectation expected;
} Slot;

typedef struct Attempt {
    Arena arena;
    const Trial *trial;
    Slot slots[MAX_PARAMETERS];
    int count; /* of parameters, without temps */
    bool is_skewed;
    Verdict verdict;
} Attempt;

double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool is_scalar(const Attempt *attempt, int index) {
    return attempt->trial->op->parameters[index].role == KSPEC_SCALAR;
}

static bool conclude(Attempt *attempt, Outcome outcome, const char *words) {
    attempt->verdict.outcome = outcome;
    attempt->verdict.words = words;
    return false;
}

static bool succeeds(Attempt *attempt, kspec_status status) {
    return !status ||
           conclude(attempt, status == KSPEC_UNSUPPORTED ? OUTCOME_UNSUPPORTED : OUTCOME_FAILS,
                    kspec_last_error());
}

static bool find_shapes(Attempt *attempt, size_t most_elements) {
    const kspec_op *op = attempt->trial->op;
    const void *scalars[MAX_PARAMETERS] = {0};
    kspec_array views[MAX_PARAMETERS];
    for (int i = 0; i < op->parameter_count; i++) {
        HostArray *scalar = &attempt->slots[i].placed.initial;
        attempt->count += op->parameters[i].role != KSPEC_TEMP;
        if (!is_scalar(attempt, i)) continue;
        scalar->type = op->parameters[i].type;
        allocate_lanes(&attempt->arena, scalar);
        for (int lane = 0; lane < scalar->type.lanes; lane++)
            put_lane(scalar, lane, attempt->trial->scalars[i][lane]);
        scalars[i] = scalar->data;
    }
    if (kspec_find_shapes(op, scalars, attempt->trial->sizes, views))
        return conclude(attempt, OUTCOME_REFUSED, kspec_last_error());
    for (int i = 0; i < op->parameter_count; i++) {
        if (is_scalar(attempt, i)) continue;
        HostArray array = attempt->slots[i].placed.initial = array_of_view(&views[i]);
        if (lane_count(&array) / array.type.lanes > most_elements ||
            (array.type.is_image &&
             (array.shape[0] > LARGEST_IMAGE_SIDE || array.shape[1] > LARGEST_IMAGE_SIDE)))
            return conclude(attempt, OUTCOME_TOO_LARGE,
                            format(&attempt->arena, "'%s' would be too large to check: %s",
                                   op->parameters[i].name,
                                   array_type_text(&attempt->arena, &array)));
    }
    return true;
}

static int find_owner(const Attempt *attempt, int output) {
    const HostArray *array = &attempt->slots[output].placed.initial;
    for (int i = 0; attempt->trial->placement == PLACED_IN_PLACE && i < output; i++) {
        const HostArray *input = &attempt->slots[i].placed.initial;
        if (attempt->trial->op->parameters[output].may_alias >> i & 1 &&
            attempt->slots[i].judge == i &&
            memcmp(input->shape, array->shape, sizeof array->shape) == 0 &&
            lane_size(input->type) == lane_size(array->type))
            return i;
    }
    return output;
}

static bool run_on_device(Attempt *attempt, kspec_context *context) {
    const Trial *trial = attempt->trial;
    const void *arguments[MAX_PARAMETERS] = {0};
    uint64_t random = trial->seed;
    for (int i = 0; i < attempt->count; i++) {
        Slot *slot = &attempt->slots[i],
             *owner = &attempt->slots[slot->owner = find_owner(attempt, i)];
        HostArray *initial = &slot->placed.initial;
        owner->judge = i;
        arguments[i] = is_scalar(attempt, i) ? (const void *)initial->data : &slot->view;
        if (is_scalar(attempt, i)) continue;
        if (owner == slot) {
            allocate_lanes(&attempt->arena, initial);
            fill_array(initial, trial->data, &random);
            if (!succeeds(attempt, place_array(&attempt->arena, context, &slot->placed,
                                               trial->placement, &random)))
                return false;
        }
        if (!succeeds(attempt, view_placed(&owner->placed, initial->type, &slot->view)))
            return false;
    }
    /* Building first earns any specialized kernel. Small grids try the general one. */
    return succeeds(attempt, kspec_run(trial->op, KSPEC_LAUNCH(.build_only = 1), arguments)) &&
           succeeds(attempt, kspec_run(trial->op, NULL, arguments)) &&
           succeeds(attempt, kspec_finish(context));
}

/* `skew` is -1 for the usual rounding, or an index of an expectation's `skewed`. */
static kspec_status run_reference(Attempt *attempt, int skew) {
    const void *arguments[MAX_PARAMETERS] = {0};
    for (int i = 0; i < attempt->count; i++) {
        Slot *slot = &attempt->slots[i];
        arguments[i] = arguments[slot->owner];
        if (slot->owner != i) continue;
        HostArray *result = skew < 0 ? &slot->expected.values : &slot->expected.skewed[skew];
        *result = attempt->slots[slot->judge].placed.initial;
        allocate_lanes(&attempt->arena, result);
        arguments[i] = memcpy(result->data, slot->placed.initial.data, byte_count(result));
    }
    double start = seconds_now();
    fesetround(skew < 0 ? FE_TONEAREST : skew ? FE_UPWARD : FE_DOWNWARD);
    kspec_status status = kspec_run_reference(attempt->trial->op, arguments, attempt->trial->sizes);
    fesetround(FE_TONEAREST);
    attempt->verdict.reference_seconds = seconds_now() - start;
    return status;
}

static bool judge_slot(Attempt *attempt, Slot *slot) {
    Arena *arena = &attempt->arena;
    const Trial *trial = attempt->trial;
    const char *name = trial->op->parameters[slot->judge].name;
    HostArray got = slot->expected.values;
    bool is_intact = false;
    if (!succeeds(attempt, read_placed(arena, &slot->placed, &got, &is_intact))) return false;
    if (!is_intact)
        return conclude(attempt, OUTCOME_FAILS,
                        format(arena, "bytes outside '%s' were changed", name));
    /* Whether huge terms overflow depends on their order, and a filter may spread a NaN. */
    unsigned doubts = slot->expected.doubts = trial->doubts[slot->judge];
    if ((doubts && trial->data == DATA_EXTREME) ||
        (doubts & DOUBT_SAMPLES && trial->data == DATA_SPECIAL))
        return true;
    Difference difference = compare_arrays(&got, &slot->expected);
    if (difference.count && doubts && !attempt->is_skewed) {
        attempt->is_skewed = true;
        for (int skew = 0; skew < 2; skew++) run_reference(attempt, skew);
        difference = compare_arrays(&got, &slot->expected);
    }
    if (difference.count) attempt->verdict.excused |= (uint64_t)1 << slot->judge;
    return !difference.is_fault ||
           conclude(attempt, OUTCOME_FAILS,
                    difference_text(arena, name, &got, &slot->expected.values, difference));
}

static const char *case_text(Attempt *attempt) {
    static const char *const placements[] = {"dense arrays", "slices with aligned rows",
                                             "slices at odd offsets",
                                             "slices, in place if allowed"};
    static const char *const kinds[] = {"random", "random", "edge-case", "extreme", "small"};
    Arena *arena = &attempt->arena;
    const Trial *trial = attempt->trial;
    Text text = {.arena = arena};
    for (int i = 0; trial->op->checks[i].action == KSPEC_SIZE; i++)
        append(&text, format(arena, "%s=%zu ", trial->op->checks[i].name, trial->sizes[i]));
    append(&text, format(arena, "on %s, with %s data\n", placements[trial->placement],
                         kinds[trial->data]));
    for (int i = 0; i < attempt->count; i++) {
        const kspec_parameter *parameter = &trial->op->parameters[i];
        const HostArray *initial = &attempt->slots[i].placed.initial;
        size_t elements = lane_count(initial) / initial->type.lanes;
        if (parameter->role == KSPEC_OUT || parameter->role == KSPEC_RESULT || !initial->data ||
            !elements)
            continue;
        append(&text, format(arena, "%s = %s%s\n", parameter->name,
                             elements_text(arena, initial, 0,
                                           elements < MOST_SHOWN ? elements : MOST_SHOWN),
                             elements > MOST_SHOWN ? " ..." : ""));
    }
    return text.data;
}

Verdict run_trial(Arena *arena, kspec_context *context, const Trial *trial, size_t most_elements) {
    Attempt attempt = {.trial = trial};
    bool agrees = find_shapes(&attempt, most_elements) && run_on_device(&attempt, context) &&
                  succeeds(&attempt, run_reference(&attempt, -1));
    for (int i = 0; i < attempt.count; i++) {
        Slot *slot = &attempt.slots[i];
        if (agrees && !is_scalar(&attempt, i) && slot->owner == i)
            agrees = judge_slot(&attempt, slot);
        kspec_array_free(&slot->view);
        kspec_array_free(&slot->placed.buffer);
    }
    Verdict verdict = attempt.verdict;
    if (!agrees)
        verdict.words =
            format(arena, "%s%s", verdict.outcome == OUTCOME_FAILS ? case_text(&attempt) : "",
                   verdict.words);
    arena_free(&attempt.arena);
    return verdict;
}
