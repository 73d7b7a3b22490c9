/* Every op of the named modules against its C reference, at sizes around each tile edge.
 *
 *     test_compare [--brief | --large] PREFIX...      runs the ops whose names start with a prefix
 *
 * --brief keeps to a few small sizes, for simulators. --large takes grids of a million points,
 * which have kernel variants of their own. */
#include "trials.h"

typedef struct Case {
    const kspec_op *op;
    kspec_context *context;
    bool brief;
} Case;

/* Blocks, tiles and chunks all end at powers of two. */
static size_t edge_size(uint64_t *random, int largest_power) {
    return ((size_t)1 << next_random(random) % (uint64_t)(largest_power + 1)) +
           next_random(random) % 3 - 1;
}

/* The first rounds make each size 0, then all sizes 1; with one size, the rest go through every
 * edge. */
static void choose_sizes(const Case *test, Trial *trial, int round, uint64_t *random) {
    static const size_t bin_counts[] = {64, 64, 61, 64, 61, 40000};
    const char *names[MAX_SIZES];
    int count = size_names(test->op, names), later = round - count - 1;
    for (int i = 0; i < count; i++) {
        size_t size = later < 0 ? (size_t)(round == count ? 1
                                           : round == i   ? 0
                                                          : 5)
                                : edge_size(random, count > 2   ? 7
                                                    : count > 1 ? 13
                                                                : 11);
        if (later >= 0 && i == 0 && !test->brief && (count == 1 || strcmp(names[0], "n") == 0))
            size = ((size_t)2 << later / 3 % 17) + (size_t)(later % 3) - 1;
        if (later >= 0 && later < 3 && test->brief)
            size = count > 2 ? 9 + 4 * (size_t)i : i == 1 ? 70 : count == 1 ? 1100 : 21;
        trial->sizes[i] = strcmp(names[i], "bins") == 0
                              ? bin_counts[(size_t)round % (test->brief ? 1 : LENGTH(bin_counts))]
                              : size;
    }
}

static void agrees_with_reference(void **state) {
    const Case *test = *state;
    const char *names[MAX_SIZES];
    int count = size_names(test->op, names),
        rounds = !count ? 4 : count + 1 + (test->brief ? 5 : 51);
    uint64_t random = 1;
    for (int round = 0, skipped = 0; round < rounds;) {
        Trial trial = {.op = test->op,
                       .placement = (Placement)(next_random(&random) % PLACEMENTS),
                       .seed = next_random(&random)};
        if (test->brief) trial.placement = round % 2 ? PLACED_IN_PLACE : PLACED_DENSE;
        choose_sizes(test, &trial, skipped > 50 ? count : round, &random);
        choose_scalars_and_doubts(test->context, &trial);
        bool ran =
            run_and_assert(test->context, &trial, test->brief && skipped < 50 ? 3000 : 400000);
        round += ran;
        skipped = ran ? 0 : skipped + 1;
        assert_true(skipped < 100);
    }
}

static void agrees_on_large_grids(void **state) {
    const Case *test = *state;
    const char *names[MAX_SIZES];
    int count = size_names(test->op, names);
    for (size_t odd = 0; odd < 2; odd++) {
        Trial trial = {
            .op = test->op, .placement = odd ? PLACED_ODD : PLACED_DENSE, .seed = odd + 1};
        for (int i = 0; i < count; i++)
            trial.sizes[i] = is_one_of(names[i], "h w")     ? 1056 - 3 * odd
                             : is_one_of(names[i], "sh sw") ? 700 + odd
                             : equal(names[i], "n")         ? (1 << 20) + odd
                                                            : 3;
        choose_scalars_and_doubts(test->context, &trial);
        assert_true(run_and_assert(test->context, &trial, 1 << 24));
    }
}

static bool is_chosen(const kspec_op *op, char **prefixes) {
    for (; *prefixes; prefixes++)
        if (strncmp(op->name, *prefixes, strlen(*prefixes)) == 0) return !op->extern_kernel;
    return false;
}

int main(int count, char **words) {
    enum { MOST_OPS = 512 };
    struct CMUnitTest tests[MOST_OPS];
    Case cases[MOST_OPS];
    void *context = NULL;
    size_t chosen = 0;
    bool brief = count > 1 && strcmp(words[1], "--brief") == 0,
         large = count > 1 && strcmp(words[1], "--large") == 0;
    if (open_context(&context)) return 1;
    for (size_t i = 0; op_at(i); i++) {
        if (!is_chosen(op_at(i), words + 1)) continue;
        if (chosen == MOST_OPS) return 1;
        cases[chosen] = (Case){op_at(i), context, brief};
        tests[chosen] =
            (struct CMUnitTest){.name = op_at(i)->name,
                                .test_func = large ? agrees_on_large_grids : agrees_with_reference,
                                .initial_state = &cases[chosen]};
        chosen++;
    }
    int failures = chosen ? _cmocka_run_group_tests("compare", tests, chosen, NULL, NULL) : 1;
    close_context(&context);
    return failures;
}
