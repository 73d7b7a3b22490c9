#include "emit/blocks.h"

#include "emit/context.h"
#include "emit/copies.h"
#include "emit/segments.h"
#include "emit/tabulated.h"
#include "emit/windows.h"
#include "schedule/copies.h"
#include "schedule/placement.h"
#include "schedule/segments.h"

void print_block_type(Printer *printer, Text *text) {
    Arena *arena = printer->arena;
    Strings members = {0};
    bool copies = copied_bytes(printer->kernel);
    Map declared = {0}; /* the stages of fused rows take turns with one member */
    for (int i = 0; i < printer->kernel->buffers.count; i++) {
        const Buffer *buffer = printer->kernel->buffers.items[i];
        if (copies && is_copied(printer->kernel, buffer))
            APPEND(arena, members, copy_member(printer, buffer));
        if (buffer->kind == BUFFER_SEGMENT) APPEND(arena, members, segment_member(printer, buffer));
        if (!moves_in_words(buffer)) continue;
        if (!buffer->stream) APPEND(arena, members, window_member(printer, buffer));
        for (int stored = 0; stored < 2 && buffer->stream; stored++) {
            const char *member =
                format(arena, "u32 %s%s[ROWS][WORDS(%s)];", buffer->label, stored ? "out" : "in",
                       scaled(arena, type_size(buffer->array->element), "RUN"));
            if ((stored ? buffer->stream->stored : buffer->stream->loaded) &&
                map_claim(arena, &declared, member))
                APPEND(arena, members, member);
        }
    }
    if (printer->kernel->loop.early_indices)
        APPEND(arena, members,
               format(arena, "i32 early[%d][VECTORIZES ? RUN : 1];",
                      printer->kernel->loop.early_indices));
    print_struct(text, "Block", members);
}

/* Where the stream's row starts. `below` is added to the corner's row. */
static const char *row_address(Printer *printer, const Stream *stream, const char *below) {
    const char *coordinates[MAX_RANK] = {0};
    int rank = printer->kernel->pass->rank;
    for (int axis = 0; axis < rank; axis++)
        coordinates[axis] = format(printer->arena, "corner.%s%s", point_axis(printer, axis),
                                   axis == rank - 2 ? below : "");
    return address_code(printer, stream->array, stream_indices(printer, stream, coordinates),
                        false);
}

static void print_stream_move(Printer *printer, Text *text, const Buffer *buffer, bool stores,
                              const char *when) {
    Arena *arena = printer->arena;
    Type element = buffer->array->element;
    const char *address = row_address(printer, buffer->stream, " + row"),
               *bytes = scaled(arena, type_size(element), "RUN");
    const char *ends =
        stores ? format(arena, "store_words(%s, block->%sout[row]", address, buffer->label)
               : format(arena, "load_words(block->%sin[row], %s", buffer->label, address);
    need_skeleton(printer, "common/words");
    line(text, "%s%s, WORDS(%s), ALIGNED(%s, %d), %s);", when, ends, bytes, bytes,
         scalar_size(element.scalar), skew_code(printer, buffer, "row"));
}

static bool is_loaded_by_rows(const Buffer *buffer) {
    return buffer->kind == BUFFER_SEGMENT ||
           (moves_in_words(buffer) && buffer->stream && buffer->stream->loaded);
}

static void print_loads(Printer *printer, Text *text) {
    const Kernel *kernel = printer->kernel;
    bool opened = false;
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *buffer = kernel->buffers.items[i];
        bool is_segment = buffer->kind == BUFFER_SEGMENT;
        if (!is_loaded_by_rows(buffer)) continue;
        if (!opened)
            line(text, "UNROLL for (int row = 0; row < %s; row++) {",
                 kernel->block.rolls ? "1" : "ROWS");
        opened = true;
        if (is_segment)
            line(text, "if (%s %% 4 == 0) %s_load(%s, block->%s[row], (Place){corner, row, %s});",
                 scaled(printer->arena, type_size(buffer->array->element), "RUN"), buffer->label,
                 context_arguments(printer), buffer->label,
                 runs_backward(buffer) ? "RUN - 1" : "0");
        else
            print_stream_move(printer, text, buffer, false,
                              format(printer->arena, buffer->is_held ? "if (!HELD) %s" : "%s",
                                     when_stage(printer, buffer->stages)));
    }
    if (opened) line(text, "}");
    for (int i = kernel->pass->streams.count; i < kernel->buffers.count; i++)
        if (moves_in_words(kernel->buffers.items[i]))
            print_window_load(printer, text, kernel->buffers.items[i]);
}

/* A rolled block has only its first row in use, and no windows. */
static void print_passing_on(const Printer *printer, Text *text) {
    line(text, "}\nINLINE void pass_on(Block *block, const Block *next) {");
    for (int i = 0; i < printer->kernel->buffers.count; i++) {
        const Buffer *buffer = printer->kernel->buffers.items[i];
        if (!is_loaded_by_rows(buffer)) continue;
        const char *member =
            format(printer->arena, buffer->stream ? "%sin[0]" : "%s[0]", buffer->label);
        line(text,
             "UNROLL for (int k = 0; k < sizeof next->%s / 4; k++) block->%s[k] = next->%s[k];",
             member, member, member);
    }
}

/* From the block, or else from local memory. */
static void print_stores(Printer *printer, Text *text, bool staged) {
    const Kernel *kernel = printer->kernel;
    bool may_stage = buffer_of(kernel, BUFFER_STAGING);
    int earlier = 0;
    for (int i = 0; i < kernel->pass->streams.count; i++) {
        const Buffer *buffer = kernel->buffers.items[i];
        int size = type_size(buffer->array->element);
        if (!moves_in_words(buffer) || !buffer->stream->stored) continue;
        if (!earlier && kernel->sweeps.count > 1) line(text, "if (SWEEP != 0) return;");
        if (staged)
            line(text, "store_staged(walk, %s, %d, %d, row, sharer);",
                 row_address(printer, buffer->stream, " + row"), earlier, size);
        else if (may_stage)
            line(text, "if (STAGED) stage_words(walk, corner, %d, %d, row, block->%sout[row]);",
                 earlier, size, buffer->label);
        if (!staged)
            print_stream_move(printer, text, buffer, true,
                              may_stage ? "else " : when_stage(printer, buffer->stages));
        earlier += size;
    }
}

static void print_prefetches(Printer *printer, Text *text) {
    const Kernel *kernel = printer->kernel;
    line(text, "INLINE void prefetch_all(%s, Point corner, int count) {",
         context_parameters(printer));
    for (int i = 0; i < kernel->pass->streams.count; i++) {
        const Buffer *buffer = kernel->buffers.items[i];
        if (runs_along_rows(kernel->pass, buffer->stream))
            line(text, "%sPREFETCH(%s, %s);", when_stage(printer, buffer->stages),
                 row_address(printer, buffer->stream, ""),
                 scaled(printer->arena, type_size(buffer->array->element), "count"));
    }
    line(text, "}");
}

void print_block_hooks(Printer *printer, Text *text) {
    const Kernel *kernel = printer->kernel;
    const char *context = context_parameters(printer),
               *unless_specialized = is_specialized(kernel) ? "\nif (!SPECIALIZED) return;" : "";
    for (int i = 0; i < kernel->buffers.count; i++)
        if (kernel->buffers.items[i]->kind == BUFFER_SEGMENT)
            print_segment(printer, text, kernel->buffers.items[i]);
    blank_line(text);
    if (buffer_of(kernel, BUFFER_LOOKUP)) print_lookup_hook(printer, text);
    if (copied_bytes(kernel)) print_copies(printer, text);
    if (kernel->loop.prefetches) print_prefetches(printer, text);
    line(text, "INLINE void load_all(%s, Block *block, Point corner) {%s", context,
         unless_specialized);
    print_loads(printer, text);
    if (kernel->block.rolls) print_passing_on(printer, text);
    line(text, "}\nINLINE void store_row(%s, const Block *block, Point corner, int row) {%s",
         context, unless_specialized);
    print_stores(printer, text, false);
    line(text, "}");
    if (buffer_of(kernel, BUFFER_STAGING)) {
        need_skeleton(printer, "common/staging");
        line(text, "INLINE void store_staged_row(%s, Point corner, int row, int sharer) {",
             context);
        print_stores(printer, text, true);
        line(text, "}");
    }
    for (int i = 0; i < kernel->buffers.count; i++)
        if (has_footprint(kernel->buffers.items[i]))
            print_window_reads(printer, text, kernel->buffers.items[i]);
}
