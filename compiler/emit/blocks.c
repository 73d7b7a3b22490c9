/* Prints how a pass's block of points is loaded into words, read from them, and stored. */
#include "emit/printer.h"

const char *point_axis(const Pass *pass, int grid_axis) {
    static const char *const names[] = {"volume", "plane", "row", "column"};
    return names[MAX_RANK - pass->rank + grid_axis];
}

const char *scaled(Arena *arena, int64_t scale, const char *value) {
    return scale == 1 ? value : format(arena, "%lld * %s", (long long)scale, value);
}

void print_block_type(Printer *printer, Text *text, const PassPlan *plan) {
    Arena *arena = printer->arena;
    const Pass *pass = plan->pass;
    Strings members = {0};
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        const char *shape = format(arena, "[ROWS][WORDS(%s)]",
                                   scaled(arena, type_size(stream->array->element), "RUN"));
        if (plan->wide[i] && stream->loaded)
            add_once(arena, &members, format(arena, "u32 %sin%s;", stream->label, shape));
        if (plan->wide[i] && stream->stored)
            add_once(arena, &members, format(arena, "u32 %sout%s;", stream->label, shape));
    }
    for (int i = 0; i < plan->windows.count; i++) {
        const Window *window = plan->windows.items[i];
        if (window->loaded) APPEND(arena, members, window_member(arena, pass, window));
    }
    print_struct(text, "Block", members);
}

const char *skew_code(Arena *arena, const char *skew, const char *row) {
    return skew ? format(arena, "SKEW(%s, %s)", skew, row) : "-1";
}

/* Where the stream's row starts. `below` is added to the corner's row. */
static const char *row_address(Printer *printer, const Pass *pass, const Stream *stream,
                               const char *below) {
    const char *coordinates[MAX_RANK] = {0};
    for (int axis = 0; axis < pass->rank; axis++)
        coordinates[axis] = format(printer->arena, "corner.%s%s", point_axis(pass, axis),
                                   axis == pass->rank - 2 ? below : "");
    return address_code(printer, stream->array, stream_indices(printer, stream, coordinates),
                        false);
}

static void print_stream_move(Printer *printer, Text *text, const PassPlan *plan,
                              const Stream *stream, bool stores) {
    Arena *arena = printer->arena;
    Type element = stream->array->element;
    const char *address = row_address(printer, plan->pass, stream, " + row"),
               *bytes = scaled(arena, type_size(element), "RUN");
    const char *ends =
        stores ? format(arena, "store_words(%s, block->%sout[row]", address, stream->label)
               : format(arena, "load_words(block->%sin[row], %s", stream->label, address);
    line(text, "%s%s, WORDS(%s), ALIGNED(%s, %d), %s);",
         stores && plan->stages ? "else " : when_phase(printer, plan, 1U << stream->phase), ends,
         bytes, bytes, scalar_size(element.scalar),
         skew_code(arena, plan->skews[stream->index], "row"));
}

static void print_stream_loads(Printer *printer, Text *text, const PassPlan *plan) {
    bool opened = false;
    for (int i = 0; i < plan->pass->streams.count; i++) {
        const Stream *stream = plan->pass->streams.items[i];
        if (!plan->wide[i] || !stream->loaded) continue;
        if (!opened)
            line(text, "UNROLL for (int row = 0; row < %s; row++) {", plan->rolls ? "1" : "ROWS");
        opened = true;
        print_stream_move(printer, text, plan, stream, false);
    }
    if (opened) line(text, "}");
}

/* From the block, or else from the stage. */
static void print_stream_stores(Printer *printer, Text *text, const PassPlan *plan, bool staged) {
    int earlier = 0;
    for (int i = 0; i < plan->pass->streams.count; i++) {
        const Stream *stream = plan->pass->streams.items[i];
        int size = type_size(stream->array->element);
        if (!plan->wide[i] || !stream->stored) continue;
        if (!earlier && plan->has_extra_sweeps) line(text, "if (SWEEP != 0) return;");
        if (staged)
            line(text, "store_staged(walk, %s, %d, %d, row, sharer);",
                 row_address(printer, plan->pass, stream, " + row"), earlier, size);
        else if (plan->stages)
            line(text, "if (STAGED) stage_words(walk, corner, %d, %d, row, block->%sout[row]);",
                 earlier, size, stream->label);
        if (!staged) print_stream_move(printer, text, plan, stream, true);
        earlier += size;
    }
}

static void print_prefetches(Printer *printer, Text *text, const PassPlan *plan) {
    const Pass *pass = plan->pass;
    line(text, "INLINE void prefetch_all(CONTEXT, Point corner, int count) {");
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        if (runs_along_rows(pass, stream))
            line(text, "%sPREFETCH(%s, %s);", when_phase(printer, plan, 1U << stream->phase),
                 row_address(printer, pass, stream, ""),
                 scaled(printer->arena, type_size(stream->array->element), "count"));
    }
    line(text, "}\n");
}

void print_block_hooks(Printer *printer, Text *text, const PassPlan *plan) {
    blank_line(text);
    if (plan->prefetches) print_prefetches(printer, text, plan);
    const char *unless_fixed = plan->fixes ? "\nif (!FIXED) return;" : "";
    line(text, "INLINE void load_all(CONTEXT, Block *block, Point corner) {%s", unless_fixed);
    print_stream_loads(printer, text, plan);
    for (int i = 0; i < plan->windows.count; i++)
        if (plan->windows.items[i]->loaded)
            print_window_load(printer, text, plan, plan->windows.items[i]);
    line(text, "}\n\nINLINE void store_row(CONTEXT, const Block *block, Point corner, int row) {%s",
         unless_fixed);
    print_stream_stores(printer, text, plan, false);
    line(text, "}");
    if (plan->stages) {
        need_skeleton(printer, "common/words");
        need_skeleton(printer, "common/stage");
        line(text, "\nINLINE void store_staged_row(CONTEXT, Point corner, int row, int sharer) {");
        print_stream_stores(printer, text, plan, true);
        line(text, "}");
    }
    for (int i = 0; i < plan->windows.count; i++)
        print_window_read(printer, text, plan, plan->windows.items[i]);
}
