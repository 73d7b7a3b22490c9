/* Constants, spelled so that every C and OpenCL C compiler gives them the same type and bits. */
#include "emit/printer.h"

#include <math.h>

static const char *print_real(Arena *arena, bool single, double value) {
    if (single) value = (float)value;
    if (isfinite(value))
        return format(arena, "%s%s", shortest_decimal(arena, value, single), single ? "f" : "");
    return format(arena, "%s%s%s", value < 0 ? "-" : "", single ? "" : "(double)",
                  isnan(value) ? "NAN" : "INFINITY");
}

/* NULL for an untyped integer that no type holds. */
const char *print_number(Arena *arena, Scalar scalar, Value value, const char *long_suffix) {
    if (is_float(scalar_type(scalar))) return print_real(arena, scalar == SCALAR_F32, value.real);
    Range range = {value.integer, value.integer};
    const char *digits = wide_text(arena, value.integer);
    if (scalar == SCALAR_U32) return format(arena, "%sU", digits);
    if (scalar == SCALAR_U64 || !range_fits(range, SCALAR_I64))
        return range_fits(range, SCALAR_U64) ? format(arena, "%sU%s", digits, long_suffix) : NULL;
    const char *suffix = range_fits(range, SCALAR_I32) ? "" : long_suffix;
    int64_t whole = wide_to_i64(value.integer);
    if (whole == INT64_MIN || whole == INT32_MIN)
        return format(arena, "(%lld%s - 1)", (long long)whole + 1, suffix);
    return format(arena, "%s%s", digits, suffix);
}

static const char *print_lane(const Printer *printer, const Expression *node, int lane) {
    if (is_bool(node->type)) return node->values[lane].integer.low ? "true" : "false";
    if (node->type.scalar == SCALAR_U32 && !node->span.source) /* twins, whose halves then show */
        return format(printer->arena, "%#xU", (unsigned)node->values[lane].integer.low);
    return print_number(printer->arena, node->type.scalar, node->values[lane],
                        printer->opencl ? "L" : "LL");
}

const char *print_initializer(Printer *printer, const Expression *node) {
    if (!is_constant(node)) return print_text(printer, node);
    Strings lanes = {0};
    for (int lane = 0; lane < node->type.lanes; lane++)
        APPEND(printer->arena, lanes, print_lane(printer, node, lane));
    return lanes.count == 1 ? lanes.items[0]
                            : format(printer->arena, "{{%s}}", join(printer->arena, lanes, ", "));
}

Code print_constant(Printer *printer, const Expression *node) {
    const char *text = print_initializer(printer, node);
    if (node->type.lanes > 1)
        return (Code){format(printer->arena, "(%s)%s", print_type(printer, node->type), text),
                      PRECEDENCE_PRIMARY, false};
    bool narrow = node->type.scalar == SCALAR_I64 && range_fits(node->range[ANY_SIZES], SCALAR_I32);
    return (Code){
        text, *text == '-' || starts_with(text, "(double)") ? PRECEDENCE_UNARY : PRECEDENCE_PRIMARY,
        narrow};
}
