/* Turns a picture as its Exif or TIFF orientation asks. */
#include "workbench/files/formats.h"

#include <libexif/exif-data.h>
#include <string.h>

int exif_orientation(const unsigned char *bytes, size_t length) {
    ExifData *exif = exif_data_new_from_data(bytes, (unsigned)length);
    const ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    int orientation = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    if (entry && entry->format == EXIF_FORMAT_LONG && entry->size >= 4)
        orientation = (int)exif_get_long(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return orientation;
}

void turn_upright(Reading *reading, int orientation) {
    if (orientation < 2 || orientation > 8) return;
    const HostArray stored = reading->array;
    HostArray *upright = &reading->array;
    bool transposed = orientation > 4, from_right = orientation % 4 >= 2,
         from_bottom = (orientation - 1) % 4 >= 2;
    size_t rows = stored.shape[transposed], columns = stored.shape[!transposed],
           size = stored.type.lanes * lane_size(stored.type);
    upright->shape[0] = rows;
    upright->shape[1] = columns;
    allocate_lanes(reading->arena, upright);
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < columns; x++) {
            size_t down = from_bottom ? rows - 1 - y : y, across = from_right ? columns - 1 - x : x,
                   from = transposed ? across * rows + down : down * columns + across;
            memcpy(upright->data + (y * columns + x) * size, stored.data + from * size, size);
        }
}
