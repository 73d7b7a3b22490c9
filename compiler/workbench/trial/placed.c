#include "workbench/trial/placed.h"

#include <string.h>

static void copy_rows(const Placed *placed, unsigned char *buffer, const HostArray *dense,
                      bool into_buffer) {
    int outer = dense->type.rank - 1;
    size_t row = lane_size(dense->type) * dense->type.lanes * (outer < 0 ? 1 : dense->shape[outer]);
    for (size_t start = 0, bytes = byte_count(dense); start < bytes; start += row) {
        size_t offset = placed->offset, rest = start / row;
        for (int axis = outer - 1; axis >= 0; rest /= dense->shape[axis--])
            offset += rest % dense->shape[axis] * placed->strides[axis];
        if (into_buffer) memcpy(buffer + offset, dense->data + start, row);
        else memcpy(dense->data + start, buffer + offset, row);
    }
}

kspec_status place_array(Arena *arena, kspec_context *context, Placed *placed, Placement placement,
                         uint64_t *random) {
    const HostArray *array = &placed->initial;
    size_t lane = lane_size(array->type), bytes = lane * array->type.lanes;
    if (array->type.is_image) placement = PLACED_DENSE;
    for (int axis = array->type.rank - 1; axis >= 0; axis--) {
        placed->strides[axis] = bytes;
        bytes *= array->shape[axis];
        if (placement == PLACED_PITCHED) bytes = (bytes / 16 + 1) * 16;
        if (placement >= PLACED_ODD) bytes += lane * (random_bits(random) % 4);
    }
    placed->offset = placement == PLACED_DENSE     ? 0
                     : placement == PLACED_PITCHED ? 32
                                                   : lane * (1 + random_bits(random) % 15);
    placed->bytes = placed->offset + bytes;
    placed->surroundings = memset(arena_allocate(arena, placed->bytes), 0xa5, placed->bytes);
    copy_rows(placed, placed->surroundings, array, true);
    if (array->type.is_image)
        return kspec_array_new(context, &placed->buffer, array->type, array->shape, array->data);
    return kspec_array_new(context, &placed->buffer, (kspec_type){KSPEC_U8, 1, 1, 0},
                           &placed->bytes, placed->surroundings);
}

kspec_status view_placed(const Placed *placed, kspec_type type, kspec_array *view) {
    kspec_context *context = placed->buffer.context;
    if (type.is_image && !placed->bytes)
        return kspec_array_new(context, view, type, placed->initial.shape, NULL);
    return kspec_array_wrap(context, view, type, placed->buffer.memory, placed->offset,
                            placed->initial.shape, placed->strides);
}

kspec_status read_placed(Arena *arena, Placed *placed, HostArray *contents, bool *is_intact) {
    unsigned char *buffer = arena_allocate(arena, placed->bytes);
    kspec_status status = kspec_array_read(&placed->buffer, buffer);
    allocate_lanes(arena, contents);
    copy_rows(placed, buffer, contents, false);
    copy_rows(placed, placed->surroundings, contents, true);
    *is_intact = memcmp(buffer, placed->surroundings, placed->bytes) == 0;
    return status;
}
