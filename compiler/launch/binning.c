#include "launch/binning.h"

#include "ir/node.h"
#include "launch/arguments.h"

int runtime_scalar(Scalar scalar) {
    return (int)scalar - SCALAR_U8 + 1 - (scalar > SCALAR_UNTYPED_INTEGER) -
           (scalar > SCALAR_UNTYPED_FLOAT);
}

static void check_integer_range(Builder *builder, const Binning *binning, const Formula *low,
                                const Formula *high) {
    Arena *arena = builder->arena;
    const char *label = binning->label;
    Range room = scalar_range(binning->sample.scalar);
    let(builder, own_name(builder, label, "width"), "distance(%f, %f)", low, high);
    const Formula *least = formula(arena, "max(%f, %f)", low, wide_formula(arena, room.low)),
                  *most = formula(arena, binning->closed ? "min(%f, %f)" : "min(before(%f), %f)",
                                  high, wide_formula(arena, room.high)),
                  *some = let(builder, own_name(builder, label, "some"), "%f <= %f", least, most);
    let(builder, own_name(builder, label, "first"), "%f ? %f : 1", some, least);
    let(builder, own_name(builder, label, "last"), "%f ? %f : 0", some, most);
}

static const Formula *name_part(Builder *builder, const Binning *binning, const char *word,
                                const Expression *part) {
    return let(builder, own_name(builder, binning->label, word), "%f",
               spec_formula(builder->arena, part));
}

void check_binning_at_launch(Builder *builder, const Binning *binning) {
    Arena *arena = builder->arena;
    const Formula *bins = name_part(builder, binning, "bins", binning->bins),
                  *low = name_part(builder, binning, "low", binning->low),
                  *high = name_part(builder, binning, "high", binning->high);
    if (!is_constant(binning->bins))
        step(builder, KSPEC_REQUIRE,
             format(arena, "the number of bins, %s, is {}; it must be from 1 to %d",
                    span_text(arena, binning->bins->span), MAX_BINS),
             "%f >= 1 && %f <= %d, %f", bins, bins, MAX_BINS, bins);
    if (!is_constant(binning->low) || !is_constant(binning->high))
        step(builder, KSPEC_REQUIRE,
             format(arena, "the range %s is {}..{}; its end must be above its start",
                    span_text(arena, binning->span)),
             "%f < %f, %f, %f", low, high, low, high);
    if (binning->by_edges)
        step(builder, KSPEC_EDGES, own_name(builder, binning->label, "edges"), "%d, %f, %f, %f, %d",
             runtime_scalar(binning->sample.scalar), bins, low, high, binning->closed);
    else check_integer_range(builder, binning, low, high);
}

int range_check(Arena *arena, const Checks *checks, const Binning *binning, bool high) {
    const Formula *name =
        map_get(&checks->names, format(arena, "$%s%s", binning->label, high ? "high" : "low"));
    return name->step - 1;
}

static const char *bind_edges(Builder *builder, BinningPlan *plan) {
    const char *label = plan->binning->label, *edges = own_name(builder, label, "edges");
    plan->exact = define(builder, own_name(builder, label, "exact"), "%s", edges);
    return pass_named(builder, label, "edges", "global const u64 *", edges);
}

static const char *bind_integers(Builder *builder, BinningPlan *plan) {
    Arena *arena = builder->arena;
    const char *label = plan->binning->label, *bins = own_name(builder, label, "bins"),
               *width = own_name(builder, label, "width");
    const Formula *each =
        let(builder, own_name(builder, label, "step"), "%s >= 1 << 32 || %s %% %s ? 0 : %s / %s",
            width, width, bins, width, bins);
    plan->method = define(builder, own_name(builder, label, "method"),
                          "%s >= 1 << 32 ? 2 : !%f || %f != power(%f)", width, each, each, each);
    Range room = scalar_range(plan->binning->sample.scalar);
    define(builder, own_name(builder, label, "complete"), "$%sfirst == %f && $%slast == %f", label,
           wide_formula(arena, room.low), label, wide_formula(arena, room.high));
    define(builder, own_name(builder, label, "displaced"), "$%slow != 0", label);
    const char *range =
        pass_numbers(builder, label, "range",
                     list_of(builder, "$%sfirst, $%slast, $%slow, %s", label, label, label, width));
    const char *ratio = pass_numbers(
        builder, label, "ratio",
        list_of(builder, "%s, %f == 1 ? %s / %s : 0, %f ? fraction(%s, %s) : 0, max(%f, 1)", bins,
                plan->method, bins, width, plan->method, bins, width, each));
    return format(arena, "%s, %s", range, ratio);
}

BinningPlan bind_binning(Builder *builder, const Binning *binning) {
    BinningPlan plan = {.binning = binning};
    const char *arguments = (binning->by_edges ? bind_edges : bind_integers)(builder, &plan);
    plan.initializer = format(builder->arena, "%sbins(%s)", binning->label, arguments);
    return plan;
}
