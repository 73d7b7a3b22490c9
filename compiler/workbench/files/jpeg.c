/* JPEG, through libjpeg. */
#include "workbench/files/formats.h"

#include <jpeglib.h>
#include <setjmp.h>

/* It needs jpeglib.h first. */
#include <jerror.h>

typedef struct Decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    const char *problem;
} Decoder;

static void on_error(j_common_ptr jpeg) { longjmp(((Decoder *)jpeg)->escape, 1); }

/* Where data is missing or corrupt, libjpeg only warns, and makes pixels up. Two of its warnings
 * are of fields that it does not use. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL) on_error(jpeg);
}

static const char *decode(Reading *reading, j_decompress_ptr jpeg) {
    jpeg_create_decompress(jpeg);
    jpeg_stdio_src(jpeg, reading->file);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    int orientation = 0;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && !orientation;
         marker = marker->next)
        orientation = exif_orientation(marker->data, marker->data_length);
    if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
        return "it is neither gray nor RGB; convert a CMYK picture to RGB first";
    const char *problem = begin_picture(reading, KSPEC_U8, jpeg->num_components, jpeg->image_height,
                                        jpeg->image_width);
    if (problem) return problem;
    jpeg_start_decompress(jpeg);
    size_t pitch = byte_count(&reading->array) / jpeg->output_height;
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){reading->array.data + jpeg->output_scanline * pitch},
                            1);
    jpeg_finish_decompress(jpeg); /* damage may show only as bytes that are left over */
    turn_upright(reading, orientation);
    return NULL;
}

static const char *describe_error(Arena *arena, Decoder *decoder) {
    char message[JMSG_LENGTH_MAX];
    if (decoder->errors.msg_code == JWRN_JPEG_EOF) return "it is truncated";
    decoder->errors.format_message((j_common_ptr)&decoder->jpeg, message);
    return format(arena, "it cannot be decoded as a JPEG (%s)", message);
}

const char *read_jpeg(Reading *reading) {
    Decoder *decoder = NEW(reading->arena, Decoder);
    decoder->jpeg.err = jpeg_std_error(&decoder->errors);
    decoder->errors.error_exit = on_error;
    decoder->errors.emit_message = on_message;
    if (!setjmp(decoder->escape)) decoder->problem = decode(reading, &decoder->jpeg);
    else decoder->problem = describe_error(reading->arena, decoder);
    jpeg_destroy_decompress(&decoder->jpeg);
    return decoder->problem;
}
