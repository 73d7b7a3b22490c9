/* The helpers that take elements out of words, and put them in. */
#include "emit/printer.h"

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
