#include "emit/copies.h"

#include "emit/context.h"
#include "emit/segments.h"
#include "emit/windows.h"
#include "schedule/copies.h"
#include "schedule/segments.h"
#include "schedule/windows.h"

enum { CACHE_LINE = 64 };

static int length_of(Offsets offsets) { return (int)(offsets.high - offsets.low + 1); }

/* A segment has one row. */
static int row_axes(const Buffer *buffer) { return buffer->read ? 0 : buffer->array->rank - 1; }

const char *copy_member(const Printer *printer, const Buffer *buffer) {
    Arena *arena = printer->arena;
    Type element = buffer->array->element;
    const char *shape = "";
    for (int axis = 0; axis < row_axes(buffer); axis++)
        shape = format(arena, "%s[%d]", shape, length_of(buffer->footprint[axis]));
    int line = CACHE_LINE / scalar_size(element.scalar),
        halo = (length_of(along_rows(buffer)) - 1 + line - 1) / line * line;
    return format(arena, "%s %s_copy%s[%d][CPU ? RUN + %d : 1];", scalar_name(element.scalar),
                  buffer->label, shape, element.lanes, halo);
}

const char *copied_element(Printer *printer, const Buffer *window) {
    Arena *arena = printer->arena;
    const char *row = "";
    int last = window->array->rank - 1;
    for (int axis = 0; axis < last; axis++)
        row = format(arena, "%s[%s]", row,
                     shifted(arena, format(arena, "d%d", axis), -window->footprint[axis].low));
    return lanes_literal(printer, window->array->element,
                         format(arena, "block->%s_copy%s[#][%s]", window->label, row,
                                shifted(arena, format(arena, "(i64)at.column + d%d", last),
                                        -along_rows(window).low)));
}

/* Opens a loop for each outer axis. */
static Strings window_indices(Printer *printer, Text *text, const Buffer *window) {
    Arena *arena = printer->arena;
    Strings indices = {0};
    for (int axis = 0; axis < window->array->rank; axis++) {
        Offsets offsets = window->footprint[axis];
        const char *index =
            offsets.scale
                ? scaled(arena, offsets.scale,
                         format(arena, "at.corner.%s", point_axis(printer, offsets.grid_axis)))
                : "0";
        if (axis < row_axes(window)) {
            line(text, "ROLLED for (int k%d = 0; k%d < %d; k%d++) {", axis, axis,
                 length_of(offsets), axis);
            index = format(arena, "%s + k%d", index, axis);
        }
        APPEND(arena, indices, shifted(arena, index, offsets.low));
    }
    return indices;
}

static void print_lanes(Printer *printer, Text *text, const Buffer *buffer, const char *element,
                        const char *place) {
    Type type = buffer->array->element;
    const char *row = "";
    for (int axis = 0; axis < row_axes(buffer); axis++)
        row = format(printer->arena, "%s[k%d]", row, axis);
    line(text, "const %s element = %s;", print_type(printer, type), element);
    for (int lane = 0; lane < type.lanes; lane++)
        line(text, "block->%s_copy%s[%d][%s] = element%s;", buffer->label, row, lane, place,
             type.lanes > 1 ? format(printer->arena, ".lane[%d]", lane) : "");
}

/* A stretch that lies in the array's row is copied in vectors, and the border element by element.
 */
static void print_copy(Printer *printer, Text *text, const Buffer *buffer) {
    Arena *arena = printer->arena;
    const Array *array = buffer->array;
    char sign = runs_backward(buffer) ? '-' : '+';
    const char *width = shape_code(printer, array, array->rank - 1),
               *length = shifted(arena, "count", length_of(along_rows(buffer)) - 1);
    if (!row_axes(buffer)) line(text, "{");
    Strings indices = (buffer->read ? segment_indices : window_indices)(printer, text, buffer);
    const char *has_row = declare_row(printer, text, array, indices);
    line(text, "const i64 first = %s;", indices.items[array->rank - 1]);
    line(text, "ONE_BY_ONE for (i64 done = 0, inside; done < %s; done += max(inside, 1L)) {",
         length);
    line(text, "const i64 column = %s;",
         unwrapped(printer, buffer, format(arena, "(i64)((u64)first %c done)", sign)));
    line(text, "inside = %s && is_within(column, 1, %s) ? min(%s - done, %s) : 0;", has_row, width,
         length, sign == '-' ? "column + 1" : format(arena, "%s - column", width));
    line(text, "VECTORIZE for (i64 k = 0; k < inside; k++) {");
    print_lanes(printer, text, buffer,
                row_element(printer, array, format(arena, "column %c k", sign), false), "done + k");
    line(text, "}");
    if (buffer->needs_border) {
        line(text, "if (!inside) {");
        print_lanes(printer, text, buffer, row_element(printer, array, "column", true), "done");
        line(text, "}");
    }
    line(text, "}");
    for (int axis = 0; axis < row_axes(buffer) || !axis; axis++) line(text, "}");
}

void print_copies(Printer *printer, Text *text) {
    const Kernel *kernel = printer->kernel;
    line(text, "#if CPU\n#define COPIES 1");
    line(text, "INLINE void copy_all(%s, Block *block, Place at, int count) {",
         context_parameters(printer));
    for (int i = 0; i < kernel->buffers.count; i++)
        if (is_copied(kernel, kernel->buffers.items[i]))
            print_copy(printer, text, kernel->buffers.items[i]);
    line(text, "}\n#endif");
}
