/* Checks histograms' bins and calls of `bin`. The launcher prepares a range that is made of
 * formulas. One that only the device knows is *computed*: the kernels work out each sample's bin
 * from it. */
#include "check/checker.h"

#include <float.h>
#include <math.h>

/* Whether it names an array, something of a body's, or what is not declared yet, as a temp may be.
 */
static bool needs_device(const Checker *checker, const Syntax *syntax) {
    for (int i = 0; syntax && i < syntax->parts.count; i++)
        if (needs_device(checker, part(syntax, i))) return true;
    if (!syntax || syntax->kind != SYNTAX_NAME) return false;
    const Symbol *symbol = lookup(checker, syntax->word.text);
    if (!symbol) return !is_one_of(syntax->word.text, FLOAT_NAMES);
    return symbol->array ? symbol->array->role != ROLE_CONSTANT
                         : symbol->variable && (symbol->variable->kind >= VARIABLE_GRID ||
                                                symbol->variable->counter);
}

Binning *check_binning(Checker *checker, Expression *bins, const Syntax *range, Span span) {
    Binning *binning = NEW(checker->arena, Binning);
    *binning = (Binning){.bins = bins, .span = span};
    if (is_constant(bins) && (integer_value(bins) < 1 || integer_value(bins) > MAX_BINS)) {
        report(checker->diagnostics, bins->span, "the number of bins must be from 1 to %d",
               MAX_BINS);
        return NULL;
    }
    if (counter_of(bins)) {
        report(checker->diagnostics, bins->span, "the number of bins cannot change with '%s'",
               counter_of(bins)->name);
        return NULL;
    }
    if (!range || is_error(bins->type)) return is_error(bins->type) ? NULL : binning;
    if (range->kind != SYNTAX_RANGE) {
        report(checker->diagnostics, range->span, "expected a range, such as 0..256 or 0.0..=1.0");
        return NULL;
    }
    binning->span = range->span;
    binning->closed = equal(range->word.text, "..=");
    if (needs_device(checker, range)) {
        binning->computed = range;
        binning->low = integer_node(checker->arena, SCALAR_I64, range->span, wide(0));
        binning->high = bins;
        return binning;
    }
    binning->low = check_formula(checker, part(range, 0), SCALAR_F64);
    binning->high = check_formula(checker, part(range, 1), SCALAR_F64);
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

static void complete_binning(Checker *checker, Binning *binning, Type sample) {
    binning->sample = sample = binning->computed ? scalar_type(SCALAR_I64) : sample;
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

/* Of the ends and the sample together. */
static Scalar computing_scalar(Expression *const *values) {
    Range all = values[0]->range[ANY_SIZES];
    for (int i = 0; i < 3; i++) {
        if (is_float(values[i]->type)) return SCALAR_F64;
        all = range_hull(all, values[i]->range[ANY_SIZES]);
    }
    return range_fits(all, SCALAR_I64)   ? SCALAR_I64
           : range_fits(all, SCALAR_U64) ? SCALAR_U64
                                         : SCALAR_ERROR;
}

/* Kernels get a number of bins that is not constant from the launcher, which has checked it. */
static Expression *bins_for_kernels(Checker *checker, const Binning *binning) {
    if (is_constant(binning->bins)) return binning->bins;
    Variable *variable = NEW(checker->arena, Variable);
    Range range = {wide(1), wide(MAX_BINS)};
    *variable = (Variable){.kind = VARIABLE_DERIVED,
                           .label = claim_label(checker, "bins", false),
                           .type = scalar_type(SCALAR_I64),
                           .range = {range, range},
                           .formula = binning->bins};
    variable->name = format(checker->arena, "$%scount", variable->label);
    APPEND(checker->arena, checker->frame->op->derived, variable);
    return variable_node(checker->arena, variable, binning->bins->span);
}

static Expression *check_end(Checker *checker, const Syntax *syntax) {
    Expression *end = check_expression(checker, syntax);
    end = settle(checker, end, is_float(end->type) ? SCALAR_F64 : SCALAR_ERROR);
    if (is_error(end->type) || (!is_bool(end->type) && end->type.lanes == 1)) return end;
    report(checker->diagnostics, end->span, "an end of a range is one number, but this is %s",
           describe(checker, end->type));
    return failure(checker, end->span);
}

static Expression *computed_bin(Checker *checker, Binning *binning, Expression *sample, Span span) {
    Arena *arena = checker->arena;
    Expression *parts[] = {sample, check_end(checker, part(binning->computed, 0)),
                           check_end(checker, part(binning->computed, 1)),
                           bins_for_kernels(checker, binning), NULL};
    if (is_error(parts[1]->type) || is_error(parts[2]->type) ||
        !afford(checker, printed_nodes(parts[1]) + printed_nodes(parts[2]), span))
        return failure(checker, span);
    Type type = scalar_type(computing_scalar(parts));
    if (is_error(type)) {
        report(checker->diagnostics, binning->span,
               "no integer type holds this range and its samples");
        hint(checker->diagnostics, "cast them all to i64, or all to u64");
        return failure(checker, span);
    }
    for (int end = 1; end <= 2; end++)
        parts[end] = retyped_node(arena, EXPRESSION_CONVERT, parts[end], type);
    if (is_float(type)) { /* an operand of its own, so that the division can be held */
        Expression *width = apply_operation(checker, operation_with(OP_SUBTRACT), binning->span,
                                            (Expression *[]){parts[2], parts[1]});
        parts[4] = apply_operation(checker, operation_with(OP_DIVIDE), binning->span,
                                   (Expression *[]){width, parts[3]});
    }
    Expression *node = new_node(arena, EXPRESSION_BIN, with_scalar(sample->type, SCALAR_I64), span,
                                4 + is_float(type), parts);
    node->binning = binning;
    return finish_node(arena, node);
}

/* The range of a histogram means what it would between passes, whatever a body has declared. */
static Expression *binned_sample(Checker *checker, Array *array, Expression *value) {
    Frame *frame = checker->frame;
    if (!array->binning->computed || is_error(value->type)) return value;
    LIST(Symbol *) hidden = {0};
    for (; frame->scope.latest && frame->scope.latest->depth > frame->item_depth;
         frame->scope.latest = frame->scope.latest->earlier) {
        map_put(checker->arena, &frame->scope.names, frame->scope.latest->word.text,
                frame->scope.latest->shadowed);
        APPEND(checker->arena, hidden, frame->scope.latest);
    }
    if (afford(checker, hidden.count + array->binning->computed->descendants, value->span))
        value = computed_bin(checker, array->binning, value, value->span);
    while (hidden.count--) {
        frame->scope.latest = hidden.items[hidden.count];
        map_put(checker->arena, &frame->scope.names, frame->scope.latest->word.text,
                frame->scope.latest);
    }
    return value;
}

Expression *check_sample(Checker *checker, Array *array, Expression *value) {
    Type *first = &usage_of(checker, array)->sample;
    if (!is_error(*first)) return binned_sample(checker, array, coerce(checker, value, *first));
    value = settle(checker, value, SCALAR_ERROR);
    int channels = array->channels ? array->channels : 1;
    const char *type = describe(checker, value->type);
    if (is_error(value->type)) return value;
    if (is_bool(value->type)) {
        report(checker->diagnostics, value->span, "a histogram counts numbers, not bools");
        hint(checker->diagnostics, "u8(%s) gives 0 or 1", written(checker, value->span));
    } else if (value->type.lanes != channels) {
        report(checker->diagnostics, value->span, "'%s' has %d channel%s, but %s has %d lane%s",
               array->name, channels, plural(channels), type, value->type.lanes,
               plural(value->type.lanes));
        hint(checker->diagnostics, "declare it with 'channels = %d', or feed it other lanes",
             value->type.lanes);
    } else if (!array->binning->low &&
               (is_float(value->type) || scalar_size(value->type.scalar) > 2)) {
        report(checker->diagnostics, value->span, "'%s' needs a range to count %s samples",
               array->name, type);
        note(checker->diagnostics, array->binning->span, "add one here, such as 'range = %s'",
             is_float(value->type) ? "0.0..=1.0" : "0..256");
    } else {
        *first = value->type;
        complete_binning(checker, array->binning, scalar_type(value->type.scalar));
        array->fed = with_scalar(value->type, array->binning->sample.scalar);
        return binned_sample(checker, array, value);
    }
    return value;
}

Expression *check_bin(Checker *checker, const Syntax *call) {
    if (!expect_arguments(checker, call, 3)) return failure(checker, call->span);
    if (!checker->frame->pass) {
        report(checker->diagnostics, call->span,
               "'bin' works only inside a pass, because the launcher prepares its edges");
        return failure(checker, call->span);
    }
    Expression *sample = settle(checker, check_expression(checker, part(call, 0)), SCALAR_ERROR);
    Binning *binning =
        check_binning(checker, check_extent(checker, part(call, 1)), part(call, 2), call->span);
    if (is_bool(sample->type))
        report(checker->diagnostics, sample->span, "'bin' takes a number, not a bool");
    if (!binning || is_error(sample->type) ||
        !afford(checker, NODES_PER_SKELETON + (sample->type.lanes - 1) * printed_nodes(sample),
                call->span))
        return failure(checker, call->span);
    binning->label = claim_label(checker, "bin", false);
    complete_binning(checker, binning, scalar_type(sample->type.scalar));
    if (binning->computed) return computed_bin(checker, binning, sample, call->span);
    Expression *node = new_node(checker->arena, EXPRESSION_BIN,
                                with_scalar(sample->type, SCALAR_I64), call->span, 1, &sample);
    node->binning = binning;
    return finish_node(checker->arena, node);
}
