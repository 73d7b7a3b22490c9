/* The functions that take a whole array: search, bilinear and sample. */
#include "emit/printer.h"

static Code name_code(const char *name) { return (Code){name, PRECEDENCE_PRIMARY, true}; }

static const char *search_body(Printer *printer, const Array *array, const char *type) {
    return format(printer->arena,
                  "index_t low = 0, high = %s;\n"
                  "while (low < high) {\n"
                  "const index_t middle = low + (high - low) / 2;\n"
                  "if ((%s)%s <= value) low = middle + 1;\n"
                  "else high = middle;\n"
                  "}\n"
                  "return low;",
                  extent_code(printer, array, 0), type,
                  read_code(printer, array, (Code[]){name_code("middle")}, false).text);
}

/* A whole position as an index that means the same element, however far out it lies. */
static const char *cell_code(Printer *printer, const Array *array, int axis, Scalar real,
                             const char *whole) {
    Arena *arena = printer->arena;
    const char *type = scalar_name(real), *extent = extent_code(printer, array, axis);
    bool is_new = false,
         repeats = array->border != BORDER_CLAMP && array->border != BORDER_CONSTANT;
    const char *name =
        helper_name(printer, &is_new, "%s_cell_%s", repeats ? "periodic" : "nearby", type);
    const char *body = !repeats ? "(index_t)$N(fmin)($N(fmax)(whole, ($T)-2), ($T)(sizeof(index_t) "
                                  "== 4 ? 0x1p29f : 0x1p49f))"
                                : "if ($N(fabs)(whole) < 0x1p29f) return (index_t)whole;\n"
                                  "if (whole - whole != 0 || period < 1) return 0;\n"
                                  "int halvings = 0;\n"
                                  "for (; $N(fabs)(whole) > 0x1p62f; halvings++) whole /= 2;\n"
                                  "i64 cell = (i64)whole % period;\n"
                                  "while (halvings--) cell = 2 * cell % period;\n"
                                  "return (index_t)cell;";
    if (is_new)
        define_helper(printer, real == SCALAR_F64, "index_t", name,
                      format(arena, "%s whole%s", type, repeats ? ", index_t period" : ""),
                      expand_form(printer, body, real, type));
    return repeats ? format(arena, "%s(%s, 2 * %s%s)", name, whole, extent,
                            array->border == BORDER_MIRROR ? " - 2" : "")
                   : format(arena, "%s(%s)", name, whole);
}

/* Each axis is worked out apart and before any branch, so that the points of a row, or of a column,
 * share that work. */
static void append_axis(Printer *printer, Text *body, const Array *array, int axis, Scalar real) {
    Arena *arena = printer->arena;
    const char *cell = axis ? "j" : "i", *whole = axis ? "left" : "top",
               *position = axis ? "x" : "y";
    append(body, expand_form(printer,
                             format(arena, "const $T %s = $N(floor)(%s), %s = %s - %s;\n", whole,
                                    position, axis ? "right" : "down", position, whole),
                             real, scalar_name(real)));
    append(body, format(arena, "const index_t %s = %s", cell,
                        cell_code(printer, array, axis, real, whole)));
    const char *extent = extent_code(printer, array, axis);
    for (int next = 0; next < 2; next++) {
        const char *index = format(arena, "%s%s", cell, next ? " + 1" : "");
        if (array->border != BORDER_CONSTANT)
            index = format(arena, "%s(%s, %s + !%s)",
                           border_helper(printer, array->border, "index_t"), index, extent, extent);
        append(body, format(arena, ", %s%d = %s", cell, next, index));
    }
    append(body, ";\n");
}

static const char *bilinear_body(Printer *printer, const Array *array, Type result) {
    Arena *arena = printer->arena;
    const char *mix = scalar_helper(printer, operation_named("mix", 3), result.scalar,
                                    scalar_name(result.scalar)),
               *lanes[4];
    Text body = {.arena = arena};
    for (int axis = 0; axis < 2; axis++) append_axis(printer, &body, array, axis, result.scalar);
    append(&body,
           format(arena, "%s a = %s, b = a, c = a, d = a;\n", print_type(printer, array->element),
                  lanes_literal(printer, array->element, "0")));
    bool pads = array->border == BORDER_CONSTANT;
    if (!pads)
        append(&body, format(arena, "if (FILLED || (%s > 0 && %s > 0)) {\n",
                             extent_code(printer, array, 0), extent_code(printer, array, 1)));
    for (int corner = 0; corner < 4; corner++) {
        Code indices[2] = {name_code(corner / 2 ? "i1" : "i0"),
                           name_code(corner % 2 ? "j1" : "j0")};
        append(&body, format(arena, "%c = %s;\n", 'a' + corner,
                             read_code(printer, array, indices, pads).text));
        lanes[corner] = float_code(printer, array->element.scalar, result.scalar,
                                   name_code(format(arena, "%c%s", 'a' + corner,
                                                    result.lanes > 1 ? ".lane[#]" : "")))
                            .text;
    }
    const char *blend = format(arena, "%s(%s(%s, %s, right), %s(%s, %s, right), down)", mix, mix,
                               lanes[0], lanes[1], mix, lanes[2], lanes[3]);
    append(&body,
           format(arena, "%sreturn %s;", pads ? "" : "}\n", lanes_literal(printer, result, blend)));
    return body.data;
}

/* Texel i is centred on i + 0.5. Adding `y - y` turns a position that is not finite into NaN. */
static const char *sample_body(Printer *printer, const Array *array, Type result) {
    need_skeleton(printer, "common/samplers");
    return format(printer->arena,
                  "float4 texel = (y - y) + (x - x);\n"
                  "if (view->shape[0] && view->shape[1]) texel += read_imagef(image, LINEAR, "
                  "(float2)(x, y) + 0.5f);\n"
                  "return %s;",
                  texel_lanes(printer, array->element, result));
}

Code print_lookup(Printer *printer, const Expression *node, const Code *operands) {
    Arena *arena = printer->arena;
    Access access = access_to(printer, node->array);
    Scalar scalar = operand(node, 0)->type.scalar;
    const char *type = scalar_name(scalar), *name = NULL;
    bool is_new = false,
         uses_f64 = scalar == SCALAR_F64 || node->array->element.scalar == SCALAR_F64;
    if (node->kind == EXPRESSION_SEARCH) {
        name = helper_name(printer, &is_new, "search_%s_for_%s", access.key, type);
        if (is_new)
            define_helper(printer, uses_f64, "i64", name,
                          format(arena, "%s, %s value", access.parameters, type),
                          search_body(printer, &access.inside, type));
    } else {
        bool filters = node->kind == EXPRESSION_SAMPLE && printer->opencl;
        name = helper_name(printer, &is_new, "%s_%s_%s", filters ? "sample" : "bilinear",
                           access.key, border_name(node->array->border));
        const char *result = print_type(printer, node->type),
                   *parameters = format(arena, "%s, %s y, %s x", access.parameters, type, type);
        if (is_new)
            define_helper(
                printer, uses_f64, result, name, parameters,
                (filters ? sample_body : bilinear_body)(printer, &access.inside, node->type));
    }
    return call_code(
        printer, name,
        (Code[]){{.text = access.arguments}, operands[0], operands[node->operands.count - 1]},
        node->operands.count + 1);
}
