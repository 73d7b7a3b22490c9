/* Random indices that leave their array for some sizes and values. The compiler must refuse each.
 *
 *     test_random_prover KSPECC FIRST END
 *
 * tries the seeds from FIRST up to END, and writes two scratch files in the current folder.
 *
 * The evaluator finds how near an index comes to one end of its array, and a constant then moves it
 * just past that end. Its twin, which stays just inside, is often accepted: that shows that these
 * indices lie where the prover is at work. */
#include "generate/indices.h"
#include "model/machine.h"
#include "run/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 200, STEPS_PER_SAMPLE = 400, SIZE_BITS = 48 };

typedef struct Tally {
    const char *kspecc;
    unsigned long long unsafe, accepted_twins, failures;
} Tally;

static int64_t some_size(Dice *dice, int *bits_left) {
    int bits = chance(dice, 70) ? 0 : PICK(dice, 8, 15, 16, 31, 32, 46, between(dice, 4, 46));
    if (!bits || bits > *bits_left) return between(dice, 0, PICK(dice, 2, 7));
    *bits_left -= bits;
    return ((int64_t)1 << bits) + between(dice, -2, 2);
}

static Lane some_value(Dice *dice, Scalar scalar, int64_t size) {
    if (chance(dice, 35)) return extreme_lane(dice, scalar);
    return wrapped((uint64_t)(between(dice, -4, 6) + PICK(dice, 0, 0, 1) * size), scalar);
}

/* Sets the sizes, the parameters and the point. False if no launch would reach such a point. */
static bool choose_point(Machine *machine, const Spec *spec, const Puzzle *puzzle, Dice *dice) {
    int bits_left = SIZE_BITS - 4;
    int64_t size = 0;
    for (int i = 0; i < spec->variable_count; i++) {
        const Variable *named = spec->variables[i];
        Lane *lane = machine->variables[i].lanes;
        if (named->binding == SIZE) lane->bits = (uint64_t)(size = some_size(dice, &bits_left));
        if (named->binding == PARAMETER) *lane = some_value(dice, named->type.scalar, size);
    }
    find_shapes(machine, spec);
    if (!is_allowed(machine, spec)) return false;
    if (puzzle->factors[0] && evaluate_integer(machine, puzzle->factors[0]) *
                                      evaluate_integer(machine, puzzle->factors[1]) >
                                  INT64_MAX)
        return false;
    for (int i = 0; i < spec->array_count; i++) {
        if (machine->arrays[i].count > (int64_t)1 << SIZE_BITS) return false;
        for (int j = 0; machine->arrays[i].lanes && j < machine->arrays[i].count; j++)
            machine->arrays[i].lanes[j] = some_value(dice, spec->arrays[i]->type.scalar, size);
    }
    for (int axis = 0; axis < spec->passes->rank; axis++) {
        uint64_t length = (uint64_t)evaluate_length(machine, spec->passes->bounds[axis]);
        if (!length || length > (uint64_t)1 << SIZE_BITS) return false;
        uint64_t step = (chance(dice, 80) ? (uint64_t)PICK(dice, 0, 0, 1, 2) : roll(dice)) % length;
        machine->variables[spec->passes->axes[axis]->id].lanes[0].bits =
            chance(dice, 50) ? step : length - 1 - step;
    }
    return true;
}

/* Whether the read was seen to leave its array, and how near it came to the puzzle's end. */
static bool escapes(Spec *spec, const Puzzle *puzzle, Exact *margin) {
    Machine machine = {.variables = spec_allocate(spec, spec->variable_count * sizeof(Value)),
                       .arrays = spec_allocate(spec, spec->array_count * sizeof(Storage))};
    Dice dice = dice_for(spec->seed, 1);
    mark_used(spec);
    for (int i = 0; i < spec->array_count; i++)
        if (spec->arrays[i]->border)
            machine.arrays[i].lanes = spec_allocate(spec, DATA_LENGTH * sizeof(Lane));
    Exact *nearest = &machine.arrays[puzzle->array->id].margins[puzzle->end];
    *nearest = INT64_MAX;
    for (int i = 0; i < SAMPLES && !(machine.escaped && !margin); i++) {
        machine.steps = STEPS_PER_SAMPLE;
        if (choose_point(&machine, spec, puzzle, &dice)) execute(&machine, spec->passes->body);
    }
    if (margin) *margin = *nearest;
    return machine.escaped;
}

static void try_offset(Spec *spec, Puzzle *puzzle, int64_t offset, bool twin, Tally *tally) {
    finish_puzzle(puzzle, offset, true);
    bool unsafe = escapes(spec, puzzle, NULL);
    if (!unsafe && !twin) return;
    char log[MESSAGE_SIZE];
    write_spec(spec);
    bool accepted = !run_program((const char *[]){tally->kspecc, "--check", "random.kspec", NULL});
    tally->unsafe += unsafe;
    tally->accepted_twins += accepted && !unsafe;
    const char *messages = read_log(log);
    if (accepted ? !unsafe : strstr(messages, "error: index ") == messages) return;
    char *text = print_spec(spec);
    printf("seed %llu: %s\n%s%s\n", (unsigned long long)spec->seed,
           accepted ? "an unsafe read is accepted" : "refused for another reason", text, messages);
    free(text);
    tally->failures++;
}

static void try_seed(uint64_t seed, Tally *tally) {
    Spec spec = {0};
    Puzzle puzzle = generate_puzzle(&spec, seed);
    Exact margin = 0;
    finish_puzzle(&puzzle, 0, false);
    escapes(&spec, &puzzle, &margin);
    if (margin != -1) try_offset(&spec, &puzzle, 0, false, tally);
    for (int beyond = 0; margin < INT64_MAX && margin > -INT64_MAX && beyond < 2; beyond++)
        try_offset(&spec, &puzzle, (int64_t)(puzzle.end ? margin + beyond : -margin - beyond),
                   !beyond, tally);
    spec_free(&spec);
}

int main(int count, char **words) {
    if (count != 4) {
        fputs("usage: test_random_prover KSPECC FIRST END\n", stderr);
        return 2;
    }
    Tally tally = {.kspecc = words[1]};
    uint64_t first = strtoull(words[2], NULL, 10), end = strtoull(words[3], NULL, 10);
    for (uint64_t seed = first; seed < end && tally.failures < 10; seed++) try_seed(seed, &tally);
    printf("%llu unsafe reads, %llu accepted twins, %llu failures\n", tally.unsafe,
           tally.accepted_twins, tally.failures);
    return tally.failures || tally.unsafe < (end - first) / 2 ||
           tally.accepted_twins <= (end - first) / 10;
}
