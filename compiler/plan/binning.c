/* Plans how samples find their bins: by integer arithmetic, or by a table of edges. */
#include "plan/planner.h"

int runtime_scalar(Scalar scalar) {
    return (int)scalar - SCALAR_U8 + 1 - (scalar > SCALAR_UNTYPED_INTEGER);
}

static void check_integer_range(Planner *planner, const Binning *binning, const char *low,
                                const char *high) {
    const char *label = binning->label;
    Range room = scalar_range(binning->sample.scalar);
    let(planner, own_name(planner, label, "width"), "distance(%s, %s)", low, high);
    const char *least = format(planner->arena, "max(%s, %s)", low, integer_text(planner, room.low));
    const char *most =
        format(planner->arena, binning->closed ? "min(%s, %s)" : "min(before(%s), %s)", high,
               integer_text(planner, room.high));
    const char *some = let(planner, own_name(planner, label, "some"), "%s <= %s", least, most);
    let(planner, own_name(planner, label, "first"), "%s ? %s : 1", some, least);
    let(planner, own_name(planner, label, "last"), "%s ? %s : 0", some, most);
}

void check_binning_at_launch(Planner *planner, const Binning *binning) {
    Arena *arena = planner->arena;
    const char *label = binning->label, *place = span_text(arena, binning->span);
    const char *bins =
        let(planner, own_name(planner, label, "bins"), "%s", formula_text(planner, binning->bins));
    const char *low =
        let(planner, own_name(planner, label, "low"), "%s", formula_text(planner, binning->low));
    const char *high =
        let(planner, own_name(planner, label, "high"), "%s", formula_text(planner, binning->high));
    if (!is_constant(binning->bins))
        add_step(planner, KSPEC_REQUIRE,
                 format(arena, "the number of bins, %s, is {}; it must be from 1 to %d",
                        span_text(arena, binning->bins->span), MAX_BINS),
                 "%s >= 1 && %s <= %d, %s", bins, bins, MAX_BINS, bins);
    if (!is_constant(binning->low) || !is_constant(binning->high))
        add_step(planner, KSPEC_REQUIRE,
                 format(arena, "the range %s is {}..{}; its end must be above its start", place),
                 "%s < %s, %s, %s", low, high, low, high);
    if (binning->by_edges)
        add_step(planner, KSPEC_EDGES, own_name(planner, label, "edges"), "%d, %s, %s, %s, %d",
                 runtime_scalar(binning->sample.scalar), bins, low, high, binning->closed);
    else check_integer_range(planner, binning, low, high);
}

static const char *bind_edges(Planner *planner, const Binning *binning, Instance *instance) {
    Scalar scalar = binning->sample.scalar;
    bool real = is_float(binning->sample);
    add_setting(planner, instance, "typedef %s SELF_Key;", real ? scalar_name(scalar) : "i64");
    add_setting(planner, instance, "typedef %s SELF_Real;", real ? scalar_name(scalar) : "f32");
    add_setting(planner, instance, "#define SELF_KEY(sample) (%s)",
                scalar == SCALAR_U64 ? "(i64)((sample) ^ 1UL << 63)" : "sample");
    add_setting(planner, instance, "#define SELF_REAL(key, first) %s",
                real                       ? "(key)"
                : scalar_size(scalar) == 8 ? "(f32)((u64)(key) - (first))"
                                           : "(f32)(u32)((key) - (first))");
    add_step(planner, KSPEC_DEFINE, own_name(planner, binning->label, "exact"), "$%sedges",
             binning->label);
    add_skeletons(planner, &instance->skeletons, "table/edge_bins table/bin");
    return pass_buffer(planner, binning->label, "edges", "global const u64 *",
                       own_name(planner, binning->label, "edges"));
}

static const char *bind_integers(Planner *planner, const Binning *binning, Instance *instance) {
    Arena *arena = planner->arena;
    const char *label = binning->label, *bins = own_name(planner, label, "bins"),
               *width = own_name(planner, label, "width");
    const char *step =
        let(planner, own_name(planner, label, "step"), "%s >= 1 << 32 || %s %% %s ? 0 : %s / %s",
            width, width, bins, width, bins);
    const char *method = own_name(planner, label, "method");
    add_step(planner, KSPEC_DEFINE, method, "%s >= 1 << 32 ? 2 : !%s || %s != power(%s)", width,
             step, step, step);
    Range room = scalar_range(binning->sample.scalar);
    add_step(planner, KSPEC_DEFINE, own_name(planner, label, "complete"),
             "$%sfirst == %s && $%slast == %s", label, integer_text(planner, room.low), label,
             integer_text(planner, room.high));
    add_step(planner, KSPEC_DEFINE, own_name(planner, label, "displaced"), "$%slow != 0", label);
    add_setting(planner, instance, "#define SELF_CLOSED %d", binning->closed);
    add_skeletons(planner, &instance->skeletons, "table/integer_bins table/bin");
    const char *range =
        pass_numbers(planner, label, "range", true,
                     format(arena, "$%sfirst, $%slast, $%slow, %s", label, label, label, width));
    const char *ratio = pass_numbers(
        planner, label, "ratio", true,
        format(arena, "%s, %s == 1 ? %s / %s : 0, %s ? fraction(%s, %s) : 0, max(%s, 1)", bins,
               method, bins, width, method, bins, width, step));
    return format(arena, "%s, %s", range, ratio);
}

const char *bind_binning(Planner *planner, const Binning *binning, Instance *instance) {
    add_setting(planner, instance, "typedef %s SELF_Sample;", scalar_name(binning->sample.scalar));
    const char *arguments = binning->by_edges ? bind_edges(planner, binning, instance)
                                              : bind_integers(planner, binning, instance);
    return format(planner->arena, "%sbins(%s)", binning->label, arguments);
}
