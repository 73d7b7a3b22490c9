/* Reads and writes of elements, in buffers, images, constant arrays and private ones. */
#include "emit/printer.h"

static const char *global_word(const Printer *printer) { return printer->opencl ? "global " : ""; }

static bool is_image(const Printer *printer, const Array *array) {
    return array->is_image && printer->opencl;
}

/* A kernel gets an argument for each view, but the reference has one for each array. */
const char *given_array(const Printer *printer, const Array *array) {
    return given_name(printer, (printer->opencl ? array : storage_of(array))->label);
}

/* An array without a label is a helper's own parameter. */
static const char *view_code(Printer *printer, const Array *array) {
    return array->label ? format(printer->arena, "&%s", given_array(printer, array)) : "view";
}

static const char *image_code(const Printer *printer, const Array *array) {
    return format(printer->arena, "%simage", array->label ? array->label : "");
}

const char *table_code(Printer *printer, const Array *array) {
    if (!array->label) return "table";
    if (array->role != ROLE_CONSTANT || !map_claim(printer->arena, &printer->printed, array->label))
        return array->label;
    Strings values = {0};
    for (int i = 0; i < array->values.count; i++)
        APPEND(printer->arena, values, print_table_entry(printer, array->values.items[i]));
    add_definition(printer, array->element.scalar == SCALAR_F64,
                   format(printer->arena, "%s %s %s[%d] = {%s};",
                          printer->opencl ? "constant" : "static const",
                          print_type(printer, array->element), array->label, values.count,
                          join(printer->arena, values, ", ")));
    return array->label;
}

const char *extent_code(Printer *printer, const Array *array, int axis) {
    if (!is_of_op(array))
        return format(printer->arena, "%lld", (long long)integer_value(array->extents[axis]));
    return format(printer->arena, "(index_t)view->shape[%d]", axis);
}

Handle handle_of(Printer *printer, const Array *array) {
    Arena *arena = printer->arena;
    const char *element = print_type(printer, array->element);
    Handle handle = {format(arena, "%s_%dd", element, array->rank), "const View *view",
                     view_code(printer, array), *array};
    if (!is_of_op(array)) {
        bool constant = array->role == ROLE_CONSTANT && printer->opencl;
        handle.key = format(arena, "%s_%s", element, constant ? "constant" : "private");
        for (int axis = 0; axis < array->rank; axis++)
            handle.key = format(arena, "%s_%s", handle.key, extent_code(printer, array, axis));
        handle.parameters = format(arena, "%s %s *table", constant ? "constant" : "const", element);
        handle.arguments = table_code(printer, array);
    } else if (is_image(printer, array)) {
        handle.key = format(arena, "%s_image", element);
        handle.parameters = "read_only image2d_t image, const View *view";
        handle.arguments = format(arena, "%s, %s", image_code(printer, array), handle.arguments);
    }
    if (array->format) handle.key = format(arena, "%s_%s", handle.key, scalar_name(array->format));
    if (array->is_owned) handle.key = format(arena, "%s_owned", handle.key);
    if (array->outside) {
        handle.key = format(arena, "%s_padded", handle.key);
        handle.parameters = format(arena, "%s, %s outside", handle.parameters, element);
        handle.arguments = format(arena, "%s, %s", handle.arguments,
                                  array->label ? print_text(printer, array->outside) : "outside");
    }
    handle.inside.label = NULL;
    return handle;
}

const char *address_code(Printer *printer, const Array *array, Strings indices, bool narrow) {
    Arena *arena = printer->arena;
    narrow = narrow && printer->opencl && array->rank;
    bool is_new = false;
    const char *name =
        helper_name(printer, &is_new, "%s_%dd", narrow ? "near_address" : "address", array->rank);
    if (is_new) {
        const char *parameters = "const View *view, int size", *sum = "view->data";
        for (int axis = 0; axis < array->rank; axis++) {
            parameters = format(arena, "%s, %s i%d", parameters, narrow ? "index_t" : "i64", axis);
            const char *step = axis + 1 == array->rank ? "size"
                                                       : format(arena, "%sview->pitch[%d]",
                                                                narrow ? "(index_t)" : "", axis);
            sum = format(arena, "%s + %si%d * %s", sum, narrow ? "(i64)" : "", axis, step);
        }
        define_helper(printer, false, format(arena, "%su8 *", global_word(printer)), name,
                      parameters, sum);
    }
    return format(arena, "%s(%s, %d%s%s)", name, view_code(printer, array),
                  type_size(array->element), indices.count ? ", " : "", join(arena, indices, ", "));
}

static const char *native_vector(const Printer *printer, Type type) {
    static const char *const names[] = {
        [SCALAR_U8] = "uchar",  "ushort", "uint", "ulong", "char", "short", "int", "long",
        [SCALAR_F32] = "float", "double"};
    return format(printer->arena, "%s%d", names[type.scalar], type.lanes);
}

static const char *unorm_scale(Type type) {
    return type.scalar == SCALAR_U8 ? "255.0f" : type.scalar == SCALAR_U16 ? "65535.0f" : NULL;
}

const char *texel_lanes(Printer *printer, Type element, Type type) {
    const char *scale = unorm_scale(element);
    if (!scale) return lanes_literal(printer, type, "texel.s#");
    return lanes_literal(printer, type,
                         format(printer->arena,
                                is_float(type) ? "texel.s# * %s" : "(u32)(texel.s# * %s + 0.5f)",
                                scale));
}

/* A CPU can vectorize a loop over words, but not one over OpenCL's vectors. */
static bool is_word(Type element) { return type_size(element) == 4; }

/* Lanes are packed, so a whole vector moves in one access only where its address allows. */
const char *fetch_code(Printer *printer, const Array *array, Strings indices, bool narrow) {
    Arena *arena = printer->arena;
    Type element = array->element;
    const char *type = print_type(printer, element);
    bool is_new = false;
    if (is_image(printer, array)) {
        need_skeleton(printer, "common/samplers");
        const char *name = helper_name(printer, &is_new, "texel_%s", type);
        if (is_new)
            define_helper(
                printer, false, type, name, "read_only image2d_t image, int y, int x",
                format(
                    arena,
                    "const float4 texel = read_imagef(image, NEAREST, (int2)(x, y));\nreturn %s;",
                    texel_lanes(printer, element, element)));
        return format(arena, "%s(%s, %s)", name, image_code(printer, array),
                      join(arena, indices, ", "));
    }
    const char *address = address_code(printer, array, indices, narrow);
    if (!printer->opencl || element.lanes == 1)
        return format(arena, "*(%s%s *)%s", global_word(printer), type, address);
    const char *name = helper_name(printer, &is_new, "fetch_%s", type),
               *native = native_vector(printer, element);
    /* Lane by lane, since a CPU does not vectorize a struct's copy. */
    const char *body = format(
        arena, "return %s;",
        lanes_literal(printer, element,
                      format(arena, "((global const %s *)from)[#]", scalar_name(element.scalar))));
    if (is_word(element))
        body = format(arena,
                      "#if VECTORS\nconst u32 word = *(global const Word *)from;\nreturn %s(&word, "
                      "0);\n#else\n%s\n#endif",
                      unpack_helper(printer, element), body);
    else if (element.lanes != 3)
        body = format(arena,
                      "#if VECTORS && !CPU\nconst %s whole = *(global const %s *)from;\nreturn "
                      "%s;\n#else\n%s\n#endif",
                      native, native, lanes_literal(printer, element, "whole.s#"), body);
    if (is_new)
        define_helper(printer, element.scalar == SCALAR_F64, type, name, "global const u8 *from",
                      body);
    return format(arena, "%s(%s)", name, address);
}

const char *put_code(Printer *printer, const Array *array, Strings indices, const char *value) {
    Arena *arena = printer->arena;
    Type element = array->element;
    const char *type = print_type(printer, element), *scale = unorm_scale(element);
    if (!is_image(printer, array) && (!printer->opencl || element.lanes == 1))
        return format(arena, "*(%s%s *)%s = %s", global_word(printer), type,
                      address_code(printer, array, indices, false), value);
    Strings lanes = {0};
    for (int lane = 0; lane < element.lanes; lane++)
        APPEND(arena, lanes, element.lanes > 1 ? format(arena, "a.lane[%d]", lane) : "(f32)a");
    bool is_new = false;
    if (is_image(printer, array)) {
        const char *name = helper_name(printer, &is_new, "paint_%s", type);
        if (is_new)
            define_helper(printer, false, "void", name,
                          format(arena, "write_only image2d_t image, int y, int x, %s a", type),
                          format(arena, "write_imagef(image, (int2)(x, y), (float4)(%s)%s%s);",
                                 join(arena, lanes, ", "), scale ? " / " : "", scale ? scale : ""));
        return format(arena, "%s(%s, %s, %s)", name, image_code(printer, array),
                      join(arena, indices, ", "), value);
    }
    const char *name = helper_name(printer, &is_new, "put_%s", type),
               *native = native_vector(printer, element);
    /* Lane by lane, since a CPU does not vectorize a struct's copy. */
    const char *body =
        format(arena, "UNROLL for (int k = 0; k < %d; k++) ((global %s *)to)[k] = a.lane[k];",
               element.lanes, scalar_name(element.scalar));
    if (is_word(element))
        body = format(arena,
                      "#if VECTORS\nu32 word;\n%s(&word, 0, a);\n*(global Word *)to = "
                      "word;\n#else\n%s\n#endif",
                      pack_helper(printer, element), body);
    else if (element.lanes != 3)
        body = format(arena, "#if VECTORS && !CPU\n*(global %s *)to = (%s)(%s);\n#else\n%s\n#endif",
                      native, native, join(arena, lanes, ", "), body);
    if (is_new)
        define_helper(printer, element.scalar == SCALAR_F64, "void", name,
                      format(arena, "global u8 *to, %s a", type), body);
    return format(arena, "%s(%s, %s)", name, address_code(printer, array, indices, false), value);
}

Strings stream_indices(Printer *printer, const Stream *stream, const char *const *coordinates) {
    Strings indices = {0};
    for (int axis = 0; axis < stream->array->rank; axis++) {
        int grid_axis = stream->pattern.grid_axis[axis];
        APPEND(printer->arena, indices,
               grid_axis == FIXED_AXIS
                   ? format(printer->arena, "%lld", (long long)stream->pattern.constant[axis])
                   : coordinates[grid_axis]);
    }
    return indices;
}
