/* Conway's Life, starting from Gosper's glider gun. Two boards take turns on the device. */
#include "life.h"
#include "demo.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ROWS = 40, COLUMNS = 72, ALIVE = 255, FRAME_NANOSECONDS = 40000000 };

static void place_gun(uint8_t *cells) {
    /* clang-format off */
    static const char *const gun[] = {
        "........................#",
        "......................#.#",
        "............##......##............##",
        "...........#...#....##............##",
        "##........#.....#...##",
        "##........#...#.##....#.#",
        "..........#.....#.......#",
        "...........#...#",
        "............##",
    };
    /* clang-format on */
    for (size_t y = 0; y < sizeof gun / sizeof *gun; y++)
        for (size_t x = 0; gun[y][x]; x++)
            if (gun[y][x] == '#') cells[(y + 2) * COLUMNS + x + 2] = ALIVE;
}

/* A character shows two cells, one above the other, which makes cells square. */
static void draw(const uint8_t *cells, int generation) {
    static const char *const halves[2][2] = {{" ", "▄"}, {"▀", "█"}};
    for (int y = 0; y < ROWS; y += 2) {
        for (int x = 0; x < COLUMNS; x++)
            fputs(halves[cells[y * COLUMNS + x] != 0][cells[(y + 1) * COLUMNS + x] != 0], stdout);
        putchar('\n');
    }
    printf("Generation %d\n", generation);
}

int main(int count, char **words) {
    if (count > 2) exit_with_usage("demo_life [GENERATIONS]");
    int generations = count > 1 ? (int)read_number(words[1], 0, 1e6) : 240;
    bool animated = isatty(STDOUT_FILENO);
    uint8_t cells[ROWS * COLUMNS] = {0}, expected[2][ROWS * COLUMNS] = {{0}};
    place_gun(cells);
    place_gun(expected[0]);

    kspec_context *context;
    kspec_u8_2d boards[2];
    check(kspec_open(&context, NULL));
    for (int i = 0; i < 2; i++) check(kspec_u8_2d_new(context, &boards[i], cells, ROWS, COLUMNS));

    for (int generation = 0; generation < generations; generation++) {
        int now = generation % 2, next = 1 - now;
        check(life_step(NULL, boards[now], boards[next]));
        check(life_step_ref(expected[now], expected[next], ROWS, COLUMNS));
        if (animated) {
            draw(cells, generation);
            nanosleep(&(struct timespec){.tv_nsec = FRAME_NANOSECONDS}, NULL);
        }
        check(kspec_u8_2d_read(boards[next], cells));
        if (animated) printf("\033[%dA", ROWS / 2 + 1); /* back to the top of the frame */
    }
    draw(cells, generations);
    bool right = memcmp(cells, expected[generations % 2], sizeof cells) == 0;
    printf("The board from %s %s the C reference.\n", kspec_context_device(context)->name,
           right ? "matches" : "DIFFERS from");

    for (int i = 0; i < 2; i++) kspec_u8_2d_free(&boards[i]);
    kspec_close(context);
    return !right;
}
