/* Pictures in files, for the demos and the benchmark. */
#ifndef KSPEC_DEMO_PICTURE_H
#define KSPEC_DEMO_PICTURE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Picture {
    unsigned char *pixels;
    size_t rows, columns;
} Picture;

/* With `channels` bytes to a pixel. On failure it says why on stderr, and `pixels` is NULL. */
Picture load_picture(const char *path, int channels);
void free_picture(Picture *picture);
bool save_png(const char *path, Picture picture, int channels);

#endif
