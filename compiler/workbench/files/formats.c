#include "workbench/files/formats.h"

#include <errno.h>
#include <magic.h>
#include <string.h>

#define FORMATS "kspec reads PNG, JPEG, TIFF, BMP, PGM, PPM, .npy and CSV"

/* Of a file that is in none of kspec's formats, or NULL if it seems to be a table or plain text. */
static const char *name_format(Arena *arena, const char *head, size_t length) {
    magic_t magic = magic_open(MAGIC_MIME_TYPE);
    const char *type = magic && !magic_load(magic, NULL) ? magic_buffer(magic, head, length) : NULL,
               *problem = NULL;
    if (type && !is_one_of(type, "text/plain text/csv application/csv application/octet-stream"))
        problem = format(arena, "its format is %s, and " FORMATS, type);
    magic_close(magic);
    return problem;
}

static const char *decode(Reading *reading) {
    char head[8192] = {0};
    size_t length = fread(head, 1, sizeof head - 1, reading->file);
    if (!length) return ferror(reading->file) ? strerror(errno) : "it is empty";
    rewind(reading->file);
    bool is_binary = strlen(head) < length;
    if (starts_with(head, "\x89P")) return read_png(reading);
    if (starts_with(head, "\xff\xd8")) return read_jpeg(reading);
    if (starts_with(head, "\x93N")) return read_npy(reading);
    if (is_binary && starts_with(head, "BM")) return read_bmp(reading);
    if (is_binary && (starts_with(head, "II") || equal(head, "MM"))) return read_tiff(reading);
    if (head[0] == 'P' && head[1] >= '1' && head[1] <= '7' && strspn(head + 2, " \r\n#"))
        return read_netpbm(reading);
    const char *problem = is_binary && !is_utf16(head) ? "its format is unknown, and " FORMATS
                                                       : read_csv(reading),
               *named = problem ? name_format(reading->arena, head, length) : NULL;
    return named ? named : problem;
}

/* The decoders seek, which a pipe cannot. */
static const char *copy_pipe(Reading *reading) {
    FILE *copy = tmpfile();
    if (!copy) return strerror(errno);
    char block[BUFSIZ];
    size_t total = 0;
    while (total <= reading->most_bytes && !feof(reading->file) && !ferror(reading->file) &&
           !ferror(copy))
        total += fwrite(block, 1, fread(block, 1, sizeof block, reading->file), copy);
    const char *problem =
        ferror(reading->file) || ferror(copy) || fseek(copy, 0, SEEK_SET) ? strerror(errno) : NULL;
    fclose(reading->file);
    reading->file = copy;
    return total > reading->most_bytes ? "it is too large for the device" : problem;
}

const char *read_array_file(Reading *reading, const char *path) {
    reading->file = fopen(path, "rb");
    if (!reading->file) return strerror(errno);
    const char *problem = ftell(reading->file) < 0 ? copy_pipe(reading) : NULL;
    if (!problem) problem = decode(reading);
    fclose(reading->file);
    return problem;
}

const char *begin_picture(Reading *reading, kspec_scalar scalar, int channels, size_t rows,
                          size_t columns) {
    reading->is_picture = true;
    reading->array =
        (HostArray){{(unsigned char)scalar, (unsigned char)channels, 2, 0}, {rows, columns}, NULL};
    if (!rows || !columns) return "it has no pixels";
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
