/* Prints how a pass's block of points is loaded into words, read from them, and stored. */
#include "emit/printer.h"

const char *point_axis(const Pass *pass, int grid_axis) {
    static const char *const names[] = {"volume", "plane", "row", "column"};
    return names[MAX_RANK - pass->rank + grid_axis];
}

/* Points that a block spans along a grid axis; NULL for one. */
static const char *block_length(const Pass *pass, int grid_axis) {
    return grid_axis == FIXED_AXIS || grid_axis < pass->rank - 2 ? NULL
           : grid_axis == pass->rank - 1                         ? "RUN"
                                                                 : "ROWS";
}

const char *unpack_helper(Printer *printer, Type type) {
    Arena *arena = printer->arena;
    need_skeleton(printer, "common/words");
    bool is_new = false;
    const char *element = print_type(printer, type),
               *name = helper_name(printer, &is_new, "unpack_%s", element);
    const char *field = format(arena, "load_field(words, %s, %d)",
                               type.lanes > 1 ? "first + #" : "first", scalar_size(type.scalar));
    /* Compilers see through shifts, so four lanes that go back into a word cost nothing. */
    if (scalar_size(type.scalar) == 1 && type.lanes < 4)
        field = type.lanes > 1 ? "load_byte(words, first + #)" : "load_byte(words, first)";
    const char *pattern = type.scalar == SCALAR_F32   ? "as_float((u32)%s)"
                          : type.scalar == SCALAR_F64 ? "as_double(%s)"
                                                      : "%s";
    if (is_new)
        define_helper(printer, type.scalar == SCALAR_F64, element, name,
                      "const u32 *words, int first",
                      lanes_literal(printer, type, replace(arena, pattern, "%s", field)));
    return name;
}

const char *pack_helper(Printer *printer, Type type) {
    Arena *arena = printer->arena;
    need_skeleton(printer, "common/words");
    bool is_new = false;
    const char *element = print_type(printer, type),
               *name = helper_name(printer, &is_new, "pack_%s", element);
    if (!is_new) return name;
    const char *lane = type.lanes > 1 ? "a.lane[k]" : "a";
    const char *bits =
        is_float(type)
            ? format(arena, "as_%s(%s)", type.scalar == SCALAR_F32 ? "uint" : "ulong", lane)
            : format(arena, "(%s)%s", scalar_name(unsigned_scalar(type.scalar)), lane);
    const char *body =
        type.lanes > 1
            ? format(
                  arena,
                  "UNROLL for (int k = 0; k < %d; k++) store_field(words, %d * index + k, %d, %s);",
                  type.lanes, type.lanes, scalar_size(type.scalar), bits)
            : format(arena, "store_field(words, index, %d, %s);", scalar_size(type.scalar), bits);
    define_helper(printer, type.scalar == SCALAR_F64, "void", name,
                  format(arena, "u32 *words, int index, %s a", element), body);
    return name;
}

static const char *scaled(Arena *arena, int64_t scale, const char *value) {
    return scale == 1 ? value : format(arena, "%lld * %s", (long long)scale, value);
}

static const char *shifted(Arena *arena, const char *value, int64_t amount) {
    return amount ? format(arena, "%s %c %lld", value, amount < 0 ? '-' : '+',
                           (long long)(amount < 0 ? -amount : amount))
                  : value;
}

static const char *stretched(Arena *arena, const char *value, char sign, const char *amount) {
    return amount ? format(arena, "%s %c %s", value, sign, amount) : value;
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
        if (!window->loaded) continue;
        const char *shape = "";
        for (int axis = 0; axis + 1 < window->array->rank; axis++)
            shape = format(arena, "%s[%s]", shape, window_length(arena, pass, window->axes[axis]));
        APPEND(arena, members,
               format(arena, "u32 %s%s[%s];", window->label, shape,
                      format(arena, "%s + WORDS(%s) + %s", window->before,
                             centre_bytes(arena, pass, window), window->after)));
    }
    line(text, "typedef struct {\n%s\n} Block;",
         members.count ? join(arena, members, "\n") : "u32 unused;");
}

static const char *skew_code(Arena *arena, const char *skew, const char *row) {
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

static void print_window_load(Printer *printer, Text *text, const PassPlan *plan,
                              const Window *window) {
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

const char *twins_code(Printer *printer, Type element, const char *place, int64_t scale) {
    return lanes_literal(printer, with_scalar(element, SCALAR_U32),
                         format(printer->arena, "load_twins(%s%s, %s / 8)", place,
                                element.lanes > 1 ? " + #" : "",
                                scaled(printer->arena, scale * element.lanes, "RUN")));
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

static void print_window_read(Printer *printer, Text *text, const PassPlan *plan,
                              const Window *window) {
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
