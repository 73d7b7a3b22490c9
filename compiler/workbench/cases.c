#include "workbench/cases.h"

#include <math.h>

enum { ROUNDS = 72, BRIEF_ROUNDS = 18, ATTEMPTS = 40, MOST_BITS = 19, SEEDS = 6 };

static const size_t most_elements = (size_t)1 << 22;
/* Cases stop growing once the reference takes this long. */
static const double slow_seconds = 0.05;

static int size_count(const Cases *cases) { return cases->job->compiled->op->sizes.count; }
static bool is_pinned(const Cases *cases, int size) { return cases->job->size_origins[size]; }

static uint64_t pick(Cases *cases, uint64_t choices) {
    return random_bits(&cases->random) % choices;
}

/* Small values, since a scalar may be an extent or the length of a loop. If the op refuses them,
 * rising ones may make a range. */
static void choose_scalars(Cases *cases, int attempt) {
    static const double usual[] = {0, 1, 2, 3, 7, 100, -1, -3, 0.25, 2.5, -0.75};
    for (int i = 0, rising = attempt % 3; i < cases->job->count; i++) {
        const Argument *argument = &cases->job->arguments[i];
        kspec_type type = argument->values.type;
        for (int lane = 0; !argument->array && lane < type.lanes; lane++)
            cases->trial.scalars[i][lane] = argument->input ? get_lane(&argument->values, lane)
                                            : attempt % 2
                                                ? rising
                                                : usual[pick(cases, holds_floats(type) ? 11
                                                                    : least_lane(type) ? 8
                                                                                       : 6)];
        if (!argument->array && rising < 100) rising += 1 + (int)pick(cases, 4);
    }
}

/* The first rounds make each size 0 in turn, and then all sizes 1. Later ones lie around the powers
 * of two where blocks, tiles and chunks end, and share `bits` bits between them. */
static void choose_sizes(Cases *cases, int round, int bits) {
    int count = size_count(cases), powers[MAX_SIZES] = {0};
    bool is_lopsided = pick(cases, 2);
    for (int bit = 0, favourite = count ? (int)pick(cases, count) : 0; count && bit < bits; bit++)
        powers[is_lopsided && pick(cases, 4) ? favourite : (int)pick(cases, count)]++;
    for (int i = 0; i < count; i++) {
        size_t power = (size_t)1 << powers[i];
        size_t awkward =
            pick(cases, 4) ? power + pick(cases, 3) - (power > 1) : power + pick(cases, power);
        cases->trial.sizes[i] = is_pinned(cases, i) ? cases->job->sizes[i]
                                : round > count     ? awkward
                                : round == count    ? 1
                                : round == i        ? 0
                                                    : 5;
    }
}

static Verdict try_case(const Cases *cases, const Trial *trial) {
    size_t most = most_elements;
    for (int i = 0; i < size_count(cases); i++)
        if (is_pinned(cases, i)) most = (size_t)1 << 28;
    return run_trial(cases->job->workbench->arena, cases->context, trial, most);
}

/* Takes the candidate as the smallest case if it fails too, with any of a few seeds. */
static bool adopt(Cases *cases, Trial candidate, Verdict *verdict) {
    for (int i = 0; i < SEEDS; i++, candidate.seed++) {
        Verdict other = try_case(cases, &candidate);
        if (other.outcome == OUTCOME_FAILS) {
            cases->trial = candidate;
            *verdict = other;
            return true;
        }
        if (other.outcome != OUTCOME_AGREES) break;
    }
    return false;
}

/* Tries the smallest values one by one, and then closes in on the present one by halves. */
static bool shrink_size(Cases *cases, int index, Verdict *verdict) {
    size_t present = cases->trial.sizes[index];
    Trial candidate = cases->trial;
    for (size_t size = 0; size < present; size += size < 8 ? 1 : (present - size + 1) / 2) {
        candidate.sizes[index] = size;
        if (adopt(cases, candidate, verdict)) return true;
    }
    return false;
}

static Verdict shrink(Cases *cases, Verdict verdict) {
    for (bool shrank = true; shrank;) {
        Trial plainer = cases->trial;
        plainer.placement = PLACED_DENSE;
        shrank = cases->trial.placement != PLACED_DENSE && adopt(cases, plainer, &verdict);
        plainer = cases->trial;
        plainer.data = DATA_SMALL;
        shrank |= cases->trial.data != DATA_SMALL && adopt(cases, plainer, &verdict);
        for (int i = 0; i < size_count(cases); i++)
            shrank |= !is_pinned(cases, i) && shrink_size(cases, i, &verdict);
    }
    return verdict;
}

/* Draws again while the op refuses the case, or it is too large. */
static Verdict try_round(Cases *cases, int round, int bits) {
    Trial *trial = &cases->trial;
    Verdict verdict = {.outcome = OUTCOME_REFUSED};
    trial->placement = cases->is_brief ? (round % 2 ? PLACED_IN_PLACE : PLACED_DENSE)
                                       : (Placement)(round % PLACEMENTS);
    trial->data = cases->has_wild_loops ? DATA_SMALL : (DataKind)(round % DATA_KINDS);
    for (int attempt = 0; attempt < ATTEMPTS && (verdict.outcome == OUTCOME_REFUSED ||
                                                 verdict.outcome == OUTCOME_TOO_LARGE);
         attempt++) {
        trial->seed = random_bits(&cases->random);
        choose_scalars(cases, attempt);
        choose_sizes(cases, round,
                     verdict.outcome == OUTCOME_TOO_LARGE ? (int)pick(cases, bits + 1) : bits);
        verdict = try_case(cases, trial);
    }
    return verdict;
}

Verdict try_cases(Cases *cases) {
    int rounds = cases->is_brief ? BRIEF_ROUNDS : ROUNDS, first = size_count(cases) + 1,
        most_bits = MOST_BITS, agreed = 0;
    Verdict verdict = {0};
    for (int round = 0; round < first + rounds; round++) {
        int bits = (int)fmin(most_bits, 1 + fmax(round - first, 0) * MOST_BITS / rounds);
        verdict = try_round(cases, round, bits);
        if (verdict.outcome == OUTCOME_FAILS) return shrink(cases, verdict);
        if (verdict.outcome == OUTCOME_UNSUPPORTED) return verdict;
        if (verdict.reference_seconds > slow_seconds) most_bits = bits - (bits > 1);
        agreed += verdict.outcome == OUTCOME_AGREES;
        cases->excused |= verdict.excused;
    }
    cases->agreed += agreed;
    return agreed ? (Verdict){.outcome = OUTCOME_AGREES} : verdict;
}
