#include "schedule/copies.h"

#include "schedule/windows.h"

enum {
    MAX_COPIED_BYTES = 512,
    MAX_HALO = 64,
    /* A copy costs about as much as so many reads, which are dearer where they part lanes. */
    COPY_COST = 7,
    INTERLEAVED_COST = 3
};

bool is_copied(const Kernel *kernel, const Buffer *buffer) {
    return buffer->kind == BUFFER_SEGMENT
               ? buffer->needs_border
               : buffer->kind == BUFFER_WINDOW && follows_columns(kernel, buffer);
}

static bool can_copy(const Kernel *kernel, const Buffer *window) {
    Offsets last = along_rows(window);
    return last.grid_axis == kernel->pass->rank - 1 && last.scale == 1 &&
           last.high - last.low <= MAX_HALO && !is_stretched(window) && !window->array->is_image;
}

int copied_bytes(const Kernel *kernel) {
    int64_t bytes = 0, gain = 0;
    if (kernel->count > 1 || kernel->unrolling != UNROLL_ALWAYS || kernel->measure.has_open_loops ||
        kernel->facts->halves_column)
        return 0;
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *buffer = kernel->buffers.items[i];
        if (!is_copied(kernel, buffer)) continue;
        bool is_segment = buffer->kind == BUFFER_SEGMENT;
        if (!is_segment && !can_copy(kernel, buffer)) return 0;
        Type element = buffer->array->element;
        int64_t rows = window_rows(buffer);
        bytes += rows * type_size(element);
        /* A segment would be gathered. */
        gain += is_segment ? 4 * COPY_COST
                           : reads_of(kernel, i) * (element.lanes > 1 ? INTERLEAVED_COST : 1) -
                                 rows * COPY_COST;
    }
    return gain >= COPY_COST * 2 && bytes <= MAX_COPIED_BYTES ? (int)bytes : 0;
}
