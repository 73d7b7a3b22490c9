/* Arrays in files. Each function returns what is wrong, or NULL. */
#ifndef KSPEC_WORKBENCH_FORMATS_H
#define KSPEC_WORKBENCH_FORMATS_H

#include "workbench/trial/host_array.h"

#include <stdio.h>

enum { MAX_PIXEL_BITS = 29 };

typedef struct Reading {
    Arena *arena;
    FILE *file;
    size_t most_bytes; /* a larger array is refused from its header */
    kspec_scalar scalar; /* that a table's digits are read into; f64 if 0 */
    HostArray array; /* a picture has rank 2, and a lane for each channel; a table has rank 2 */
    bool is_picture, is_table;
    size_t skipped_rows; /* above a table's numbers */
} Reading;

/* Tells the format from the file's first bytes, since names often lie. */
const char *read_array_file(Reading *reading, const char *path);
const char *read_npy(Reading *reading);
const char *read_png(Reading *reading);
const char *read_jpeg(Reading *reading);
const char *read_tiff(Reading *reading);
const char *read_bmp(Reading *reading);
const char *read_netpbm(Reading *reading);
const char *read_csv(Reading *reading);

/* For a decoder that has read its header: allocates the pixels, unless they are too many. */
const char *begin_picture(Reading *reading, kspec_scalar scalar, int channels, size_t rows,
                          size_t columns);
/* From 1 to 8, or 0 if the bytes give none. They start with "Exif", as in a JPEG. */
int exif_orientation(const unsigned char *bytes, size_t length);
void turn_upright(Reading *reading, int orientation);

/* A failure to write shows in the file's error flag. */
void write_npy(Arena *arena, FILE *file, const HostArray *given);
void write_csv(FILE *file, const HostArray *array);
/* The picture has rank 2, and lanes of u8 or u16. */
const char *write_png(Arena *arena, FILE *file, const HostArray *picture);

static inline bool is_utf16(const char *bytes) {
    return starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff");
}
static inline bool is_little_endian(void) { return *(const unsigned char *)&(const int){1}; }

#endif
