/* Checks what the launcher works out on the host: extents, grid bounds, bins and ranges. */
#include "check/checker.h"

#include <float.h>
#include <math.h>

static bool is_launch_operation(const Expression *node) {
    Opcode code = node->operation->code;
    if (code == OP_FUNCTION) return is_one_of(node->operation->name, "sqrt floor ceil");
    return code < OP_SIGN && code != OP_COMPLEMENT && code != OP_BIT_XOR && code != OP_BIT_OR;
}

static void find_fault(Visitor *visitor, Expression *node) {
    const Expression **fault = visitor->context;
    const Variable *variable = node->variable;
    bool allowed = is_constant(node) || is_error(node->type) || node->kind == EXPRESSION_SELECT ||
                   (node->kind == EXPRESSION_CONVERT && !is_bool(node->type)) ||
                   (node->kind == EXPRESSION_OPERATION && is_launch_operation(node)) ||
                   (variable && (variable->kind == VARIABLE_SIZE ||
                                 variable->kind == VARIABLE_SCALAR || variable->formula));
    if (!*fault && (!allowed || node->type.lanes > 1)) *fault = node;
}

static Expression *check_formula(Checker *checker, const Syntax *syntax, bool allow_floats) {
    bool outer = checker->frame->in_formula;
    checker->frame->in_formula = true;
    Expression *node = check_expression(checker, syntax);
    node = settle(checker, node, is_float(node->type) ? SCALAR_F64 : SCALAR_I64);
    checker->frame->in_formula = outer;

    const Expression *fault = NULL;
    visit_expression(&(Visitor){.expression = find_fault, .context = (void *)&fault}, node);
    if (fault) {
        report(checker->diagnostics, fault->span, "'%s' cannot be worked out before the launch",
               written(checker, fault->span));
        hint(checker->diagnostics, "use sizes, scalar parameters and constants, with + - * / %% << "
                                   ">> & ?: min max clamp abs");
    } else if (is_bool(node->type) || (is_float(node->type) && !allow_floats)) {
        report(checker->diagnostics, node->span, "expected %s, but this is a %s",
               allow_floats ? "a number" : "an integer", is_bool(node->type) ? "bool" : "float");
    } else {
        return node;
    }
    return failure(checker, syntax->span);
}

Expression *try_formula(Checker *checker, const Syntax *syntax) {
    Diagnostics *real = checker->diagnostics, trial = {.text.arena = checker->arena,
                                                       .errors = MAX_ERRORS + 1,
                                                       .warnings = MAX_ERRORS};
    checker->diagnostics = &trial;
    Expression *formula = check_formula(checker, syntax, true);
    checker->diagnostics = real;
    return is_error(formula->type) ? NULL : formula;
}

Expression *check_extent(Checker *checker, const Syntax *syntax) {
    Expression *extent = check_formula(checker, syntax, false);
    if (!is_constant(extent)) return extent;
    if (wide_compare(extent->values[0].integer, size_range(ANY_SIZES).high) > 0) {
        report(checker->diagnostics, syntax->span, "this is past the limit of 2^%d for an extent",
               SIZE_BITS);
        return failure(checker, syntax->span);
    }
    return integer_node(checker->arena, SCALAR_I64, syntax->span,
                        wide_max(wide(0), extent->values[0].integer));
}

Binning *check_binning(Checker *checker, Expression *bins, const Syntax *range, Span span) {
    Binning *binning = NEW(checker->arena, Binning);
    *binning = (Binning){.bins = bins, .span = span};
    if (is_constant(bins) && (integer_value(bins) < 1 || integer_value(bins) > MAX_BINS)) {
        report(checker->diagnostics, bins->span, "the number of bins must be from 1 to %d",
               MAX_BINS);
        return NULL;
    }
    if (!range || is_error(bins->type)) return is_error(bins->type) ? NULL : binning;
    if (range->kind != SYNTAX_RANGE) {
        report(checker->diagnostics, range->span, "expected a range, such as 0..256 or 0.0..=1.0");
        return NULL;
    }
    binning->span = range->span;
    binning->closed = equal(range->word.text, "..=");
    binning->low = check_formula(checker, part(range, 0), true);
    binning->high = check_formula(checker, part(range, 1), true);
    return is_error(binning->low->type) || is_error(binning->high->type) ? NULL : binning;
}

static double real_value(const Expression *node) {
    return is_float(node->type) ? node->values[0].real : wide_to_double(node->values[0].integer);
}

/* Bins past the first million are left for the launcher to check. */
static const char *edge_fault(Checker *checker, const Binning *binning) {
    double low = real_value(binning->low), high = real_value(binning->high), previous = -INFINITY;
    if (!isfinite(low) || !isfinite(high) || !isfinite(high - low))
        return "its bounds and its width must be finite";
    if (high <= low) return "its end must be above its start";
    int64_t bins = is_constant(binning->bins) ? integer_value(binning->bins) : 1;
    /* Edges that are several of f32's steps apart cannot round to one value. */
    double largest = fmax(fabs(low), fabs(high));
    if (largest < FLT_MAX && (high - low) / (double)bins > 4 * FLT_EPSILON * largest + FLT_MIN)
        return NULL;
    for (int64_t k = 0; k <= bins && k < 1 << 20; k++) {
        if (k % 256 == 255 && !afford(checker, 1, binning->span)) return NULL;
        double edge = k == bins ? high : low + (double)k * ((high - low) / (double)bins);
        if (binning->sample.scalar == SCALAR_F32) edge = (float)edge;
        if (!isfinite(edge)) return "its bounds must be finite in f32";
        if (edge <= previous) return "it is too narrow for this many bins, so two edges are equal";
        previous = edge;
    }
    return NULL;
}

static const char *width_fault(const Binning *binning) {
    Wide width = wide_subtract(binning->high->values[0].integer, binning->low->values[0].integer);
    if (wide_sign(width) <= 0) return "its end must be above its start";
    return wide_bits(width) > 64 ? "its width must fit u64" : NULL;
}

void complete_binning(Checker *checker, Binning *binning, Type sample) {
    binning->sample = sample;
    if (!binning->low) {
        Range range = scalar_range(sample.scalar);
        binning->low = integer_node(checker->arena, SCALAR_I64, binning->span, range.low);
        binning->high =
            integer_node(checker->arena, SCALAR_I64, binning->span, wide_add(range.high, wide(1)));
    }
    binning->by_edges =
        is_float(sample) || is_float(binning->low->type) || is_float(binning->high->type);
    APPEND(checker->arena, checker->frame->op->binnings, binning);
    if (!is_constant(binning->low) || !is_constant(binning->high)) return;
    const char *fault = binning->by_edges ? edge_fault(checker, binning) : width_fault(binning);
    if (fault)
        report(checker->diagnostics, binning->span, "this range cannot be binned: %s", fault);
}
