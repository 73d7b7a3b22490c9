/* Building a kernel variant costs far more than running a case. So a series holds still what picks
 * the variant: the placement, the integer scalars and the sizes of tables. */
#include "workbench/cases.h"

#include <math.h>

enum { ROUNDS = 26, ATTEMPTS = 40, MOST_BITS = 19, SEEDS = 6 };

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
static void choose_scalars(Cases *cases, int attempt, bool keeps_integers) {
    enum { UNSIGNED = 6, SIGNED = 8 };
    static const double usual[] = {2, 1, 3, 7, 0, 100, -1, -3, 0.25, 2.5, -0.75};
    for (int i = 0, rising = attempt % 3; i < cases->job->count; i++) {
        const Argument *argument = &cases->job->arguments[i];
        kspec_type type = argument->values.type;
        if (argument->array || (keeps_integers && !holds_floats(type))) continue;
        int choices = holds_floats(type)     ? COUNT_OF(usual)
                      : least_lane(type) < 0 ? SIGNED
                                             : UNSIGNED;
        for (int lane = 0; lane < type.lanes; lane++)
            cases->trial.scalars[i][lane] = argument->input ? get_lane(&argument->values, lane)
                                            : attempt % 2   ? rising
                                                            : usual[pick(cases, choices)];
        if (rising < 100) rising += 1 + (int)pick(cases, 4);
    }
}

static bool sizes_a_table(const Cases *cases, int size) {
    const Op *op = cases->job->compiled->op;
    Reducer reducer = op->parameters.items[op->sizes.items[size]->parameter].array->reducer;
    return reducer == REDUCER_HISTOGRAM || reducer == REDUCER_FOLD;
}

/* Sizes lie around the powers of two where blocks, tiles and chunks end, and share `bits` bits.
 * With `empty` at 0 or more, that size is 0 and the others are 1. */
static void choose_sizes(Cases *cases, int bits, int empty, bool holds_tables) {
    static const size_t tables[] = {61, 256, 40000, 7, 1000, 1, 300007};
    int count = size_count(cases), powers[MAX_SIZES] = {0};
    LIST(int) varied = {(int[MAX_SIZES]){0}, 0};
    for (int i = 0; i < count; i++)
        if (!is_pinned(cases, i) && !(holds_tables && sizes_a_table(cases, i)))
            varied.items[varied.count++] = i;
    bool is_lopsided = pick(cases, 2);
    for (uint64_t favourite = pick(cases, MAX_SIZES); varied.count && bits; bits--)
        powers[varied.items[(is_lopsided && pick(cases, 4) ? favourite : pick(cases, MAX_SIZES)) %
                            varied.count]]++;
    for (int i = 0; i < count; i++)
        cases->trial.sizes[i] =
            is_pinned(cases, i) ? cases->job->sizes[i] : tables[cases->series % COUNT_OF(tables)];
    for (int i = 0; i < varied.count; i++) {
        size_t power = (size_t)1 << powers[varied.items[i]];
        cases->trial.sizes[varied.items[i]] = empty >= 0 ? varied.items[i] != empty
                                              : pick(cases, 4)
                                                  ? power + pick(cases, 3) - (power > 1)
                                                  : power + pick(cases, power);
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
static Verdict try_round(Cases *cases, int round, int bits, int empty) {
    Trial *trial = &cases->trial;
    Verdict verdict = {.outcome = OUTCOME_REFUSED};
    trial->data =
        cases->has_wild_loops ? DATA_SMALL : (DataKind)((round + cases->series) % DATA_KINDS);
    for (int attempt = 0; attempt < ATTEMPTS && (verdict.outcome == OUTCOME_REFUSED ||
                                                 verdict.outcome == OUTCOME_TOO_LARGE);
         attempt++) {
        trial->seed = random_bits(&cases->random);
        choose_scalars(cases, attempt, round && attempt < 2);
        choose_sizes(cases,
                     verdict.outcome == OUTCOME_TOO_LARGE ? (int)pick(cases, bits + 1) : bits,
                     empty, attempt < ATTEMPTS / 2);
        verdict = try_case(cases, trial);
    }
    return verdict;
}

Verdict try_series(Cases *cases) {
    /* The first of each family also makes each size 0 in turn, and then all sizes 1. */
    int first = cases->series < FAMILY_COUNT ? size_count(cases) + 1 : 0, most_bits = MOST_BITS,
        agreed = 0;
    Verdict verdict = {0};
    for (int round = 0; round < first + ROUNDS; round++) {
        int bits = (int)fmin(most_bits, 1 + fmax(round - first, 0) * MOST_BITS / ROUNDS);
        verdict = try_round(cases, round, bits, round < first ? round : -1);
        if (verdict.outcome == OUTCOME_FAILS) return shrink(cases, verdict);
        if (verdict.outcome == OUTCOME_UNSUPPORTED) return verdict;
        if (verdict.reference_seconds > slow_seconds) most_bits = bits - (bits > 1);
        agreed += verdict.outcome == OUTCOME_AGREES;
        cases->excused |= verdict.excused;
    }
    cases->series++;
    cases->agreed += agreed;
    return agreed ? (Verdict){.outcome = OUTCOME_AGREES} : verdict;
}
