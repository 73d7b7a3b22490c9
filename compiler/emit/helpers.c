/* Types and small functions that generated code needs, each printed once. */
#include "emit/printer.h"

#include "emit/skeleton.h"

#include <string.h>

/* Text that is already laid out, for devices with `feature` or, if that is NULL, for all. A device
 * without f64 or images must still build the module's other ops. */
static void add_text(Printer *printer, const char *feature, const char *text) {
    /* One-liners stand together. */
    if (feature || strchr(text, '\n')[1]) blank_line(&printer->helpers);
    append(&printer->helpers, feature && printer->opencl
                                  ? format(printer->arena, "#ifdef %s\n%s#endif\n", feature, text)
                                  : text);
    if (feature || strchr(text, '\n')[1]) blank_line(&printer->helpers);
}

void add_definition(Printer *printer, bool uses_f64, const char *definition) {
    Text text = {.arena = printer->arena};
    line(&text, "%s", definition);
    add_text(printer,
             uses_f64                            ? "cl_khr_fp64"
             : strstr(definition, " image2d_t ") ? "__IMAGE_SUPPORT__"
                                                 : NULL,
             text.data);
}

const char *print_type(Printer *printer, Type type) {
    const char *name = type_name(printer->arena, type);
    if (type.lanes > 1 && map_claim(printer->arena, &printer->printed, name))
        add_definition(printer, type.scalar == SCALAR_F64,
                       format(printer->arena, "typedef struct { %s lane[%d]; } %s;",
                              scalar_name(type.scalar), type.lanes, name));
    return name;
}

const char *helper_name(Printer *printer, bool *is_new, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *name = format_list(printer->arena, pattern, arguments);
    va_end(arguments);
    /* In C, helpers share a file with functions that the user named. */
    if (!printer->opencl) name = format(printer->arena, "kspec_%s", name);
    *is_new = map_claim(printer->arena, &printer->printed, name);
    return name;
}

void define_helper(Printer *printer, bool uses_f64, const char *result, const char *name,
                   const char *parameters, const char *body) {
    enum { SHORT_LINE = 96 };
    Arena *arena = printer->arena;
    const char *head =
        format(arena, "%s %s%s%s(%s)", printer->opencl ? "INLINE" : "KSPEC_INLINE", result,
               result[strlen(result) - 1] == '*' ? "" : " ", name, parameters);
    if (!strchr(body, ';')) body = format(arena, "return %s;", body);
    bool one_line = !strchr(body, '\n') && strlen(head) + strlen(body) + 5 <= SHORT_LINE;
    add_definition(printer, uses_f64,
                   format(arena, one_line ? "%s { %s }" : "%s {\n%s\n}", head, body));
}

void need_skeleton(Printer *printer, const char *name) {
    if (!map_claim(printer->arena, &printer->printed, name)) return;
    if (printer->opencl) include_skeletons(&printer->helpers, name);
    else add_text(printer, NULL, skeleton_text(name));
}

const char *launch_value(const Printer *printer, const char *name, const char *field) {
    const int *position = map_get(&printer->checks->numbers, name);
    return position ? format(printer->arena, "numbers[%d].%s", *position, field) : name;
}

/* `pattern` spells one lane, with `#` for its number. */
const char *lanes_literal(Printer *printer, Type type, const char *pattern) {
    Strings lanes = {0};
    for (int lane = 0; lane < type.lanes; lane++)
        APPEND(printer->arena, lanes,
               replace(printer->arena, pattern, "#", format(printer->arena, "%d", lane)));
    const char *name = print_type(printer, type);
    return type.lanes == 1 ? lanes.items[0]
                           : format(printer->arena, "(%s)%s", name,
                                    lanes_list(printer, type, lanes, !strchr(pattern, '#')));
}

static const char *expand_natives(const Printer *printer, const char *form, const char *suffix) {
    for (const char *start = strstr(form, "$N("); start; start = strstr(form, "$N(")) {
        const char *name = start + strlen("$N(");
        int length = (int)strcspn(name, ")");
        form = format(printer->arena, printer->opencl ? "%.*sNATIVE(%.*s, %s)%s" : "%.*s%.*s%s%s",
                      (int)(start - form), form, length, name, suffix, name + length + 1);
    }
    return form;
}

const char *expand_form(Printer *printer, const char *form, Scalar scalar, const char *type) {
    Arena *arena = printer->arena;
    const char *suffix = scalar == SCALAR_F32 ? "f" : "";
    form =
        replace(arena, expand_natives(printer, form, suffix), "$F", printer->opencl ? "" : suffix);
    form = replace(arena, replace(arena, form, "$T", type), "$U",
                   scalar_name(unsigned_scalar(scalar)));
    return replace(arena, form, "$B", format(arena, "%d", 8 * scalar_size(scalar)));
}

static const char *operation_form(const Printer *printer, const Operation *operation,
                                  Scalar scalar) {
    static const char *const arguments[] = {"", "a", "a, b", "a, b, c"};
    const char *form =
        is_float(scalar_type(scalar)) ? operation->float_form : operation->integer_form;
    if (operation->reference_form && !printer->opencl) return operation->reference_form;
    if (form) return form;
    if (!operation->precedence)
        return format(printer->arena, "%s$F(%s)", operation->name, arguments[operation->arity]);
    return format(printer->arena, operation->arity == 1 ? "%sa" : "a %s b", operation->name);
}

const char *scalar_helper(Printer *printer, const Operation *operation, Scalar scalar,
                          const char *type) {
    bool is_new = false;
    const char *name = helper_name(printer, &is_new, "%s_%s",
                                   operation->word ? operation->word : operation->name, type);
    if (!is_new) return name;
    const char *form = operation_form(printer, operation, scalar);
    if (printer->opencl && scalar != SCALAR_F64 && operation->skeleton) {
        need_skeleton(printer, operation->skeleton);
        form = format(printer->arena, "inline_%s", form);
    }
    Strings parameters = {0};
    for (int i = 0; i < operation->arity; i++)
        APPEND(printer->arena, parameters, format(printer->arena, "%s %c", type, 'a' + i));
    define_helper(printer, scalar == SCALAR_F64,
                  operation->typing == TYPING_CLASSIFY ? "bool"
                  : operation->gives                   ? scalar_name(operation->gives)
                                                       : type,
                  name, join(printer->arena, parameters, ", "),
                  expand_form(printer, form, scalar, type));
    return name;
}

const char *join_helper(Printer *printer, Opcode combine, Type type) {
    const Operation *operation = operation_with(combine);
    const char *lane = scalar_helper(printer, operation, type.scalar, scalar_name(type.scalar)),
               *vector = print_type(printer, type);
    if (type.lanes == 1) return lane;
    bool is_new = false;
    const char *name = helper_name(printer, &is_new, "%s_%s",
                                   operation->word ? operation->word : operation->name, vector);
    if (is_new)
        define_helper(
            printer, type.scalar == SCALAR_F64, vector, name,
            format(printer->arena, "%s a, %s b", vector, vector),
            lanes_literal(printer, type, format(printer->arena, "%s(a.lane[#], b.lane[#])", lane)));
    return name;
}
