#include "emit/windows.h"

#include "emit/context.h"
#include "emit/copies.h"
#include "schedule/copies.h"
#include "schedule/placement.h"
#include "schedule/windows.h"

/* The macro for how far loops stretch an axis back or ahead; NULL if they do not. */
static const char *stretch_macro(Arena *arena, const Buffer *window, int axis, bool ahead) {
    return window->footprint[axis].stretch.low
               ? format(arena, "%s_%s%d", window->label, ahead ? "ahead" : "back", axis)
               : NULL;
}

const char *skew_code(const Printer *printer, const Buffer *buffer, const char *row) {
    return has_skew(printer->kernel, buffer) ? format(printer->arena, "SKEW(%s%sskew, %s)",
                                                      buffer->label, buffer->stream ? "" : "_", row)
                                             : "-1";
}

const char *pair_code(Printer *printer, Type element, const char *place, int64_t scale) {
    return lanes_literal(printer, with_scalar(element, SCALAR_U32),
                         format(printer->arena, "load_pair(%s%s, %s / 8)", place,
                                element.lanes > 1 ? " + #" : "",
                                scaled(printer->arena, scale * element.lanes, "RUN")));
}

/* Points that a block spans along a grid axis; NULL for one. */
static const char *block_length(const Printer *printer, int grid_axis) {
    int rank = printer->kernel->pass->rank;
    return grid_axis == FIXED_AXIS || grid_axis < rank - 2 ? NULL
           : grid_axis == rank - 1                         ? "RUN"
                                                           : "ROWS";
}

const char *shifted(Arena *arena, const char *value, int64_t amount) {
    return amount ? format(arena, "%s %c %lld", value, amount < 0 ? '-' : '+',
                           (long long)(amount < 0 ? -amount : amount))
                  : value;
}

static const char *stretched(Arena *arena, const char *value, char sign, const char *amount) {
    return amount && !equal(amount, "0") ? format(arena, "%s %c %s", value, sign, amount) : value;
}

/* A row of the window, counted from its first, as an offset from the point's; or the other way. */
static const char *from_first_row(Arena *arena, const Buffer *window, int axis, const char *row,
                                  int sign) {
    return stretched(arena, shifted(arena, row, sign * window->footprint[axis].low),
                     sign > 0 ? '-' : '+', stretch_macro(arena, window, axis, false));
}

/* Rows of the window along one of the array's outer axes. */
static const char *window_length(const Printer *printer, const Buffer *window, int axis) {
    Arena *arena = printer->arena;
    Offsets offsets = window->footprint[axis];
    const char *length = block_length(printer, offsets.grid_axis);
    length = length ? shifted(arena,
                              scaled(arena, offsets.scale,
                                     equal(length, "RUN") ? "(CPU ? 1 : RUN)" : length),
                              offsets.high - offsets.low + 1 - offsets.scale)
                    : format(arena, "%lld", (long long)offsets.high - offsets.low + 1);
    length = stretched(arena, length, '+', stretch_macro(arena, window, axis, false));
    return stretched(arena, length, '+', stretch_macro(arena, window, axis, true));
}

static const char *halo_words(Arena *arena, const Buffer *window, bool after) {
    if (along_rows(window).stretch.low)
        return format(arena, "%s_%s", window->label, after ? "after" : "before");
    return format(arena, "%d", after ? words_after(window) : words_before(window));
}

static const char *centre_bytes(const Printer *printer, const Buffer *window) {
    return scaled(printer->arena, bytes_along(window),
                  block_length(printer, along_rows(window).grid_axis));
}

const char *window_member(const Printer *printer, const Buffer *window) {
    Arena *arena = printer->arena;
    const char *shape = "", *words = format(arena, "WORDS(%s)", centre_bytes(printer, window));
    for (int axis = 0; axis + 1 < window->array->rank; axis++)
        shape = format(arena, "%s[%s]", shape, window_length(printer, window, axis));
    words = stretched(arena, words, '+', halo_words(arena, window, false));
    return format(arena, "u32 %s%s[%s];", window->label, shape,
                  stretched(arena, words, '+', halo_words(arena, window, true)));
}

/* Reads an element through the border. Where the array has none, the body never uses those that lie
 * outside. */
static const char *padded_element(Printer *printer, const Buffer *window, const char *column) {
    Array array = *window->array;
    Code indices[MAX_RANK];
    for (int axis = 0; axis < array.rank; axis++)
        indices[axis] = (Code){axis + 1 < array.rank ? format(printer->arena, "i%d", axis) : column,
                               PRECEDENCE_SELECT, true};
    if (!array.border) array.border = BORDER_CLAMP;
    return read_code(printer, &array, indices, true).text;
}

/* The words under the run are inside the row, and so still move whole. */
static void print_padded_load(Printer *printer, Text *text, const Buffer *window, const char *row,
                              Strings indices) {
    Arena *arena = printer->arena;
    const Array *array = window->array;
    int last = array->rank - 1;
    Offsets along = along_rows(window);
    const char *bytes = centre_bytes(printer, window), *run = scaled(arena, along.scale, "RUN"),
               *pack = pack_helper(printer, array->element);
    bool is_constant = array->border == BORDER_CONSTANT;
    Strings inside = {0}, places = {0};
    for (int axis = 0; axis <= last; axis++) {
        line(text, "const index_t i%d = %s;", axis, indices.items[axis]);
        const char *length = format(arena, "%s.shape[%d]", given_array(printer, array), axis);
        APPEND(arena, places,
               axis == last
                   ? format(arena, "i%d", axis)
                   : format(arena, "%s(i%d, %s)",
                            border_helper(printer,
                                          is_periodic(array->border) ? array->border : BORDER_CLAMP,
                                          "index_t"),
                            axis, length));
        if (axis < last)
            APPEND(arena, inside, format(arena, "i%d < 0 || i%d >= %s", axis, axis, length));
    }
    line(text, "u32 *words = block->%s%s;", window->label, row);
    line(text, "load_words(words + %d, %s, WORDS(%s), ALIGNED(%s, %d), 0);", words_before(window),
         address_code(printer, array, places, true), bytes, bytes,
         scalar_size(array->element.scalar));
    if (is_constant && last) {
        line(text, "if (%s) {", join(arena, inside, " || "));
        line(text, "UNROLL for (int k = 0; k < %s; k++) %s(words + %d, k, %s);\n}", run, pack,
             words_before(window), print_text(printer, array->outside));
    }
    for (int after = 0; after < 2; after++) {
        int64_t count = after ? along.high - along.scale + 1 : -along.low;
        int bytes_beside = (int)count * type_size(array->element);
        if (count <= 0) continue;
        line(text, "u32 halo%d[WORDS(%d)];", after, bytes_beside);
        const char *value =
            padded_element(printer, window,
                           after ? format(arena, "i%d + %s + k", last, run)
                                 : format(arena, "i%d - %lld + k", last, (long long)count));
        line(text, "UNROLL for (int k = 0; k < %lld; k++) %s(halo%d, k, %s);", (long long)count,
             pack, after, value);
        if (after)
            line(text, "attach_right(words + %d + WORDS(%s), halo1, %d);", words_before(window),
                 bytes, bytes_beside);
        else line(text, "attach_left(words + %d, halo0, %d);", words_before(window), bytes_beside);
    }
}

void print_window_load(Printer *printer, Text *text, const Buffer *window) {
    Arena *arena = printer->arena;
    const Array *array = window->array;
    const char *row = "", *bytes = centre_bytes(printer, window);
    Strings indices = {0};
    for (int axis = 0; axis < array->rank; axis++) {
        Offsets offsets = window->footprint[axis];
        const char *index =
            offsets.scale
                ? scaled(arena, offsets.scale,
                         format(arena, "corner.%s", point_axis(printer, offsets.grid_axis)))
                : "0";
        if (axis + 1 < array->rank) {
            line(text, "UNROLL for (int k%d = 0; k%d < %s; k%d++) {", axis, axis,
                 window_length(printer, window, axis), axis);
            index = from_first_row(arena, window, axis, format(arena, "%s + k%d", index, axis), 1);
            row = format(arena, "%s[k%d]", row, axis);
        }
        APPEND(arena, indices, index);
    }
    need_skeleton(printer, "common/words");
    need_skeleton(printer, "common/window");
    if (window->transposed) need_skeleton(printer, "common/crossing");
    if (printer->plan->padded) {
        line(text, "#if PADDED\n{");
        print_padded_load(printer, text, window, row, indices);
        line(text, "}\n#else");
    }
    line(text, "%sload_%s(block->%s%s, %s, %s, WORDS(%s), %s, ALIGNED(%s, %d), %s);",
         when_stage(printer, window->stages), window->transposed ? "crossing" : "window",
         window->label, row, address_code(printer, array, indices, false),
         halo_words(arena, window, false), bytes, halo_words(arena, window, true), bytes,
         scalar_size(array->element.scalar),
         skew_code(printer, window, from_first_row(arena, window, 0, "k0", 1)));
    if (printer->plan->padded) line(text, "#endif");
    for (int axis = 0; axis + 1 < array->rank; axis++) line(text, "}");
}

/* The words of the window's row that hold the element at offsets d0, d1..., and its first lane. */
static const char *loaded_place(const Printer *printer, const Buffer *window) {
    Arena *arena = printer->arena;
    Type element = window->array->element;
    const char *row = "", *place = NULL, *before = halo_words(arena, window, false);
    for (int axis = 0; axis < window->array->rank; axis++) {
        Offsets offsets = window->footprint[axis];
        place = format(arena, "d%d", axis);
        if (block_length(printer, offsets.grid_axis))
            place = format(arena, "%s + %s",
                           scaled(arena, offsets.scale,
                                  format(arena, "at.%s", point_axis(printer, offsets.grid_axis))),
                           place);
        if (axis + 1 < window->array->rank)
            row = format(arena, "%s[%s]", row, from_first_row(arena, window, axis, place, -1));
    }
    if (element.lanes > 1) place = format(arena, "%d * (%s)", element.lanes, place);
    int lanes_in_word = 4 / scalar_size(element.scalar);
    if (!equal(before, "0"))
        place = lanes_in_word
                    ? format(arena, "%s + %s", place, scaled(arena, lanes_in_word, before))
                    : format(arena, "%s + %s / 2", place, before);
    return format(arena, "block->%s%s, %s", window->label, row, place);
}

/* Inside the array, an offset that loops stretch is small, whatever its type. */
static const char *element_code(Printer *printer, const Buffer *window, bool bordered) {
    Arena *arena = printer->arena;
    Code indices[MAX_RANK];
    for (int axis = 0; axis < window->array->rank; axis++) {
        Offsets offsets = window->footprint[axis];
        const char *index =
            format(arena, "%sd%d", offsets.stretch.low && !bordered ? "(int)" : "", axis);
        if (offsets.scale)
            index =
                format(arena, "%s + %s",
                       scaled(arena, offsets.scale,
                              format(arena, "AT_%s(at)",
                                     upper_case(arena, point_axis(printer, offsets.grid_axis)))),
                       index);
        indices[axis] = (Code){index, PRECEDENCE_SELECT, !offsets.stretch.low};
    }
    return read_code(printer, window->array, indices, bordered).text;
}

static void open_read(Printer *printer, Text *text, const Buffer *window, bool pairs) {
    Type element = window->array->element;
    const char *offsets = "";
    for (int axis = 0; axis < window->array->rank; axis++)
        offsets = format(printer->arena, "%s, %s d%d", offsets,
                         window->footprint[axis].stretch.low && !pairs ? "i64" : "int", axis);
    blank_line(text);
    line(text, "INLINE %s %s%s(%s, const Block *block, Place at%s) {",
         print_type(printer, pairs ? with_scalar(element, SCALAR_U32) : element), window->label,
         pairs ? "_pair" : "", context_parameters(printer), offsets);
}

void print_window_reads(Printer *printer, Text *text, const Buffer *window) {
    Type element = window->array->element;
    open_read(printer, text, window, false);
    if (moves_in_words(window))
        line(text, "if (at.source == LOADED) return %s(%s);", unpack_helper(printer, element),
             loaded_place(printer, window));
    bool copies = copied_bytes(printer->kernel),
         is_copy = copies && is_copied(printer->kernel, window);
    if (is_copy) line(text, "if (at.source == COPIED) return %s;", copied_element(printer, window));
    if (window->needs_border)
        line(text, "if (at.source %s%s) return %s;",
             copies && !is_copy ? "!= INSIDE" : "== BOUNDARY",
             printer->plan->padded && !moves_in_words(window) ? " || PADDED" : "",
             element_code(printer, window, true));
    line(text, "return %s;\n}", element_code(printer, window, false));
    if (!stage_at(printer->kernel, LEVEL_PAIR) || !gives_pairs(window)) return;
    open_read(printer, text, window, true);
    line(text, "return %s;\n}",
         pair_code(printer, element, loaded_place(printer, window), along_rows(window).scale));
}
