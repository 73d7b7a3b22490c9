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
    if (node->type.scalar == SCALAR_U32 &&
        !node->span.source) /* a SWAR pair, whose halves then show */
        return format(printer->arena, "%#xU", (unsigned)node->values[lane].integer.low);
    return print_number(printer->arena, node->type.scalar, node->values[lane],
                        printer->opencl ? "L" : "LL");
}

/* Clang makes a hidden global of more than 16 constant bytes, and NVIDIA's compiler reads that from
 * address 0 unless it has folded every access. A call in the list keeps the global from being made.
 */
const char *lanes_list(Printer *printer, Type type, Strings lanes, bool are_constant) {
    if (are_constant && printer->opencl && type_size(type) > 16) {
        bool is_new = false;
        const char *lane = scalar_name(type.scalar),
                   *name = helper_name(printer, &is_new, "same_%s", lane);
        if (is_new)
            define_helper(printer, type.scalar == SCALAR_F64, lane, name,
                          format(printer->arena, "%s a", lane), "a");
        lanes.items[0] = format(printer->arena, "%s(%s)", name, lanes.items[0]);
    }
    return lanes.count == 1 ? lanes.items[0]
                            : format(printer->arena, "{{%s}}", join(printer->arena, lanes, ", "));
}

static Strings constant_lanes(const Printer *printer, const Expression *node) {
    Strings lanes = {0};
    for (int lane = 0; lane < node->type.lanes; lane++)
        APPEND(printer->arena, lanes, print_lane(printer, node, lane));
    return lanes;
}

const char *print_table_entry(Printer *printer, const Expression *node) {
    return lanes_list(printer, node->type, constant_lanes(printer, node), false);
}

const char *print_initializer(Printer *printer, const Expression *node) {
    return is_constant(node) ? lanes_list(printer, node->type, constant_lanes(printer, node), true)
                             : print_text(printer, node);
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
