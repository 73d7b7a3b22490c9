/* Questions about a kernel. */
#include "schedule/kernel.h"

#include "schedule/pipeline.h"

const Stage *stage_at(const Kernel *kernel, Level level) {
    for (int i = 0; i < kernel->stages.count; i++)
        if (kernel->stages.items[i].level == level) return &kernel->stages.items[i];
    return NULL;
}

Buffer *buffer_of(const Kernel *kernel, BufferKind kind) {
    for (int i = 0; i < kernel->buffers.count; i++)
        if (kernel->buffers.items[i]->kind == kind) return kernel->buffers.items[i];
    return NULL;
}

bool has_sink(const Kernel *kernel, unsigned kinds) {
    for (int i = 0; i < kernel->sinks.count; i++)
        if (kinds >> kernel->sinks.items[i]->kind & 1) return true;
    return false;
}

bool has_traversal(const Kernel *kernel, Traversal traversal) {
    for (int i = 0; i < kernel->sweeps.count; i++)
        for (int family = 0; family < FAMILY_COUNT; family++)
            if (kernel->sweeps.items[i].traversals[family] == traversal) return true;
    return false;
}

bool has_transposes(const Kernel *kernel) {
    for (int i = 0; i < kernel->buffers.count; i++)
        if (kernel->buffers.items[i]->transposed) return true;
    return false;
}

const Sink *sink_with_slabs(const Kernel *kernel) {
    for (int i = 0; i < kernel->sinks.count; i++)
        if (kernel->sinks.items[i]->slab) return kernel->sinks.items[i];
    return NULL;
}

const Sink *sink_for(const Kernel *kernel, const Statement *feed) {
    Sink *const *sink = kernel->sinks.items;
    while (!takes_feed((*sink)->reduction, feed)) sink++;
    return *sink;
}

int column_bytes(const Kernel *kernel) {
    int bytes = 0;
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *buffer = kernel->buffers.items[i];
        if (buffer->kind == BUFFER_COLUMNS) bytes += type_size(buffer->value->type);
        if (buffer->kind == BUFFER_RESAMPLED) bytes += 2 * type_size(buffer->value->type) + 12;
    }
    return bytes;
}

ArraySet stored_arrays(const Kernel *kernel) {
    return kernel->pipeline ? kernel->pipeline->in_memory
                            : kernel->facts->read | kernel->facts->written;
}

const char *kernel_name(Arena *arena, const char *kind, const Op *op, const Pass *first) {
    const char *name = format(arena, "%s_%s_%d", kind, op->name, first->origins.items[0] + 1);
    return first->helper ? format(arena, "HELPER%d_%s", first->helper, name) : name;
}

static const char *origins_text(Arena *arena, Numbers origins) {
    int first = origins.items[0] + 1, last = origins.items[origins.count - 1] + 1;
    if (origins.count == 1) return format(arena, "pass %d", first);
    if (origins.count > 2 && last - first == origins.count - 1)
        return format(arena, "passes %d to %d", first, last);
    Strings numbers = {0};
    for (int i = 0; i + 1 < origins.count; i++)
        APPEND(arena, numbers, format(arena, "%d", origins.items[i] + 1));
    return format(arena, "passes %s and %d", join(arena, numbers, ", "), last);
}

const char *passes_text(Arena *arena, const Kernel *kernel) {
    const char *passes = origins_text(arena, kernel->pass->origins);
    int last = kernel->pass->turn,
        first = kernel->pipeline ? kernel->pipeline->passes[0]->pass->turn : last;
    if (!last) return passes;
    return first < last ? format(arena, "%s in turns %d to %d", passes, first, last)
                        : format(arena, "%s in turn %d", passes, last);
}

const char *purpose_text(Arena *arena, const Kernel *kernel) {
    return kernel->pass->purpose ? format(arena, ", %s", kernel->pass->purpose) : "";
}

int work_before(const Kernel *kernel, int stage) {
    int64_t before = 0, all = 1;
    for (int i = 0; i < kernel->count; i++) {
        int64_t cost = kernel->stages.items[i].pass->measure.cost + 1;
        all += cost;
        if (i < stage) before += cost;
    }
    return stage == kernel->count ? 32 : (int)(32 * before / all);
}

bool feeds_in_turn(const Kernel *kernel) {
    for (int i = 0; i < kernel->sinks.count; i++)
        if (kernel->sinks.items[i]->feeding == FEED_IN_TURN) return true;
    return false;
}
