#include "workbench/files/formats.h"

#include <errno.h>
#include <string.h>

static const char *decode(Reading *reading) {
    switch (ungetc(getc(reading->file), reading->file)) {
    case 0x89: return read_png(reading);
    case 0xff: return read_jpeg(reading);
    case 0x93: return read_npy(reading);
    case EOF: return ferror(reading->file) ? strerror(errno) : "it is empty";
    default: return "it is not a PNG, JPEG or .npy file";
    }
}

const char *read_array_file(Reading *reading, const char *path) {
    reading->file = fopen(path, "rb");
    if (!reading->file) return strerror(errno);
    const char *problem = decode(reading);
    fclose(reading->file);
    return problem;
}

const char *begin_picture(Reading *reading, kspec_scalar scalar, int channels, size_t rows,
                          size_t columns) {
    reading->is_picture = true;
    reading->array =
        (HostArray){{(unsigned char)scalar, (unsigned char)channels, 2, 0}, {rows, columns}, NULL};
    if (rows > ((size_t)1 << MAX_PIXEL_BITS) / columns)
        return format(reading->arena, "it is too large: %zu x %zu is past the limit of 2^%d pixels",
                      columns, rows, MAX_PIXEL_BITS);
    if (byte_count(&reading->array) > reading->most_bytes)
        return format(reading->arena,
                      "it is too large: %zu x %zu pixels are past the device's limit of %zu bytes",
                      columns, rows, reading->most_bytes);
    allocate_lanes(reading->arena, &reading->array);
    return NULL;
}

/* A line for each element of a 1-D array, and otherwise for each row of the last axis. */
void write_csv(FILE *file, const HostArray *array) {
    size_t count = lane_count(array),
           width =
               array->type.lanes * (array->type.rank > 1 ? array->shape[array->type.rank - 1] : 1);
    for (size_t i = 0; i < count; i++) {
        fputs(lane_text(array->type, get_lane(array, i)).text, file);
        putc((i + 1) % width ? ',' : '\n', file);
    }
}
