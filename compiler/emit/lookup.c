/* The functions that take a whole picture: bilinear and sample. */
#include "emit/gathers.h"

/* A whole position as an index that means the same element, however far out it lies. */
static const char *cell_code(Printer *printer, Border border, Scalar real) {
    Arena *arena = printer->arena;
    if (!is_periodic(border))
        return "(index_t)BOUNDED(whole, ($T)-2, ($T)(sizeof(index_t) == 4 ? 0x1p29f : 0x1p49f))";
    bool is_new = false;
    const char *type = scalar_name(real),
               *name = helper_name(printer, &is_new, "periodic_cell_%s", type);
    const char *body = "if ($N(fabs)(whole) < 0x1p29f) return (index_t)whole;\n"
                       "if (whole - whole != 0 || period < 1) return 0;\n"
                       "int halvings = 0;\n"
                       "for (; $N(fabs)(whole) > 0x1p62f; halvings++) whole /= 2;\n"
                       "i64 cell = (i64)whole % period;\n"
                       "while (halvings--) cell = 2 * cell % period;\n"
                       "return (index_t)cell;";
    if (is_new)
        define_helper(printer, real == SCALAR_F64, "index_t", name,
                      format(arena, "%s whole, index_t period", type),
                      expand_form(printer, body, real, type));
    return format(arena, "%s(whole, 2 * n%s)", name, border == BORDER_MIRROR ? " - 2" : "");
}

const char *between_helper(Printer *printer, Border border, Scalar real) {
    Arena *arena = printer->arena;
    bool is_new = false;
    const char *type = scalar_name(real),
               *name = helper_name(printer, &is_new, "between_%s_%s", border_name(border), type);
    if (!is_new) return name;
    const char *inside =
        border == BORDER_CONSTANT ? NULL : border_helper(printer, border, "index_t");
    const char *body =
        format(arena,
               "const $T whole = $N(floor)(position);\nconst index_t cell = %s;\n%s\nreturn "
               "position - whole;",
               cell_code(printer, border, real),
               inside ? format(arena, "*first = %s(cell, n + !n);\n*second = %s(cell + 1, n + !n);",
                               inside, inside)
                      : "*first = cell;\n*second = cell + 1;");
    define_helper(printer, real == SCALAR_F64, type, name,
                  format(arena, "%s position, index_t n, index_t *first, index_t *second", type),
                  expand_form(printer, body, real, type));
    return name;
}

/* The element at indices from `between_helper`. */
static const char *corner_code(Printer *printer, const Array *array, const char *row,
                               const char *column) {
    bool pads = array->border == BORDER_CONSTANT;
    Code indices[] = {name_code(row), name_code(column)};
    const char *element =
        (pads ? read_code(printer, array, indices, true) : gather_code(printer, array, indices))
            .text;
    return pads ? element
                : format(printer->arena, "(FILLED || (%s && %s) ? %s : %s)",
                         extent_code(printer, array, 0), extent_code(printer, array, 1), element,
                         lanes_literal(printer, array->element, "0"));
}

const char *value_of_lane(Printer *printer, const Array *array, const char *lane) {
    if (!array->format) return lane;
    const Operation *widening =
        operation_with(array->format == SCALAR_F16 ? OP_FROM_F16 : OP_FROM_BF16);
    return format(printer->arena, "%s(%s)", scalar_helper(printer, widening, SCALAR_U16, "u16"),
                  lane);
}

const char *real_lane(Printer *printer, const Array *array, Type result, const char *element,
                      const char *lane) {
    if (result.lanes > 1) element = format(printer->arena, "%s.lane[%s]", element, lane);
    return float_code(printer, array->format ? SCALAR_F32 : array->element.scalar, result.scalar,
                      name_code(value_of_lane(printer, array, element)))
        .text;
}

/* Declares the four elements around a position, a to d. */
static const char *four_corners(Printer *printer, const Array *array, bool bordered) {
    Text text = {.arena = printer->arena};
    for (int corner = 0; corner < 4; corner++) {
        const char *row = corner / 2 ? "lower" : "upper", *column = corner % 2 ? "right" : "left",
                   *type = print_type(printer, array->element);
        append(&text,
               format(printer->arena, "const %s %c = %s;\n", type, 'a' + corner,
                      bordered ? corner_code(printer, array, row, column)
                               : read_code(printer, array,
                                           (Code[]){name_code(row), name_code(column)}, false)
                                     .text));
    }
    if (!bordered || !gathers_pairs(printer, array)) return text.data;
    return format(printer->arena, "#if GATHERS_WORDS\n%s#else\n%s#endif\n",
                  paired_corners(printer, array), text.data);
}

/* Reads those, and returns their blend. */
static const char *blend_code(Printer *printer, const Array *array, Type result, bool bordered) {
    Arena *arena = printer->arena;
    const char *mix = scalar_helper(printer, operation_named("mix", 3), result.scalar,
                                    scalar_name(result.scalar)),
               *corners = four_corners(printer, array, bordered), *lanes[4];
    for (int corner = 0; corner < 4; corner++)
        lanes[corner] = real_lane(printer, array, result, format(arena, "%c", 'a' + corner), "#");
    const char *blend = format(arena, "%s(%s(%s, %s, across), %s(%s, %s, across), down)", mix, mix,
                               lanes[0], lanes[1], mix, lanes[2], lanes[3]);
    return format(arena, "%sreturn %s;", corners, lanes_literal(printer, result, blend));
}

static const char *corners_code(Printer *printer, const Array *array, Border border, Scalar real) {
    const char *between = between_helper(printer, border, real);
    return format(printer->arena,
                  "down = %s(y, %s, &upper, &lower);\nacross = %s(x, %s, &left, &right);\n",
                  between, extent_code(printer, array, 0), between, extent_code(printer, array, 1));
}

/* Most positions need no border. A GPU gains by asking, where a CPU would no longer vectorize. */
static const char *bilinear_body(Printer *printer, const Array *array, Type result) {
    Arena *arena = printer->arena;
    const char *shortcut = "";
    if (printer->opencl) {
        const char *inside = corners_code(printer, array, BORDER_CONSTANT, result.scalar);
        shortcut = format(arena,
                          "#if !CPU \n%sif (USUALLY((upper | left) >= 0 && lower < "
                          "%s && right < %s)) {\n%s\n}\n#endif\n",
                          inside, extent_code(printer, array, 0), extent_code(printer, array, 1),
                          blend_code(printer, array, result, false));
    }
    const char *corners = corners_code(printer, array, array->border, result.scalar);
    return format(arena, "index_t upper, lower, left, right;\n%s down, across;\n%s%s%s",
                  scalar_name(result.scalar), shortcut, corners,
                  blend_code(printer, array, result, true));
}

const char *resampler_settings(Printer *printer, const Expression *node) {
    Handle handle = handle_of(printer, node->array);
    const Array *array = &handle.inside;
    const char *element = print_type(printer, array->element),
               *blend = print_type(printer, node->type),
               *between = between_helper(printer, array->border, node->type.scalar),
               *corner = corner_code(printer, array, "row", "column");
    return format(printer->arena,
                  "typedef %s SELF_Element;\ntypedef %s SELF_Blend;\ntypedef %s SELF_Real;\n"
                  "enum { SELF_LANES = %d };\n#define SELF_SOURCE %s\n#define SELF_FROM %s\n"
                  "#define SELF_ROWS %s\n#define SELF_COLUMNS %s\n#define SELF_between %s\n"
                  "#define SELF_ELEMENT(row, column) %s\n#define SELF_REAL(element, k) %s",
                  element, blend, scalar_name(node->type.scalar), node->type.lanes,
                  handle.parameters, handle_of(printer, array).arguments,
                  extent_code(printer, array, 0), extent_code(printer, array, 1), between, corner,
                  real_lane(printer, array, node->type, "element", "k"));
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
    Handle handle = handle_of(printer, node->array);
    Scalar scalar = operand(node, 0)->type.scalar;
    bool is_new = false, filters = node->kind == EXPRESSION_SAMPLE && printer->opencl;
    const char *type = scalar_name(scalar),
               *name = helper_name(printer, &is_new, "%s_%s_%s", filters ? "sample" : "bilinear",
                                   handle.key, border_name(node->array->border)),
               *result = print_type(printer, node->type),
               *parameters = format(arena, "%s, %s y, %s x", handle.parameters, type, type);
    if (is_new)
        define_helper(printer, scalar == SCALAR_F64, result, name, parameters,
                      (filters ? sample_body : bilinear_body)(printer, &handle.inside, node->type));
    return call_code(printer, name, (Code[]){{.text = handle.arguments}, operands[0], operands[1]},
                     3);
}
