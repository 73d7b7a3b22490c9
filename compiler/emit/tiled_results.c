#include "emit/tiled_results.h"

/* ---- Streams */

static Strings stream_place(const TileWriter *writer, const Stream *stream) {
    const Pass *pass = writer->tiling->pass;
    const char *coordinates[MAX_RANK] = {0};
    for (int axis = 0; axis < pass->rank; axis++) coordinates[axis] = pass->grid[axis]->label;
    return stream_indices(writer->printer, stream, coordinates);
}

static void load_stream(TileWriter *writer, const Stream *stream) {
    Printer *printer = writer->printer;
    Type element = stream->array->element;
    const char *label = format(printer->arena, "%shere", stream->label),
               *type = print_type(printer, element),
               *value = stream->loaded ? fetch_code(printer, stream->array,
                                                    stream_place(writer, stream), false)
                                       : lanes_literal(printer, element, "0");
    if (is_at_point(stream)) {
        line(writer->text, "%s %s[%s][RUN] ON_LINES;\n%s {", type, label, rows_of_item(writer),
             each_point(writer));
        label = own_element(printer->arena, label, writer->has_rows);
        if (stream->loaded) name_point(writer, NULL);
        line(writer->text, "%s = %s;\n}", label, value);
    } else {
        line(writer->text, "const %s %s = %s;", type, label, value);
    }
    writer->streams[stream->index] = stand_in(printer->arena, label, element);
}

void load_streams(TileWriter *writer, Block users) {
    Streams streams = writer->tiling->pass->streams;
    for (int i = 0; i < streams.count; i++)
        if (!writer->streams[streams.items[i]->index] &&
            is_mentioned(users, (Mention){.stream = streams.items[i]}))
            load_stream(writer, streams.items[i]);
}

void store_streams(TileWriter *writer) {
    Streams streams = writer->tiling->pass->streams;
    bool loads = false;
    for (int i = 0; i < streams.count; i++)
        loads |= streams.items[i]->loaded && is_at_point(streams.items[i]);
    /* Points past the edge load the elements of another, which may store in their place. */
    if (loads) line(writer->text, "if (GROUP > 1) barrier(CLK_GLOBAL_MEM_FENCE);");
    line(writer->text, "%s if (IS_INSIDE) {", each_point(writer));
    name_point(writer, NULL);
    for (int i = 0; i < streams.count; i++) {
        const Stream *stream = streams.items[i];
        if (stream->stored && writer->streams[stream->index])
            line(writer->text, "%s;",
                 put_code(writer->printer, stream->array, stream_place(writer, stream),
                          writer->streams[stream->index]->label));
    }
    line(writer->text, "}");
}

/* ---- Folds */

const char *settle_helper(Printer *printer, Type type) {
    Arena *arena = printer->arena;
    bool is_new = false;
    const char *value = print_type(printer, type),
               *name = helper_name(printer, &is_new, "settle_%s", value);
    if (!is_new) return name;
    const char *lane = type.lanes > 1 ? ".lane[#]" : "", *add = join_helper(printer, OP_ADD, type);
    define_helper(
        printer, type.scalar == SCALAR_F64, "void", name,
        format(arena, "%s *sum, %s *rest", value, value),
        format(arena, "const %s a = *sum, b = *rest, c = %s(a, b);\n*sum = c;\n*rest = %s;", value,
               add,
               lanes_literal(printer, type,
                             replace(arena, "c@ - c@ == 0 ? b@ - (c@ - a@) : 0", "@", lane))));
    return name;
}

void print_delivery(Printer *printer, Text *text, const Reduction *reduction, const char *value) {
    const Array *result = reduction->array;
    Strings place = {0};
    for (int axis = 0; axis < result->rank; axis++)
        APPEND(printer->arena, place,
               printer->kernel->pass->grid[reduction->pattern.grid_axis[axis]]->label);
    if (result->role == ROLE_INOUT) {
        const char *join = join_helper(printer, result->combine, result->fed);
        value = format(printer->arena, "%s(%s, %s)", join,
                       fetch_code(printer, result, place, false), value);
    }
    line(text, "%s;", put_code(printer, result, place, value));
}

void start_totals(TileWriter *writer) {
    Printer *printer = writer->printer;
    const Facts *facts = printer->kernel->facts;
    for (int i = 0; i < 2 * facts->reductions.count; i++) {
        const Array *result = facts->reductions.items[i / 2].array;
        const char *label = format(printer->arena, i % 2 ? "%ssettled" : "%stotal", result->label);
        if (i % 2 && !sums_floats(result)) continue;
        line(writer->text, "%s %s[%s][RUN] ON_LINES;", print_type(printer, result->fed), label,
             rows_of_item(writer));
        line(writer->text, "%s %s[row][column] = %s;", each_point(writer), label,
             print_text(printer, result->identity));
    }
}

void settle_totals(TileWriter *writer, const char *when) {
    const Facts *facts = writer->printer->kernel->facts;
    for (int i = 0; i < facts->reductions.count && writer->tiling->is_compensated; i++) {
        const Array *result = facts->reductions.items[i].array;
        if (!i)
            line(writer->text, "%sEACH_POINT (%s) {", when,
                 writer->tiling->has_grid_rows ? "ROWS" : "1");
        if (sums_floats(result))
            line(writer->text, "%s(&%ssettled[row][column], &%stotal[row][column]);",
                 settle_helper(writer->printer, result->fed), result->label, result->label);
        if (i + 1 == facts->reductions.count) line(writer->text, "}");
    }
}

void deliver_totals(TileWriter *writer) {
    Printer *printer = writer->printer;
    const Facts *facts = printer->kernel->facts;
    settle_totals(writer, "");
    line(writer->text, "%s if (IS_INSIDE) {", each_point(writer));
    name_point(writer, NULL);
    for (int i = 0; i < facts->reductions.count; i++) {
        const Array *result = facts->reductions.items[i].array;
        const char *value = format(printer->arena, "%s%s[row][column]", result->label,
                                   sums_floats(result) ? "settled" : "total");
        line(writer->text, "if (SPLIT) {\n%spartials[part * CELLS + CELL] = %s;\n} else {",
             result->label, value);
        print_delivery(printer, writer->text, &facts->reductions.items[i], value);
        line(writer->text, "}");
    }
    line(writer->text, "}");
}
