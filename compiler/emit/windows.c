/* Prints how a window is loaded for a block, and read at a point. */
#include "emit/printer.h"

/* Points that a block spans along a grid axis; NULL for one. */
static const char *block_length(const Pass *pass, int grid_axis) {
    return grid_axis == FIXED_AXIS || grid_axis < pass->rank - 2 ? NULL
           : grid_axis == pass->rank - 1                         ? "RUN"
                                                                 : "ROWS";
}

static const char *shifted(Arena *arena, const char *value, int64_t amount) {
    return amount ? format(arena, "%s %c %lld", value, amount < 0 ? '-' : '+',
                           (long long)(amount < 0 ? -amount : amount))
                  : value;
}

static const char *stretched(Arena *arena, const char *value, char sign, const char *amount) {
    return amount && !equal(amount, "0") ? format(arena, "%s %c %s", value, sign, amount) : value;
}

/* Rows of the window along one of the array's outer axes. */
static const char *window_length(Arena *arena, const Pass *pass, struct WindowAxis axis) {
    const char *length = block_length(pass, axis.grid_axis);
    length =
        length
            ? shifted(arena,
                      scaled(arena, axis.scale, equal(length, "RUN") ? "(CPU ? 1 : RUN)" : length),
                      axis.high - axis.low + 1 - axis.scale)
            : format(arena, "%lld", (long long)axis.high - axis.low + 1);
    return stretched(arena, stretched(arena, length, '+', axis.back), '+', axis.ahead);
}

static const char *centre_bytes(Arena *arena, const Pass *pass, const Window *window) {
    struct WindowAxis last = window->axes[window->array->rank - 1];
    return scaled(arena, last.scale * type_size(window->array->element),
                  block_length(pass, last.grid_axis));
}

const char *window_member(Arena *arena, const Pass *pass, const Window *window) {
    const char *shape = "", *words = format(arena, "WORDS(%s)", centre_bytes(arena, pass, window));
    for (int axis = 0; axis + 1 < window->array->rank; axis++)
        shape = format(arena, "%s[%s]", shape, window_length(arena, pass, window->axes[axis]));
    return format(
        arena, "u32 %s%s[%s];", window->label, shape,
        stretched(arena, stretched(arena, words, '+', window->before), '+', window->after));
}

void print_window_load(Printer *printer, Text *text, const PassPlan *plan, const Window *window) {
    const Pass *pass = plan->pass;
    Arena *arena = printer->arena;
    const Array *array = window->array;
    const char *row = "", *bytes = centre_bytes(arena, pass, window);
    Strings indices = {0};
    for (int axis = 0; axis < array->rank; axis++) {
        struct WindowAxis reach = window->axes[axis];
        const char *index =
            reach.scale ? scaled(arena, reach.scale,
                                 format(arena, "corner.%s", point_axis(pass, reach.grid_axis)))
                        : "0";
        if (axis + 1 < array->rank) {
            line(text, "UNROLL for (int k%d = 0; k%d < %s; k%d++) {", axis, axis,
                 window_length(arena, pass, reach), axis);
            index =
                stretched(arena, shifted(arena, format(arena, "%s + k%d", index, axis), reach.low),
                          '-', reach.back);
            row = format(arena, "%s[k%d]", row, axis);
        }
        APPEND(arena, indices, index);
    }
    need_skeleton(printer, "common/words");
    need_skeleton(printer, "common/window");
    if (window->transposed) need_skeleton(printer, "common/crossing");
    line(text, "%sload_%s(block->%s%s, %s, %s, WORDS(%s), %s, ALIGNED(%s, %d), %s);",
         when_phase(printer, plan, window->phases), window->transposed ? "crossing" : "window",
         window->label, row, address_code(printer, array, indices, false), window->before, bytes,
         window->after, bytes, scalar_size(array->element.scalar),
         skew_code(arena, window->skew,
                   stretched(arena, shifted(arena, "k0", window->axes[0].low), '-',
                             window->axes[0].back)));
    for (int axis = 0; axis + 1 < array->rank; axis++) line(text, "}");
}

/* The words of the window's row that hold the element at offsets d0, d1..., and its first lane. */
static const char *loaded_place(Printer *printer, const Pass *pass, const Window *window) {
    Arena *arena = printer->arena;
    Type element = window->array->element;
    const char *row = "", *place = NULL;
    for (int axis = 0; axis < window->array->rank; axis++) {
        struct WindowAxis reach = window->axes[axis];
        place = format(arena, "d%d", axis);
        if (block_length(pass, reach.grid_axis))
            place = format(arena, "%s + %s",
                           scaled(arena, reach.scale,
                                  format(arena, "at.%s", point_axis(pass, reach.grid_axis))),
                           place);
        if (axis + 1 < window->array->rank)
            row = format(arena, "%s[%s]", row,
                         stretched(arena, shifted(arena, place, -reach.low), '+', reach.back));
    }
    if (element.lanes > 1) place = format(arena, "%d * (%s)", element.lanes, place);
    int lanes_in_word = 4 / scalar_size(element.scalar);
    if (!equal(window->before, "0"))
        place = lanes_in_word
                    ? format(arena, "%s + %s", place, scaled(arena, lanes_in_word, window->before))
                    : format(arena, "%s + %s / 2", place, window->before);
    return format(arena, "block->%s%s, %s", window->label, row, place);
}

void print_twin_read(Printer *printer, Text *text, const Pass *pass, const Window *window) {
    const Array *array = window->array;
    const char *parameters = "";
    for (int axis = 0; axis < array->rank; axis++)
        parameters = format(printer->arena, "%s, int d%d", parameters, axis);
    line(text, "INLINE %s %s_twins(CONTEXT, const Block *block, Place at%s) {\nreturn %s;\n}\n",
         print_type(printer, with_scalar(array->element, SCALAR_U32)), window->label, parameters,
         twins_code(printer, array->element, loaded_place(printer, pass, window),
                    window->axes[array->rank - 1].scale));
}

void print_window_read(Printer *printer, Text *text, const PassPlan *plan, const Window *window) {
    const Pass *pass = plan->pass;
    Arena *arena = printer->arena;
    const Array *array = window->array;
    Code indices[MAX_RANK];
    const char *parameters = "";
    for (int axis = 0; axis < array->rank; axis++) {
        struct WindowAxis reach = window->axes[axis];
        parameters = format(arena, "%s, %s d%d", parameters, reach.back ? "i64" : "int", axis);
        indices[axis] = (Code){format(arena, "d%d", axis), PRECEDENCE_SELECT, !reach.back};
        if (reach.scale)
            indices[axis].text =
                format(arena, "%s + d%d",
                       scaled(arena, reach.scale,
                              format(arena, "%s(at)",
                                     upper_case(arena, format(arena, "at_%s",
                                                              point_axis(pass, reach.grid_axis))))),
                       axis);
    }
    blank_line(text);
    line(text, "INLINE %s %s(CONTEXT, const Block *block, Place at%s) {",
         print_type(printer, array->element), window->label, parameters);
    if (window == plan->temp_window) {
        line(text, "return %s;\n}",
             lanes_literal(printer, array->element,
                           "state->lines[TEMP_LINE(at, d0)][#][at.column]"));
        return;
    }
    if (window->loaded)
        line(text, "if (at.reach == LOADED) return %s(%s);", unpack_helper(printer, array->element),
             loaded_place(printer, pass, window));
    if (window->needs_border)
        line(text, "if (at.reach == RIM) return %s;",
             read_code(printer, array, indices, true).text);
    for (int axis = 0; axis < array->rank; axis++)
        if (window->axes[axis].back)
            indices[axis].text = replace(arena, indices[axis].text, "+ d", "+ (int)d");
    line(text, "return %s;\n}", read_code(printer, array, indices, false).text);
}
