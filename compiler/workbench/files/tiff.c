/* TIFF, through libtiff. Gray and RGB samples of whole bytes are kept as stored. */
#include "workbench/files/formats.h"

#include <string.h>
#include <tiffio.h>
#include <unistd.h>

typedef struct Decoder {
    Reading *reading;
    TIFF *tiff;
    const char *problem;
    uint32_t rows, columns;
    uint16_t samples, orientation;
} Decoder;

static int on_error(TIFF *tiff, void *context, const char *module, const char *pattern,
                    va_list arguments) {
    (void)tiff, (void)module;
    Decoder *decoder = context;
    Arena *arena = decoder->reading->arena;
    if (!decoder->problem)
        decoder->problem = format(arena, "it cannot be decoded as a TIFF (%s)",
                                  format_list(arena, pattern, arguments));
    return 1;
}

/* Most warnings are of unknown tags, but libjpeg's are of damage. */
static int on_warning(TIFF *tiff, void *context, const char *module, const char *pattern,
                      va_list arguments) {
    return !module || !equal(module, "JPEGLib") ||
           on_error(tiff, context, module, pattern, arguments);
}

static uint16_t short_field(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* 0 if no scalar type has this form. */
static kspec_scalar scalar_of(int bits, int form) {
    for (kspec_scalar scalar = KSPEC_U8; scalar <= KSPEC_F64; scalar++) {
        kspec_type type = {.scalar = (unsigned char)scalar};
        int own = holds_floats(type)     ? SAMPLEFORMAT_IEEEFP
                  : least_lane(type) < 0 ? SAMPLEFORMAT_INT
                                         : SAMPLEFORMAT_UINT;
        if (own == form && 8 * (int)lane_size(type) == bits) return scalar;
    }
    return 0;
}

/* Strips are read as tiles that are as wide as the picture. */
static const char *read_samples(const Decoder *decoder) {
    TIFF *tiff = decoder->tiff;
    HostArray *picture = &decoder->reading->array;
    bool tiled = TIFFIsTiled(tiff);
    uint32_t wide = decoder->columns, tall = 0;
    if (tiled) TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &wide);
    TIFFGetFieldDefaulted(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &tall);
    size_t planes = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE
                        ? decoder->samples
                        : 1,
           pixel = decoder->samples * lane_size(picture->type), size = pixel / planes;
    tmsize_t bytes = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (bytes <= 0 || !wide || !tall || (size_t)bytes > decoder->reading->most_bytes)
        return "its tiles have an unusable size";
    unsigned char *tile = arena_allocate(decoder->reading->arena, (size_t)bytes);
    size_t across = (decoder->columns - 1) / wide + 1, down = (decoder->rows - 1) / tall + 1;
    for (size_t i = 0; i < planes * down * across; i++) {
        size_t plane = i / across / down, top = i / across % down * tall, left = i % across * wide;
        if ((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, (uint32_t)i, tile, bytes) <
            0)
            return "it is a damaged TIFF";
        for (size_t y = 0; y < tall && top + y < decoder->rows; y++)
            for (size_t x = 0; x < wide && left + x < decoder->columns; x++)
                memcpy(picture->data + ((top + y) * decoder->columns + left + x) * pixel +
                           plane * size,
                       tile + (y * wide + x) * size, size);
    }
    return NULL;
}

/* Palettes, YCbCr and small depths. Asked for the file's own orientation, libtiff flips nothing. */
static const char *read_colours(const Decoder *decoder) {
    HostArray *picture = &decoder->reading->array;
    uint32_t *colours =
        NEW_ARRAY(decoder->reading->arena, uint32_t, (size_t)decoder->rows * decoder->columns);
    if (!TIFFReadRGBAImageOriented(decoder->tiff, decoder->columns, decoder->rows, colours,
                                   decoder->orientation, 1))
        return "it is a damaged TIFF";
    for (size_t i = 0, count = lane_count(picture), lanes = picture->type.lanes; i < count; i++)
        picture->data[i] = (unsigned char)(colours[i / lanes] >> 8 * (i % lanes));
    return NULL;
}

static const char *decode(Decoder *decoder) {
    TIFF *tiff = decoder->tiff;
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &decoder->rows);
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &decoder->columns);
    decoder->samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    decoder->orientation = short_field(tiff, TIFFTAG_ORIENTATION);
    int kind = short_field(tiff, TIFFTAG_PHOTOMETRIC),
        bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
    if (kind == PHOTOMETRIC_SEPARATED)
        return "it is neither gray nor RGB; convert a CMYK picture to RGB first";
    kspec_scalar scalar = scalar_of(bits, short_field(tiff, TIFFTAG_SAMPLEFORMAT));
    bool is_gray = kind <= PHOTOMETRIC_MINISBLACK, is_inverted = kind == PHOTOMETRIC_MINISWHITE,
         as_stored = scalar && kind <= PHOTOMETRIC_RGB &&
                     (!is_inverted || (scalar <= KSPEC_U16 && decoder->samples == 1));
    int channels = as_stored ? decoder->samples : is_gray ? 1 : 3;
    if (channels > MAX_LANES ||
        (!as_stored &&
         (bits > 8 || decoder->samples > (kind == PHOTOMETRIC_PALETTE ? 1 : channels))))
        return format(
            decoder->reading->arena,
            "it is a kind of TIFF that kspec does not read, with %d sample%s of %d bits in a pixel",
            decoder->samples, plural(decoder->samples), bits);
    const char *problem = begin_picture(decoder->reading, as_stored ? scalar : KSPEC_U8, channels,
                                        decoder->rows, decoder->columns);
    if (!problem) problem = as_stored ? read_samples(decoder) : read_colours(decoder);
    if (problem) return problem;
    HostArray *picture = &decoder->reading->array;
    for (size_t i = 0, count = as_stored && is_inverted ? byte_count(picture) : 0; i < count; i++)
        picture->data[i] ^= 0xff;
    turn_upright(decoder->reading, decoder->orientation);
    while (TIFFReadDirectory(tiff)) {
        uint32_t role = 0;
        TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &role);
        if (!(role & FILETYPE_REDUCEDIMAGE))
            return "it has several pages; save one of them, or all as a .npy";
    }
    return NULL;
}

const char *read_tiff(Reading *reading) {
    Decoder decoder = {.reading = reading};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) return "libtiff could not start";
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, &decoder);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, &decoder);
    lseek(fileno(reading->file), 0, SEEK_SET);
    decoder.tiff = TIFFFdOpenExt(fileno(reading->file), "TIFF", "rm", options);
    TIFFOpenOptionsFree(options);
    if (!decoder.tiff) return decoder.problem ? decoder.problem : "it is a damaged TIFF";
    decoder.problem = NULL; /* of a tag that libtiff could do without */
    const char *problem = decode(&decoder);
    TIFFCleanup(decoder.tiff);
    return decoder.problem ? decoder.problem : problem;
}
