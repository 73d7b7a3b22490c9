/* The functions that take an array or a part of one: search, and interpolation along any number of
 * axes. The checker has proved a part's indices, but a rewrite may move the call from under the
 * condition that did so. The helpers therefore take any index. */
#include "emit/printer.h"

/* Fills in the indices of the part, which are the helper's parameters. */
static void keep_inside(Printer *printer, const Array *array, int count, Text *body,
                        Code *indices) {
    for (int axis = 0; axis < count; axis++) {
        const char *clamp = border_helper(printer, BORDER_CLAMP, "i64");
        indices[axis] = name_code(format(printer->arena, "i%d", axis));
        append(body, format(printer->arena, "const index_t i%d = %s(part%d, %s);\n", axis, clamp,
                            axis, extent_code(printer, array, axis)));
    }
}

static void return_if_empty(Printer *printer, const Array *array, int axes, Text *body,
                            const char *value) {
    Strings empty = {0};
    for (int axis = 0; axis < axes && is_of_op(array); axis++)
        APPEND(printer->arena, empty,
               format(printer->arena, "%s == 0", extent_code(printer, array, axis)));
    if (empty.count)
        append(body, format(printer->arena, "if (%s) return %s;\n",
                            join(printer->arena, empty, " || "), value));
}

static const char *search_body(Printer *printer, const Array *array, const Expression *node) {
    Text body = {.arena = printer->arena};
    Code indices[MAX_RANK];
    int last = array->rank - 1;
    return_if_empty(printer, array, last, &body, "0");
    keep_inside(printer, array, last, &body, indices);
    indices[last] = name_code("middle");
    return format(printer->arena,
                  "%sindex_t low = 0, high = %s;\n"
                  "while (low < high) {\n"
                  "const index_t middle = low + (high - low) / 2;\n"
                  "if ((%s)%s <= value) low = middle + 1;\n"
                  "else high = middle;\n"
                  "}\n"
                  "return low;",
                  text_string(&body), extent_code(printer, array, last),
                  scalar_name(operand(node, 0)->type.scalar),
                  value_of_lane(printer, array, read_code(printer, array, indices, false).text));
}

static int position_count(const Expression *node) {
    return node->operands.count > 2 && is_float(operand(node, 2)->type) ? 3 : 2;
}

/* Mixes the corners from `first` on along the axes from `axis` on, the last of them first. */
static const char *mixed_corners(Printer *printer, const Array *array, Type result, int axis,
                                 int first) {
    Arena *arena = printer->arena;
    if (axis == array->rank)
        return real_lane(printer, array, result, format(arena, "%c", 'a' + first), "#");
    const char *mix = scalar_helper(printer, operation_named("mix", 3), result.scalar,
                                    scalar_name(result.scalar)),
               *near = mixed_corners(printer, array, result, axis + 1, 2 * first),
               *far = mixed_corners(printer, array, result, axis + 1, 2 * first + 1);
    return format(arena, "%s(%s, %s, share%d)", mix, near, far, axis);
}

static const char *interpolation_body(Printer *printer, const Array *array,
                                      const Expression *node) {
    Arena *arena = printer->arena;
    Text body = {.arena = arena};
    Code indices[MAX_RANK];
    int positions = position_count(node), leading = array->rank - positions;
    const char *real = scalar_name(node->type.scalar), *shares = "0",
               *between = between_helper(printer, array->border, node->type.scalar);
    for (int axis = leading; axis < array->rank; axis++) {
        append(&body,
               format(arena,
                      "index_t near%d, far%d;\nconst %s share%d = %s(%c, %s, &near%d, &far%d);\n",
                      axis, axis, real, axis, between, 'x' + array->rank - 1 - axis,
                      extent_code(printer, array, axis), axis, axis));
        shares = format(arena, "%s * share%d", shares, axis);
    }
    /* A position that is not finite gives NaN even then. */
    if (array->border != BORDER_CONSTANT)
        return_if_empty(printer, array, array->rank, &body,
                        lanes_literal(printer, node->type, shares));
    keep_inside(printer, array, leading, &body, indices);
    for (int corner = 0; corner < 1 << positions; corner++) {
        for (int axis = leading; axis < array->rank; axis++)
            indices[axis] = name_code(
                format(arena, corner >> (array->rank - 1 - axis) & 1 ? "far%d" : "near%d", axis));
        const char *type = print_type(printer, array->element);
        append(&body,
               format(arena, "const %s %c = %s;\n", type, 'a' + corner,
                      read_code(printer, array, indices, array->border == BORDER_CONSTANT).text));
    }
    const char *mixed = mixed_corners(printer, array, node->type, leading, 0);
    return format(arena, "%sreturn %s;", body.data, lanes_literal(printer, node->type, mixed));
}

/* `values` declares the parameters that come before a part's indices. */
static Code call_helper(Printer *printer, const Expression *node, const Code *operands,
                        const char *pattern, const char *values, int count,
                        const char *(*body)(Printer *, const Array *, const Expression *)) {
    Arena *arena = printer->arena;
    Handle handle = handle_of(printer, node->array);
    Code arguments[MAX_RANK + 1] = {{.text = handle.arguments}};
    bool is_new = false;
    const char *name =
                   helper_name(printer, &is_new, "%s", replace(arena, pattern, "#", handle.key)),
               *parameters = format(arena, "%s, %s", handle.parameters, values),
               *result = print_type(printer, node->type);
    for (int i = 0; i < node->operands.count; i++) {
        arguments[i + 1] = operands[i];
        if (i >= count) parameters = format(arena, "%s, i64 part%d", parameters, i - count);
    }
    if (is_new)
        define_helper(printer,
                      operand(node, 0)->type.scalar == SCALAR_F64 ||
                          node->array->element.scalar == SCALAR_F64,
                      result, name, parameters, body(printer, &handle.inside, node));
    return call_code(printer, name, arguments, node->operands.count + 1);
}

Code print_search(Printer *printer, const Expression *node, const Code *operands) {
    const char *type = scalar_name(operand(node, 0)->type.scalar);
    return call_helper(printer, node, operands, format(printer->arena, "search_#_for_%s", type),
                       format(printer->arena, "%s value", type), 1, search_body);
}

Code print_interpolation(Printer *printer, const Expression *node, const Code *operands) {
    Arena *arena = printer->arena;
    bool has_depth = position_count(node) == 3;
    const char *real = scalar_name(node->type.scalar);
    return call_helper(printer, node, operands,
                       format(arena, "%s_#_%s", has_depth ? "trilinear" : "bilinear_in",
                              border_name(node->array->border)),
                       replace(arena, has_depth ? "# z, # y, # x" : "# y, # x", "#", real),
                       position_count(node), interpolation_body);
}
