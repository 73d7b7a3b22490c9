/* PNG, through libpng. Samples are kept as stored: no gamma or colour profile is applied. */
#include "workbench/files/formats.h"

#include <png.h>

typedef struct Failure {
    Arena *arena;
    const char *problem;
} Failure;

static void on_error(png_structp png, const char *message) {
    Failure *failure = png_get_error_ptr(png);
    failure->problem = format(failure->arena, "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) { (void)png, (void)message; }

static const char *decode(Reading *reading, png_structp png, png_infop info) {
    png_init_io(png, reading->file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    /* Palettes and small depths expand to bytes, and a transparent colour to an alpha channel. */
    int kind = png_get_color_type(png, info);
    bool has_alpha = kind & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS);
    const char *problem =
        begin_picture(reading, png_get_bit_depth(png, info) == 16 ? KSPEC_U16 : KSPEC_U8,
                      (kind & PNG_COLOR_MASK_COLOR ? 3 : 1) + has_alpha,
                      png_get_image_height(png, info), png_get_image_width(png, info));
    if (problem) return problem;
    png_set_expand(png);
    if (is_little_endian()) png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t rows = reading->array.shape[0], pitch = byte_count(&reading->array) / rows;
    if (png_get_rowbytes(png, info) != pitch) png_error(png, "its rows have an unexpected length");
    for (size_t y = 0; y < rows * (size_t)passes; y++)
        png_read_row(png, reading->array.data + y % rows * pitch, NULL);
    png_read_end(png, info);
    png_bytep exif = NULL;
    png_uint_32 length = 0;
    if (png_get_eXIf_1(png, info, &length, &exif)) {
        Text marker = {.arena = reading->arena};
        append_bytes(&marker, "Exif\0\0", 6);
        append_bytes(&marker, (const char *)exif, length);
        turn_upright(reading, exif_orientation((unsigned char *)marker.data, marker.length));
    }
    return NULL;
}

const char *read_png(Reading *reading) {
    Failure *failure = NEW(reading->arena, Failure);
    failure->arena = reading->arena;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, failure, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info) failure->problem = "libpng could not start";
    else if (!setjmp(png_jmpbuf(png))) failure->problem = decode(reading, png, info);
    else if (feof(reading->file)) failure->problem = "it is truncated";
    else failure->problem = format(reading->arena, "it is a damaged PNG (%s)", failure->problem);
    png_destroy_read_struct(&png, &info, NULL);
    return failure->problem;
}

static void encode(FILE *file, const HostArray *picture, png_structp png, png_infop info) {
    static const int kinds[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
    size_t rows = picture->shape[0], pitch = byte_count(picture) / rows;
    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_compression_level(png, 2); /* several times as fast as the default */
    png_set_IHDR(png, info, (png_uint_32)picture->shape[1], (png_uint_32)rows,
                 8 * (int)lane_size(picture->type), kinds[picture->type.lanes - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (is_little_endian()) png_set_swap(png);
    for (size_t y = 0; y < rows; y++) png_write_row(png, picture->data + y * pitch);
    png_write_end(png, NULL);
}

const char *write_png(Arena *arena, FILE *file, const HostArray *picture) {
    Failure *failure = NEW(arena, Failure);
    failure->arena = arena;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, failure, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info) failure->problem = "libpng could not start";
    else if (!setjmp(png_jmpbuf(png))) encode(file, picture, png, info);
    png_destroy_write_struct(&png, &info);
    return ferror(file) ? NULL : failure->problem;
}
