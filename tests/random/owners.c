/* Random passes whose points own lines and blocks, with small slips in their ranges and indices.
 * Each is run at every small size. The compiler must refuse one that is seen to race, to leave its
 * array, to read what is unset or to leave something unset.
 *
 *     test_random_owners KSPECC FIRST END */
#include "generate/generator.h"
#include "run/program.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST = 7, MOST_CLAUSES = 3 };

/* for k in first..h + beyond { for j in from..width + past { d[row, column] = ...; } } */
typedef struct Clause {
    int first, beyond, from, past;
    bool is_one_row, is_backward, tests_column, reads, tests_row, breaks;
    int down, across; /* from the store to the read */
} Clause;

typedef struct Puzzle {
    int width, round_up, count; /* the grid's bound is (w + round_up) / width */
    bool is_inout, requires_multiple;
    Clause clauses[MOST_CLAUSES];
} Puzzle;

static int slip(Dice *dice) { return chance(dice, 7) ? PICK(dice, -1, 1) : 0; }

static Puzzle make_puzzle(uint64_t seed) {
    Dice own = dice_for(seed, 0), *dice = &own;
    Puzzle puzzle = {PICK(dice, 1, 2, 3), .count = between(dice, 1, MOST_CLAUSES)};
    bool is_backward = chance(dice, 40), starts_apart = puzzle.count > 1 && chance(dice, 50);
    puzzle.is_inout = chance(dice, 20);
    puzzle.requires_multiple = chance(dice, 40);
    puzzle.round_up =
        (puzzle.requires_multiple || chance(dice, 10) ? 0 : puzzle.width - 1) + slip(dice);
    for (int i = 0; i < puzzle.count; i++) {
        Clause *clause = &puzzle.clauses[i];
        if (i > starts_apart) is_backward = chance(dice, 50);
        clause->is_one_row = starts_apart && !i;
        clause->is_backward = is_backward != chance(dice, 5);
        clause->first = (starts_apart && i == 1) + slip(dice);
        clause->beyond = slip(dice);
        clause->from = slip(dice);
        clause->past = slip(dice);
        clause->tests_column = !puzzle.requires_multiple != chance(dice, 8);
        clause->reads = chance(dice, clause->is_one_row ? 5 : 70);
        clause->tests_row = chance(dice, clause->first ? 20 : 90);
        clause->breaks = chance(dice, 5);
        clause->down = (is_backward ? 1 : -1) + slip(dice);
        clause->across = slip(dice);
    }
    return puzzle;
}

static void print_puzzle(FILE *file, const Puzzle *puzzle) {
    fprintf(file, "op trial(%s d: i32[h, w]) {\nrequire h > 0;\n",
            puzzle->is_inout ? "inout" : "out");
    if (puzzle->requires_multiple) fprintf(file, "require w %% %d == 0;\n", puzzle->width);
    fprintf(file, "each x < (w + %d) / %d {\n", puzzle->round_up, puzzle->width);
    for (const Clause *clause = puzzle->clauses; clause < puzzle->clauses + puzzle->count;
         clause++) {
        fprintf(file, "for k in %d..%s + %d { for j in %d..%d {\n", clause->first,
                clause->is_one_row ? "1" : "h", clause->beyond, clause->from,
                puzzle->width + clause->past);
        fprintf(file, "let y = %s; let column = %d * x + j;\nif %s { d[y, column] = ",
                clause->is_backward ? "h - 1 - k" : "k", puzzle->width,
                clause->tests_column ? "column < w" : "true");
        if (clause->reads)
            fprintf(file, "%s ? d[y + %d, column + %d] : ", clause->tests_row ? "k > 0" : "true",
                    clause->down, clause->across);
        fprintf(file, "1; }\n} %s}\n", clause->breaks ? "if k == 2 { break; } " : "");
    }
    fputs("}\n}\n", file);
}

typedef struct Grid {
    int height, width;
    int user[LARGEST][LARGEST]; /* the point that has touched it, counted from 1 */
    bool is_shared[LARGEST][LARGEST], is_stored[LARGEST][LARGEST];
} Grid;

/* False if that is unsafe. */
static bool touch(Grid *grid, const Puzzle *puzzle, int x, int y, int column, bool stores) {
    if (y < 0 || y >= grid->height || column < 0 || column >= grid->width) return false;
    grid->is_shared[y][column] |= grid->user[y][column] && grid->user[y][column] != x + 1;
    grid->user[y][column] = x + 1;
    grid->is_stored[y][column] |= stores;
    return grid->is_stored[y][column] ? !grid->is_shared[y][column] : puzzle->is_inout;
}

static bool run_clause(Grid *grid, const Puzzle *puzzle, const Clause *clause, int x) {
    int end = (clause->is_one_row ? 1 : grid->height) + clause->beyond;
    for (int k = clause->first; k < end && !(clause->breaks && k == 3); k++) {
        for (int j = clause->from; j < puzzle->width + clause->past; j++) {
            int y = clause->is_backward ? grid->height - 1 - k : k, column = puzzle->width * x + j;
            if (clause->tests_column && column >= grid->width) continue;
            if (clause->reads && (!clause->tests_row || k > 0) &&
                !touch(grid, puzzle, x, y + clause->down, column + clause->across, false))
                return false;
            if (!touch(grid, puzzle, x, y, column, true)) return false;
        }
    }
    return true;
}

static bool is_safe_at(const Puzzle *puzzle, int height, int width) {
    Grid grid = {.height = height, .width = width};
    for (int x = 0; x < (width + puzzle->round_up) / puzzle->width; x++)
        for (int i = 0; i < puzzle->count; i++)
            if (!run_clause(&grid, puzzle, &puzzle->clauses[i], x)) return false;
    for (int i = 0; i < height * width && !puzzle->is_inout; i++)
        if (!grid.is_stored[i / width][i % width]) return false;
    return true;
}

static bool is_safe(const Puzzle *puzzle) {
    for (int height = 1; height <= LARGEST; height++)
        for (int width = 0; width <= LARGEST;
             width += puzzle->requires_multiple ? puzzle->width : 1)
            if (!is_safe_at(puzzle, height, width)) return false;
    return true;
}

int main(int count, char **words) {
    if (count != 4) {
        fputs("usage: test_random_owners KSPECC FIRST END\n", stderr);
        return 2;
    }
    int tally[2][2] = {{0}}; /* by whether it is safe, and whether it is accepted */
    for (uint64_t seed = strtoull(words[2], NULL, 10); seed < strtoull(words[3], NULL, 10);
         seed++) {
        Puzzle puzzle = make_puzzle(seed);
        FILE *file = fopen("owners.kspec", "w");
        if (!file) return 2;
        print_puzzle(file, &puzzle);
        fclose(file);
        int status = run_program((const char *[]){words[1], "--check", "owners.kspec", NULL});
        bool safe = is_safe(&puzzle);
        if (status != 0 && status != 1) return 2;
        tally[safe][!status]++;
        if (safe || status) continue;
        printf("seed %llu: an unsafe pass is accepted\n", (unsigned long long)seed);
        print_puzzle(stdout, &puzzle);
    }
    printf("%d unsafe passes refused and %d accepted; %d safe ones accepted and %d refused\n",
           tally[0][0], tally[0][1], tally[1][1], tally[1][0]);
    return tally[0][1] || tally[0][0] < tally[1][1] || tally[1][1] <= 2 * tally[1][0];
}
