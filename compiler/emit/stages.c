#include "emit/stages.h"

#include "emit/buffers.h"
#include "emit/context.h"
#include "emit/feeds.h"
#include "emit/windows.h"

static Strings own_indices(Printer *printer, const Stream *stream) {
    const char *coordinates[MAX_RANK] = {0};
    int rank = printer->kernel->pass->rank;
    for (int axis = 0; axis < rank; axis++) {
        const char *name = point_axis(printer, axis);
        coordinates[axis] = format(
            printer->arena, axis < rank - 2 ? "at.corner.%s" : "at.corner.%s + at.%s", name, name);
    }
    return stream_indices(printer, stream, coordinates);
}

static const Buffer *stream_buffer(const Printer *printer, const Stream *stream) {
    return printer->kernel->buffers.items[stream->index];
}

static const char *first_value(Printer *printer, const Stream *stream, bool pair) {
    Arena *arena = printer->arena;
    const Buffer *buffer = stream_buffer(printer, stream);
    Type element = stream->array->element;
    if (!stream->loaded) return zero_initializer(element);
    if (buffer->source)
        return window_call(printer, buffer->source, pair,
                           format(arena, "%.*s", 3 * stream->array->rank, ", 0, 0, 0, 0"));
    const char *place = format(arena, "block->%sin[at.row], %s", stream->label,
                               scaled(arena, element.lanes, "at.column"));
    if (pair) return pair_code(printer, element, place, 1);
    const char *fetched = fetch_code(printer, stream->array, own_indices(printer, stream), false);
    return moves_in_words(buffer) ? format(arena, "at.source == LOADED ? %s(%s) : %s",
                                           unpack_helper(printer, element), place, fetched)
                                  : fetched;
}

static void print_stream_load(Printer *printer, Text *text, const Stream *stream) {
    bool pair = printer->stage->level == LEVEL_PAIR && stream->array->rank;
    Type element = stream->array->element;
    const char *type = print_type(printer, pair ? with_scalar(element, SCALAR_U32) : element);
    line(text, "%s%s %shere = %s;", stream->stored ? "" : "const ", type, stream->label,
         first_value(printer, stream, pair));
}

static void print_pair_store(Text *text, const Stream *stream) {
    const char *label = stream->label;
    int lanes = stream->array->element.lanes;
    if (lanes == 1)
        line(text, "store_pair(block->%sout[at.row], at.column, RUN / 8, %shere);", label, label);
    for (int lane = 0; lanes > 1 && lane < lanes; lane++)
        line(
            text,
            "store_pair(block->%sout[at.row], %d * at.column + %d, %d * RUN / 8, %shere.lane[%d]);",
            label, lanes, lane, lanes, label, lane);
}

static void print_stream_store(Printer *printer, Text *text, const Stream *stream) {
    const Buffer *buffer = stream_buffer(printer, stream);
    const char *value = format(printer->arena, "%shere", stream->label);
    if (printer->stage->level == LEVEL_PAIR) {
        print_pair_store(text, stream);
    } else {
        if (moves_in_words(buffer))
            line(text, "if (at.source == LOADED) %s(block->%sout[at.row], at.column, %s);",
                 pack_helper(printer, stream->array->element), stream->label, value);
        line(text, "%s%s%s;", moves_in_words(buffer) ? "else " : "",
             printer->kernel->sweeps.count > 1 ? "if (SWEEP == 0) " : "",
             put_code(printer, stream->array, own_indices(printer, stream), value));
    }
}

static void print_stage(Printer *printer, Text *text, const Stage *stage) {
    const Pass *pass = stage->pass;
    unsigned axes = grid_axes_in(pass->body);
    printer->stage = stage;
    if (fuses_rows(printer->kernel)) line(text, "%s{", when_stage(printer, 1U << stage->number));
    for (int axis = 0; axis < pass->rank; axis++) {
        const Variable *variable = pass->grid[axis];
        if (!(axes >> axis & 1)) continue;
        if (is_narrow(printer, variable->type, variable->range))
            line(text, "const index_t %s = AT_%s(at);", variable->label,
                 upper_case(printer->arena, point_axis(printer, axis)));
        else /* in a ragged row */
            line(text, "const i64 %s = at.corner.column + at.column;", variable->label);
    }
    for (int i = 0; i < pass->streams.count; i++)
        print_stream_load(printer, text, pass->streams.items[i]);
    print_feeding_block(printer, text, stage);
    if (printer->kernel->loop.early_indices && stage->level == LEVEL_POINT)
        line(text, "if (at.is_early) return;");
    for (int i = 0; i < pass->streams.count; i++)
        if (pass->streams.items[i]->stored)
            print_stream_store(printer, text, pass->streams.items[i]);
    if (fuses_rows(printer->kernel)) line(text, "}");
}

void print_stages(Printer *printer, Text *text) {
    static const struct {
        const char *comment, *function, *parameters;
    } levels[] = {
        [LEVEL_POINT] = {"The body, at one point.", "void visit", "Block *block, Place at"},
        [LEVEL_PAIR] = {"The body again, at two points.", "void visit_pair",
                        "Block *block, Place at"},
        [LEVEL_ROW] = {"What the points of a run share.", "void hoist_row", "Place at, int count"},
        [LEVEL_COLUMN] = {"What the points of a column share.", "void hoist_column", "Place at"}};
    const Kernel *kernel = printer->kernel;
    for (int level = 0; level < COUNT_OF(levels); level++) {
        if (!stage_at(kernel, (Level)level)) continue;
        line(text, "/* %s */\nINLINE %s(%s, %s) {", levels[level].comment, levels[level].function,
             context_parameters(printer), levels[level].parameters);
        for (int i = 0; i < kernel->stages.count; i++)
            if (kernel->stages.items[i].level == (Level)level)
                print_stage(printer, text, &kernel->stages.items[i]);
        line(text, "}\n");
    }
}
