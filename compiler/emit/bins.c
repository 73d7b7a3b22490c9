/* Prints how a sample finds its bin. */
#include "emit/printer.h"

static const char *binning_value(const Printer *printer, const Binning *binning, const char *word,
                                 const char *field) {
    return launch_value(printer, format(printer->arena, "$%s%s", binning->label, word), field);
}

const char *reference_bin(Printer *printer, const Binning *binning, const char *sample) {
    Arena *arena = printer->arena;
    const char *bins = binning_value(printer, binning, "bins", "integer"),
               *type = scalar_name(binning->sample.scalar);
    if (binning->by_edges) {
        need_skeleton(printer, "reference/edge_bins");
        return format(arena, "kspec_edge_bin((f64)(%s), %s, %s, %s, %s, %s)", sample, bins,
                      binning_value(printer, binning, "low", "real"),
                      binning_value(printer, binning, "high", "real"),
                      binning->closed ? "true" : "false",
                      binning->sample.scalar == SCALAR_F32 ? "true" : "false");
    }
    need_skeleton(printer, "reference/integer_bins");
    bool is_new = false;
    const char *name = helper_name(printer, &is_new, "bin_%s", type);
    if (is_new)
        define_helper(printer, false, "i64", name,
                      format(arena, "%s sample, %s first, %s last, u64 low, u64 width, i64 bins",
                             type, type, type),
                      "sample < first || sample > last ? -1 : kspec_integer_bin((u64)sample - low, "
                      "width, bins)");
    return format(arena, "%s(%s, %s, %s, %s, %s, %s)", name, sample,
                  binning_value(printer, binning, "first", "integer"),
                  binning_value(printer, binning, "last", "integer"),
                  binning_value(printer, binning, "low", "integer"),
                  binning_value(printer, binning, "width", "integer"), bins);
}

/* The last edge that is at most the sample. A guess in f32 stands if it is further from a whole
 * number than all roundings together could have moved it, and otherwise starts the search. */
static const char *edge_search(Printer *printer, bool single) {
    bool is_new = false;
    const char *name = helper_name(printer, &is_new, "bin_among_%s_edges", single ? "f32" : "f64");
    const char *body =
        "const f32 scale = 1 / (f32)step, guess = ((f32)a - (f32)low) * scale;\n"
        "const f32 largest = (f32)(high > -low ? high : -low);\n"
        "const f32 margin = (largest * 0x1p-22f + 0x1p-120f) * scale + (f32)bins * 0x1p-20f;\n"
        "const bool inside = scale > 0 && guess > 0 && guess < (f32)bins;\n"
        "i32 first = 0, last = (i32)bins - 1, next = inside ? (i32)guess : 0;\n"
        "if (inside && guess - (f32)next > margin && guess - (f32)next < 1 - margin) return next;\n"
        "const f64 top = ($T)high;\n"
        "if (high < low) return -1;\n"
        "if (!(a >= ($T)(low + 0 * step) && (closed ? a <= top : a < top))) return -1;\n"
        "if (next > last) next = last;\n"
        "if (a >= ($T)(low + next * step)) first = next++;\n"
        "else last = --next;\n"
        "while (first < last) {\n"
        "if (a >= ($T)(low + next * step)) first = next;\n"
        "else last = next - 1;\n"
        "next = first + (last - first + 1) / 2;\n"
        "}\n"
        "return first;";
    if (is_new)
        define_helper(printer, true, "i64", name,
                      "f64 a, f64 low, f64 high, i64 bins, f64 step, bool closed",
                      replace(printer->arena, body, "$T", single ? "f32" : "f64"));
    return name;
}

/* A product past 64 bits is compared in two halves, by bisection. */
static const char *share_search(Printer *printer, const char *type) {
    Arena *arena = printer->arena;
    bool is_new = false;
    const char *high_half =
                   scalar_helper(printer, operation_with(OP_MULTIPLY_HIGH), SCALAR_U64, "u64"),
               *name = helper_name(printer, &is_new, "bin_among_%s", type);
    const char *body =
        "if (a < low || (closed ? a > high : a >= high)) return -1;\n"
        "if (a == high) return (i64)bins - 1;\n"
        "const u64 offset = (u64)a - (u64)low, width = (u64)high - (u64)low;\n"
        "if (offset >> 32 == 0) return (i64)(offset * bins / width);\n"
        "u64 first = 0, last = bins - 1;\n"
        "while (first < last) {\n"
        "const u64 next = first + (last - first + 1) / 2, edge = $H(next, width), own = $H(offset, "
        "bins);\n"
        "if (edge < own || (edge == own && next * width <= offset * bins)) first = next;\n"
        "else last = next - 1;\n"
        "}\n"
        "return (i64)first;";
    if (is_new)
        define_helper(printer, false, "i64", name,
                      replace(arena, "$T a, $T low, $T high, u64 bins, bool closed", "$T", type),
                      replace(arena, body, "$H", high_half));
    return name;
}

static const char *computed_body(Printer *printer, const Expression *node) {
    Type ends = operand(node, 1)->type;
    const char *search = is_float(ends)
                             ? edge_search(printer, operand(node, 0)->type.scalar == SCALAR_F32)
                             : share_search(printer, scalar_name(ends.scalar));
    return lanes_literal(printer, node->type,
                         format(printer->arena, "%s(a%s, b, c, d, %s%s)", search,
                                node->type.lanes > 1 ? ".lane[#]" : "", is_float(ends) ? "e, " : "",
                                node->binning->closed ? "true" : "false"));
}

static const char *bin_of(Printer *printer, const Binning *binning, const char *sample) {
    return printer->opencl ? format(printer->arena, "%sbin(&given->%s, %s)", binning->label,
                                    binning->label, sample)
                           : reference_bin(printer, binning, sample);
}

Code print_bin(Printer *printer, const Expression *node, const Code *operands) {
    Code sample = operands[0];
    if (node->binning->computed)
        return call_vector_helper(printer, node, operands,
                                  node->binning->closed ? "closed_bin" : "open_bin", computed_body);
    if (node->type.lanes == 1)
        return cast_code(printer, "i64", primary(bin_of(printer, node->binning, sample.text)));
    const char *lane =
        format(printer->arena, "%s.lane[@]", parenthesized(printer, sample, PRECEDENCE_PRIMARY));
    return primary(
        lanes_literal(printer, node->type,
                      replace(printer->arena, bin_of(printer, node->binning, lane), "@", "#")));
}
