#include "picture.h"

#include <stb_image.h>
#include <stb_image_write.h>

Picture load_picture(const char *path, int channels) {
    int columns = 0, rows = 0;
    unsigned char *pixels = stbi_load(path, &columns, &rows, NULL, channels);
    if (!pixels) fprintf(stderr, "cannot load the picture '%s': %s\n", path, stbi_failure_reason());
    return (Picture){pixels, (size_t)rows, (size_t)columns};
}

void free_picture(Picture *picture) { stbi_image_free(picture->pixels); }

bool save_png(const char *path, Picture picture, int channels) {
    bool saved =
        stbi_write_png(path, (int)picture.columns, (int)picture.rows, channels, picture.pixels, 0);
    if (!saved) perror(path);
    return saved;
}
