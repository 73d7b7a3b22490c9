#include "emit/segments.h"

#include "emit/context.h"
#include "schedule/copies.h"
#include "schedule/segments.h"

const char *shape_code(Printer *printer, const Array *array, int axis) {
    return format(printer->arena, "%s.shape[%d]", given_name(printer, array->label), axis);
}

static const char *bordered_index(Printer *printer, const Array *array, int axis,
                                  const char *index) {
    return format(printer->arena, "%s(%s, max(%s, 1L))",
                  border_helper(printer, array->border, "i64"), index,
                  shape_code(printer, array, axis));
}

const char *declare_row(Printer *printer, Text *text, const Array *array, Strings indices) {
    Arena *arena = printer->arena;
    bool maps = array->border && array->border != BORDER_CONSTANT;
    Strings tests = {0};
    for (int axis = 0; axis + 1 < array->rank; axis++) {
        line(text, "const i64 i%d = %s;", axis,
             maps ? bordered_index(printer, array, axis, indices.items[axis])
                  : indices.items[axis]);
        APPEND(arena, tests,
               format(arena, "is_within(i%d, 1, %s)", axis, shape_code(printer, array, axis)));
    }
    need_skeleton(printer, "common/words");
    need_skeleton(printer, "common/segment");
    return tests.count ? join(arena, tests, " && ") : "true";
}

const char *unwrapped(Printer *printer, const Buffer *buffer, const char *column) {
    const Array *array = buffer->array;
    /* Where an i64 wraps, the elements do not follow on. */
    bool may_jump =
        buffer->read &&
        wide_bits(wide_subtract(operand(buffer->read, array->rank - 1)->range->high,
                                operand(buffer->read, array->rank - 1)->range->low)) > 63;
    return array->border == BORDER_WRAP && !may_jump
               ? bordered_index(printer, array, array->rank - 1, column)
               : column;
}

static Strings row_indices(Arena *arena, const Array *array, const char *column) {
    Strings indices = {0};
    for (int axis = 0; axis < array->rank; axis++)
        APPEND(arena, indices, axis + 1 < array->rank ? format(arena, "i%d", axis) : column);
    return indices;
}

static const char *row_place(Printer *printer, const Array *array, const char *column) {
    return address_code(printer, array, row_indices(printer->arena, array, column), false);
}

const char *row_element(Printer *printer, const Array *array, const char *column, bool bordered) {
    Strings indices = row_indices(printer->arena, array, column);
    if (!bordered) return fetch_code(printer, array, indices, false);
    Code codes[MAX_RANK];
    for (int axis = 0; axis < array->rank; axis++) codes[axis] = primary(indices.items[axis]);
    return read_code(printer, array, codes, true).text;
}

static const char *segment_bytes(Arena *arena, const Buffer *segment) {
    return scaled(arena, type_size(segment->array->element), "RUN");
}

const char *segment_member(const Printer *printer, const Buffer *segment) {
    return format(printer->arena, "u32 %s[ROWS][WORDS(%s)];", segment->label,
                  segment_bytes(printer->arena, segment));
}

static void declare_point(Printer *printer, Text *text, const Buffer *segment) {
    const Pass *pass = printer->kernel->pass;
    unsigned axes = grid_axes_of(segment->read);
    for (int axis = 0; axis < pass->rank; axis++)
        if (axes >> axis & 1)
            line(text, "const index_t %s = AT_%s(at);", pass->grid[axis]->label,
                 upper_case(printer->arena, point_axis(printer, axis)));
}

Strings segment_indices(Printer *printer, Text *text, const Buffer *segment) {
    Strings indices = {0};
    declare_point(printer, text, segment);
    for (int axis = 0; axis < segment->array->rank; axis++)
        APPEND(printer->arena, indices, print_text(printer, operand(segment->read, axis)));
    return indices;
}

/* `at` is the point of the run whose element comes first in memory. */
static void print_load(Printer *printer, Text *text, const Buffer *segment) {
    Arena *arena = printer->arena;
    const Array *array = segment->array;
    const char *length = shape_code(printer, array, array->rank - 1),
               *column = "(i64)((u64)first + k)";
    line(text, "INLINE void %s_load(%s, u32 *words, Place at) {", segment->label,
         context_parameters(printer));
    Strings indices = segment_indices(printer, text, segment);
    const char *has_row = declare_row(printer, text, array, indices),
               *element = row_element(printer, array, column, segment->needs_border);
    line(text, "const i64 first = %s;",
         unwrapped(printer, segment, indices.items[array->rank - 1]));
    line(text, "const bool has_row = %s;", has_row);
    line(text, "if (USUALLY(has_row && is_within(first, RUN, %s))) {", length);
    line(text, "load_segment(words, %s, WORDS(%s), %d);", row_place(printer, array, "first"),
         segment_bytes(arena, segment), scalar_size(array->element.scalar));
    line(text, "return;\n}");
    if (!segment->needs_border)
        element = format(arena, "has_row && is_within(%s, 1, %s) ? %s : %s", column, length,
                         element, lanes_literal(printer, array->element, "0"));
    line(text, "UNROLL for (int k = 0; k < RUN; k++) %s(words, k, %s);\n}",
         pack_helper(printer, array->element), element);
}

void print_segment(Printer *printer, Text *text, const Buffer *segment) {
    Arena *arena = printer->arena;
    Type element = segment->array->element;
    blank_line(text);
    print_load(printer, text, segment);
    line(text, "INLINE %s %s(%s, const Block *block, Place at) {", print_type(printer, element),
         segment->label, context_parameters(printer));
    line(text, "if (at.source == LOADED && %s %% 4 == 0) return %s(block->%s[at.row], %s);",
         segment_bytes(arena, segment), unpack_helper(printer, element), segment->label,
         scaled(arena, element.lanes,
                runs_backward(segment) ? "(RUN - 1 - at.column)" : "at.column"));
    if (copied_bytes(printer->kernel) && is_copied(printer->kernel, segment))
        line(text, "if (at.source == COPIED) return %s;",
             lanes_literal(printer, element,
                           format(arena, "block->%s_copy[#][at.column]", segment->label)));
    declare_point(printer, text, segment);
    line(text, "return %s;\n}", print_text(printer, segment->read));
}
