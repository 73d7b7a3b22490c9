/* BMP, through stb_image. */
#include "workbench/files/formats.h"

#include <stb_image.h>
#include <string.h>

typedef struct Stream {
    FILE *file;
    bool ran_out; /* stb_image would go on with zeros */
} Stream;

static int on_read(void *context, char *bytes, int size) {
    Stream *stream = context;
    size_t count = fread(bytes, 1, (size_t)size, stream->file);
    stream->ran_out |= !count;
    return (int)count;
}

static void on_skip(void *context, int count) { fseek(((Stream *)context)->file, count, SEEK_CUR); }
static int on_end(void *context) { return ((Stream *)context)->ran_out; }

const char *read_bmp(Reading *reading) {
    static const stbi_io_callbacks callbacks = {on_read, on_skip, on_end};
    int columns = 0, rows = 0, channels = 0;
    if (!stbi_info_from_file(reading->file, &columns, &rows, &channels))
        return "it is a BMP that is truncated, damaged or compressed";
    /* A picture that is stored from the top has a negative height. */
    const char *problem =
        begin_picture(reading, KSPEC_U8, channels, (size_t)llabs(rows), (size_t)columns);
    if (problem) return problem;
    Stream stream = {reading->file, false};
    stbi_uc *pixels =
        stbi_load_from_callbacks(&callbacks, &stream, &columns, &rows, NULL, channels);
    if (stream.ran_out) problem = "it is truncated";
    else if (!pixels)
        problem =
            format(reading->arena, "it cannot be decoded as a BMP (%s)", stbi_failure_reason());
    else memcpy(reading->array.data, pixels, byte_count(&reading->array));
    stbi_image_free(pixels);
    return problem;
}
