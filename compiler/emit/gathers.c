/* How a CPU gathers small elements: as parts of words. See common/gather.cl. */
#include "emit/gathers.h"

#include "schedule/windows.h"

static bool gathers_words(const Printer *printer, const Array *array) {
    return printer->opencl && !array->is_owned && fits_in_word(array);
}

static const char *start_code(Printer *printer, const Array *array, const char *column) {
    int size = type_size(array->element);
    need_skeleton(printer, "common/gather");
    return format(printer->arena, "const int start = start_of_words(%d * %s, %d * %s);\n", size,
                  column, size, extent_code(printer, array, array->rank - 1));
}

static const char *word_code(Printer *printer, const Array *array, const Code *indices) {
    const char *offset = "";
    for (int axis = 0; axis + 1 < array->rank; axis++)
        offset = format(printer->arena, "%s%s * (int)view->pitch[%d] + ", offset,
                        parenthesized(printer, indices[axis], PRECEDENCE_UNARY), axis);
    return format(printer->arena, "word_at(view, %sstart)", offset);
}

/* The element in that column, from a word that has it. */
static const char *part_code(Printer *printer, const Array *array, const char *word,
                             const char *column) {
    return format(printer->arena, "%s >> 8 * (%d * %s - start)", word, type_size(array->element),
                  column);
}

Code gather_code(Printer *printer, const Array *array, const Code *indices) {
    Arena *arena = printer->arena;
    if (!gathers_words(printer, array)) return read_code(printer, array, indices, false);
    Handle handle = handle_of(printer, array);
    bool is_new = false;
    const char *name = helper_name(printer, &is_new, "gather_%s", handle.key);
    Code arguments[MAX_RANK + 1] = {{.text = handle.arguments}}, names[MAX_RANK] = {0};
    for (int axis = 0; axis < array->rank; axis++) {
        arguments[axis + 1] = indices[axis];
        names[axis] = primary(format(arena, "i%d", axis));
        handle.parameters = format(arena, "%s, index_t i%d", handle.parameters, axis);
    }
    if (is_new) {
        const Array *inside = &handle.inside;
        const char *column = names[array->rank - 1].text, *start = "const int start = 4 * ",
                   *word = word_code(printer, inside, names);
        need_skeleton(printer, "common/gather");
        if (type_size(array->element) == 4) {
            start = format(arena, "%s%s;\n", start, column);
        } else {
            start = start_code(printer, inside, column);
            word = part_code(printer, inside, word, column);
        }
        const char *type = print_type(printer, array->element),
                   *unpack = unpack_helper(printer, array->element);
        define_helper(printer, false, type, name, handle.parameters,
                      format(arena,
                             "#if GATHERS_WORDS\n%sconst u32 word = %s;\nreturn %s(&word, "
                             "0);\n#else\nreturn %s;\n#endif",
                             start, word, unpack, read_code(printer, inside, names, false).text));
    }
    return call_code(printer, name, arguments, array->rank + 1);
}

bool gathers_pairs(const Printer *printer, const Array *array) {
    return gathers_words(printer, array) && type_size(array->element) <= 2 &&
           !is_periodic(array->border);
}

const char *paired_corners(Printer *printer, const Array *array) {
    Arena *arena = printer->arena;
    bool pads = array->border == BORDER_CONSTANT;
    const char *type = print_type(printer, array->element), *rows = extent_code(printer, array, 0),
               *columns = extent_code(printer, array, 1);
    Text text = {.arena = arena};
    append(&text, start_code(printer, array, "left"));
    for (int below = 0; below < 2; below++) {
        const char *row = below ? "lower" : "upper",
                   *inside = format(arena, "(u32)%s < (u32)%s", row, rows);
        Code index = {pads ? format(arena, "%s ? %s : 0", inside, row) : row,
                      pads ? PRECEDENCE_SELECT : PRECEDENCE_PRIMARY, true};
        append(&text,
               format(arena, "const u32 %s_word = %s;\n", row, word_code(printer, array, &index)));
        for (int beside = 0; beside < 2; beside++) {
            const char *column = beside ? "right" : "left",
                       *word = part_code(printer, array, format(arena, "%s_word", row), column);
            char name = (char)('a' + 2 * below + beside);
            if (pads)
                word = format(arena, "((%s) & ((u32)%s < (u32)%s)) ? %s : padding", inside, column,
                              columns, word);
            append(&text,
                   format(arena, "const u32 %c_bits = %s;\nconst %s %c = %s(&%c_bits, 0);\n", name,
                          word, type, name, unpack_helper(printer, array->element), name));
        }
    }
    return pads ? format(arena, "u32 padding;\n%s(&padding, 0, outside);\n%s",
                         pack_helper(printer, array->element), text.data)
                : text.data;
}
