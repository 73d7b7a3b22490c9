/* Reads at computed indices, with or without a border. */
#include "emit/gathers.h"

static Code plain_read(Printer *printer, const Array *array, const Code *indices) {
    Arena *arena = printer->arena;
    if (!is_of_op(array)) {
        const char *position = array->rank > 1
                                   ? parenthesized(printer, indices[0], PRECEDENCE_UNARY)
                                   : indices[0].text;
        for (int axis = 1; axis < array->rank; axis++)
            position = format(arena, axis > 1 ? "(%s) * %s + %s" : "%s * %s + %s", position,
                              extent_code(printer, array, axis),
                              parenthesized(printer, indices[axis], PRECEDENCE_UNARY));
        return (Code){format(arena, "%s[%s]", table_code(printer, array), position),
                      PRECEDENCE_PRIMARY, false};
    }
    Strings texts = {0};
    for (int axis = 0; axis < array->rank; axis++) APPEND(arena, texts, indices[axis].text);
    return (Code){fetch_code(printer, array, texts, true), PRECEDENCE_UNARY, false};
}

static const char *const border_names[] = {"", "clamp", "wrap", "mirror", "symmetric", "constant"};

/* Maps any index into an axis of `n` elements, n > 0. A border that repeats keeps its division in a
 * function of its own: some CPU drivers never finish a kernel with dozens of copies. */
const char *border_helper(Printer *printer, Border border, const char *type) {
    static const char *const beyond[] = {
        [BORDER_WRAP] = "i %= n;\nreturn i < 0 ? i + n : i;",
        [BORDER_MIRROR] = ("if (n == 1) return 0;\ni %= 2 * n - 2;\nif (i < 0) i += 2 * n - 2;\n"
                           "return i < n ? i : 2 * n - 2 - i;"),
        [BORDER_SYMMETRIC] =
            "i = (i < 0 ? -1 - i : i) % (2 * n);\nreturn i < n ? i : 2 * n - 1 - i;",
    };
    Arena *arena = printer->arena;
    bool is_new = false;
    const char *name = helper_name(printer, &is_new, "%s_%s", border_names[border], type),
               *parameters = format(arena, "%s i, index_t n", type),
               *body = "i < 0 ? 0 : i < n ? i : n - 1";
    if (!is_new) return name;
    if (is_periodic(border)) {
        add_definition(printer, false,
                       format(arena, "%s index_t %s_beyond(%s) {\n%s\n}",
                              printer->opencl ? "SELDOM" : "KSPEC_INLINE", name, parameters,
                              beyond[border]));
        body = format(arena, "i >= 0 && i < n ? i : %s_beyond(i, n)", name);
    }
    define_helper(printer, false, "index_t", name, parameters, body);
    return name;
}

/* A constant border reads element 0 and then discards it, since branches keep a CPU from
 * vectorizing and a GPU from loading early. */
static const char *bordered_body(Printer *printer, const Array *array, const char *type) {
    Arena *arena = printer->arena;
    bool pads = array->border == BORDER_CONSTANT;
    Code indices[MAX_RANK] = {0};
    Strings empty = {0}, inside = {0};
    Text body = {.arena = arena};
    for (int axis = 0; axis < array->rank; axis++) {
        const char *extent = extent_code(printer, array, axis);
        indices[axis] =
            (Code){pads ? format(arena, "in%d ? i%d : 0", axis, axis)
                        : format(arena, "%s(i%d, %s)", border_helper(printer, array->border, type),
                                 axis, extent),
                   pads ? PRECEDENCE_SELECT : PRECEDENCE_PRIMARY, true};
        if (pads)
            append(&body, format(arena, "const bool in%d = (i%d >= 0) & (i%d < %s);\n", axis, axis,
                                 axis, extent));
        APPEND(arena, inside, format(arena, "in%d", axis));
        APPEND(arena, empty, format(arena, "%s == 0", extent));
    }
    if (is_of_op(array))
        append(&body, format(arena, "if (!FILLED && (%s)) return %s;\n", join(arena, empty, " || "),
                             pads ? "outside" : lanes_literal(printer, array->element, "0")));
    const char *element = gather_code(printer, array, indices).text,
               *lane = array->element.lanes > 1 ? ".lane[#]" : "";
    if (pads) {
        append(&body, format(arena, "const %s element = %s;\n", print_type(printer, array->element),
                             element));
        element = lanes_literal(
            printer, array->element,
            format(arena, "(%s) ? element%s : outside%s", join(arena, inside, " & "), lane, lane));
    }
    return format(arena, "%sreturn %s;", text_string(&body), element);
}

Code within_period(Printer *printer, const Array *array, int axis, Code index) {
    Arena *arena = printer->arena;
    bool is_new = false;
    const char *name = helper_name(printer, &is_new, "%s", "within_period");
    const char *extent = !is_of_op(array)
                             ? extent_code(printer, array, axis)
                             : format(arena, "%s.shape[%d]", given_array(printer, array), axis);
    if (is_new)
        define_helper(printer, false, "i64", name, "u64 i, i64 period",
                      "period > 0 ? i % period : 0");
    return call_code(printer, name,
                     (Code[]){index,
                              {.text = format(arena, "2 * %s%s", extent,
                                              array->border == BORDER_MIRROR ? " - 2" : "")}},
                     2);
}

const char *border_name(Border border) { return border_names[border]; }

static Code stored_code(Printer *printer, const Array *array, const Code *indices, bool bordered) {
    if (!bordered) return plain_read(printer, array, indices);
    bool narrow = true, is_new = false;
    for (int axis = 0; axis < array->rank; axis++) narrow = narrow && indices[axis].narrow;
    const char *type = narrow ? "index_t" : "i64";
    Handle handle = handle_of(printer, array);
    const char *name =
        helper_name(printer, &is_new, "%s_%s_%s", handle.key, border_names[array->border], type);
    Code arguments[MAX_RANK + 1] = {{.text = handle.arguments}};
    for (int axis = 0; axis < array->rank; axis++) {
        arguments[axis + 1] = indices[axis];
        handle.parameters = format(printer->arena, "%s, %s i%d", handle.parameters, type, axis);
    }
    const char *element = print_type(printer, array->element);
    if (is_new)
        define_helper(printer, array->element.scalar == SCALAR_F64, element, name,
                      handle.parameters, bordered_body(printer, &handle.inside, type));
    return call_code(printer, name, arguments, array->rank + 1);
}

Code read_code(Printer *printer, const Array *array, const Code *indices, bool bordered) {
    Code stored = stored_code(printer, array, indices, bordered);
    for (int i = 0; printer->kernel && array->label && i < printer->kernel->sinks.count; i++) {
        const Sink *sink = printer->kernel->sinks.items[i];
        if (sink->is_kept && sink->array == array)
            return primary(format(printer->arena,
                                  "(LAST_STAGE > FIRST_STAGE ? state->%s.result : %s)", sink->label,
                                  stored.text));
    }
    return stored;
}
