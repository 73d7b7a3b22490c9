/* PBM, PGM, PPM and PAM, through libnetpbm. The file's greatest value becomes 255 or 65535. */
#include "workbench/files/formats.h"

#include <netpbm/pam.h>

typedef struct Decoder {
    struct pam header;
    tuple *row;
    jmp_buf escape;
    const char *problem;
} Decoder;

static void on_message(const char *message) { (void)message; }

static const char *decode(Reading *reading, Decoder *decoder) {
    struct pam *header = &decoder->header;
    pnm_readpaminit(reading->file, header, PAM_STRUCT_SIZE(tuple_type));
    if (header->depth > MAX_LANES) return "it has more than 4 channels";
    sample full = header->maxval > UINT8_MAX ? UINT16_MAX : UINT8_MAX;
    const char *problem =
        begin_picture(reading, full > UINT8_MAX ? KSPEC_U16 : KSPEC_U8, (int)header->depth,
                      (size_t)header->height, (size_t)header->width);
    if (problem) return problem;
    decoder->row = pnm_allocpamrow(header);
    size_t next = 0;
    for (int y = 0; y < header->height; y++) {
        pnm_readpamrow(header, decoder->row);
        for (int x = 0; x < header->width; x++)
            for (unsigned lane = 0; lane < header->depth; lane++)
                put_lane(&reading->array, next++,
                         pnm_scalesample(decoder->row[x][lane], header->maxval, full));
    }
    return NULL;
}

const char *read_netpbm(Reading *reading) {
    Decoder *decoder = NEW(reading->arena, Decoder);
    pm_setusererrormsgfn(on_message);
    pm_setjmpbuf(&decoder->escape);
    if (!setjmp(decoder->escape)) decoder->problem = decode(reading, decoder);
    else
        decoder->problem =
            feof(reading->file) ? "it is truncated" : "it is a damaged PBM, PGM or PPM";
    pm_setjmpbuf(NULL);
    pnm_freepamrow(decoder->row);
    return decoder->problem;
}
