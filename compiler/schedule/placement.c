#include "schedule/placement.h"

#include "ir/node.h"
#include "schedule/sinks.h"
#include "schedule/windows.h"

bool runs_along_rows(const Pass *pass, const Stream *stream) {
    const Array *array = stream->array;
    return array->rank && !array->is_image && pass->rank &&
           stream->pattern.grid_axis[array->rank - 1] == pass->rank - 1;
}

static bool holds_own_point(const Buffer *window, const Buffer *own) {
    if (window->kind != BUFFER_WINDOW || window->array != own->array) return false;
    for (int axis = 0; axis < window->array->rank; axis++) {
        Offsets offsets = window->footprint[axis];
        if (offsets.scale != 1 || offsets.grid_axis != own->stream->pattern.grid_axis[axis] ||
            offsets.low > 0 || offsets.high < 0)
            return false;
    }
    return moves_in_words(window) && window->stages & own->stages;
}

static bool fills_words(const Kernel *kernel, const Buffer *window) {
    const GpuBlock *block = &kernel->block;
    if (follows_columns(kernel, window))
        return (window->transposed ? block->rows : block->run) * bytes_along(window) % 4 == 0;
    /* Short lanes are loaded with their neighbours, which other rows' stages may be storing. */
    return block->rows == 1 && bytes_along(window) % 4 == 0 &&
           (!fuses_rows(kernel) || scalar_size(window->array->element.scalar) >= 4);
}

static void place_blocks(Kernel *kernel) {
    Buffer *const *buffers = kernel->buffers.items;
    for (int i = 0; i < kernel->buffers.count; i++)
        if (moves_in_words(buffers[i]) && !fills_words(kernel, buffers[i]))
            buffers[i]->space = SPACE_GLOBAL;
    for (int i = 0; i < kernel->pass->streams.count; i++) {
        Buffer *own = buffers[i];
        if (!runs_along_rows(kernel->pass, own->stream) ||
            kernel->block.run * type_size(own->array->element) % 4)
            continue;
        for (int k = 0; k < kernel->buffers.count && !own->source; k++)
            if (holds_own_point(buffers[k], own)) own->source = buffers[k];
        if (!own->source) own->space = SPACE_REGISTERS;
    }
}

/* Stages share the part of a block that has their stream's label. */
static void find_held_streams(Kernel *kernel) {
    for (int i = 0; i < kernel->pass->streams.count; i++) {
        Buffer *own = kernel->buffers.items[i];
        for (int k = 0; k < i && !(kernel->facts->written & set_of(own->array)); k++) {
            const Buffer *other = kernel->buffers.items[k];
            if (moves_in_words(other) && equal(other->label, own->label))
                own->is_held =
                    other->array == own->array && other->stages != own->stages &&
                    same_pattern(&other->stream->pattern, &own->stream->pattern, own->array->rank);
        }
    }
}

/* Patches and slabs have their own idea of where blocks lie. */
static bool may_pad(const Kernel *kernel) {
    bool has_halo = false;
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *window = kernel->buffers.items[i];
        if (!has_footprint(window)) continue;
        if (is_stretched(window) || window->transposed || window->array->is_image ||
            (moves_in_words(window) && !follows_columns(kernel, window)))
            return false;
        has_halo |= moves_in_words(window);
    }
    return has_halo && walks_tiles(kernel) && kernel->pass->rank > 1 && kernel->sweeps.count == 1 &&
           !has_sink(kernel, TABLE_SINKS) && !is_specialized(kernel);
}

void place_buffers(Kernel *kernel) {
    place_blocks(kernel);
    find_held_streams(kernel);
    kernel->block.may_pad = may_pad(kernel);
}

/* Staging needs a group for each tile, which sinks and rolled blocks do not have. */
void add_staging(Arena *arena, Kernel *kernel) {
    bool has_short_lanes = false;
    for (int i = 0; i < kernel->pass->streams.count; i++) {
        const Buffer *own = kernel->buffers.items[i];
        has_short_lanes |= moves_in_words(own) && own->stream->stored &&
                           scalar_size(own->array->element.scalar) < 4;
    }
    if (!has_short_lanes || kernel->sinks.count || kernel->block.rolls) return;
    for (int i = 0; i < kernel->pass->streams.count; i++) {
        const Buffer *own = kernel->buffers.items[i];
        if (!moves_in_words(own) || !own->stream->stored) continue;
        Buffer *staging = NEW(arena, Buffer);
        *staging = *own;
        staging->kind = BUFFER_STAGING;
        staging->space = SPACE_LOCAL;
        APPEND(arena, kernel->buffers, staging);
    }
}

/* Blocks of four rows all meet an odd pitch alike. */
bool has_skew(const Kernel *kernel, const Buffer *buffer) {
    return moves_in_words(buffer) && kernel->pass->rank == 2 && kernel->block.rows > 1 &&
           !kernel->block.rolls && buffer->array->rank == 2 &&
           scalar_size(buffer->array->element.scalar) < 4;
}
