/* Counts a photo's red, green and blue values on the device, and charts them in the terminal. */
#include "histogram.h"
#include "demo.h"
#include "picture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHANNELS = 3, BINS = HISTOGRAM_BINS, COLUMNS = 64, LINES = 6, EIGHTHS = 8 };

static void draw_channel(int channel, const uint32_t counts[BINS]) {
    static const char *const names[CHANNELS] = {"red", "green", "blue"};
    static const char *const colours[CHANNELS] = {"\033[31m", "\033[32m", "\033[34m"};
    static const char *const bars[EIGHTHS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    bool coloured = isatty(STDOUT_FILENO) && !getenv("NO_COLOR");

    int64_t columns[COLUMNS] = {0}, tallest = 1;
    for (int bin = 0; bin < BINS; bin++) columns[bin * COLUMNS / BINS] += counts[bin];
    for (int x = 0; x < COLUMNS; x++)
        if (columns[x] > tallest) tallest = columns[x];

    for (int line = LINES - 1; line >= 0; line--) {
        printf("%5s │%s", line == LINES - 1 ? names[channel] : "",
               coloured ? colours[channel] : "");
        for (int x = 0; x < COLUMNS; x++) {
            /* Rounded up, so that only an empty column is blank. */
            int64_t above = (columns[x] * LINES * EIGHTHS + tallest - 1) / tallest - line * EIGHTHS;
            fputs(bars[above < 0 ? 0 : above > EIGHTHS ? EIGHTHS : above], stdout);
        }
        puts(coloured ? "\033[0m" : "");
    }
    printf("%7s0%*d\n", "", COLUMNS - 1, BINS - 1);
}

/* Returns the seconds that the device took. */
static double count_on_device(kspec_context *context, Picture photo, uint32_t *result) {
    kspec_u8x4_2d pixels;
    kspec_u32_2d counts;
    check(kspec_u8x4_2d_new(context, &pixels, photo.pixels, photo.rows, photo.columns));
    check(kspec_u32_2d_new(context, &counts, NULL, CHANNELS, BINS));

    /* The first launch builds the kernels, so the second is the one to time. */
    check(histogram_rgb(NULL, pixels, counts));
    check(kspec_profile_start(context));
    check(histogram_rgb(NULL, pixels, counts));
    check(kspec_u32_2d_read(counts, result));

    kspec_timing timing;
    size_t timed_ops;
    check(kspec_profile_read(context, &timing, 1, &timed_ops));
    kspec_u8x4_2d_free(&pixels);
    kspec_u32_2d_free(&counts);
    return timing.last_seconds;
}

int main(int count, char **words) {
    if (count != 2) exit_with_usage("demo_histogram PHOTO");
    Picture photo = load_picture(words[1], 4);
    if (!photo.pixels) return 1;

    kspec_context *context;
    check(kspec_open(&context, NULL));
    uint32_t counts[CHANNELS * BINS], expected[CHANNELS * BINS];
    double seconds = count_on_device(context, photo, counts);
    check(histogram_rgb_ref(photo.pixels, expected, photo.rows, photo.columns));
    bool right = memcmp(counts, expected, sizeof counts) == 0;

    for (int channel = 0; channel < CHANNELS; channel++)
        draw_channel(channel, counts + channel * BINS);
    printf("\n%s: %zu x %zu pixels\n", words[1], photo.columns, photo.rows);
    printf("Counted in %.3f ms on %s\n", seconds * 1e3, kspec_context_device(context)->name);
    puts(right ? "The counts match the C reference." : "The counts DIFFER from the C reference.");

    kspec_close(context);
    free_picture(&photo);
    return !right;
}
