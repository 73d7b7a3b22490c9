/* Scales a photo into a PNG. `_host` does the transfers, so the program holds no device arrays. */
#include "demo.h"
#include "picture.h"
#include "resize.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The PNG writer counts bytes in an int. */
enum { CHANNELS = 4, MAX_PIXELS = 1 << 27 };

int main(int count, char **words) {
    if (count < 3 || count > 4) exit_with_usage("demo_zoom PHOTO PNG [SCALE]");
    double scale = count > 3 ? read_number(words[3], 0.01, 100) : 2;
    Picture photo = load_picture(words[1], CHANNELS);
    if (!photo.pixels) return 1;

    Picture zoomed = {.rows = (size_t)fmax(1, round((double)photo.rows * scale)),
                      .columns = (size_t)fmax(1, round((double)photo.columns * scale))};
    if (zoomed.rows <= MAX_PIXELS / zoomed.columns)
        zoomed.pixels = malloc(zoomed.rows * zoomed.columns * CHANNELS);
    if (!zoomed.pixels) {
        fprintf(stderr, "a picture of %zu x %zu is too large\n", zoomed.columns, zoomed.rows);
        free_picture(&photo);
        return 1;
    }

    kspec_context *context;
    check(kspec_open(&context, NULL));
    check(resize_zoom_u8x4_host(context, photo.pixels, zoomed.pixels, photo.rows, photo.columns,
                                zoomed.rows, zoomed.columns));
    bool saved = save_png(words[2], zoomed, CHANNELS);
    if (saved)
        printf("Zoomed %zu x %zu to %zu x %zu on %s\nWrote %s\n", photo.columns, photo.rows,
               zoomed.columns, zoomed.rows, kspec_context_device(context)->name, words[2]);

    kspec_close(context);
    free(zoomed.pixels);
    free_picture(&photo);
    return !saved;
}
