/* Plans scans and lists: the sinks whose result at a point depends on all points before it. */
#include "plan/planner.h"

enum { CACHED_BYTES = 16 << 20 };

static void describe_ordered(Planner *planner, Sink *sink) {
    const Array *array = sink->array;
    bool scans = sink->kind == SINK_SCAN,
         rounds = scans && array->combine == OP_ADD && is_float(array->fed);
    if (rounds) describe_total(planner, sink, array->fed);
    else describe_tally(planner, sink, scans ? array->fed : scalar_type(SCALAR_I64));
    add_setting(planner, &sink->instance, "enum { SELF_BY_ROWS = %d, SELF_EXCLUSIVE = %d };",
                scans && array->rank > 1, array->exclusive);
    add_skeletons(planner, &sink->instance.skeletons,
                  rounds  ? "order/running order/float_scan"
                  : scans ? "order/prefix order/running order/scan"
                          : "order/prefix order/list");
    sink->hooks = HOOK_START | HOOK_STEP | HOOK_FINISH |
                  (!scans && array->role == ROLE_TEMP ? HOOK_PREPARE : 0);
}

static void bind_ordered(Planner *planner, Sink *sink, const char **prepare_groups,
                         const char **merge_groups) {
    Arena *arena = planner->arena;
    const Array *array = sink->array;
    const char *label = array->label, *result = NULL;
    if (sink->kind == SINK_SCAN) {
        result = pass_view(planner, array, false);
    } else {
        const char *data = pass_buffer(planner, label, "data", "global u8 *", array->name);
        const char *offset =
            pass_numbers(planner, label, "layout", false, format(arena, "%s.offset", array->name));
        result = format(
            arena, "(global %sFed *)(%s + %s), %s", label, data, offset,
            pass_numbers(planner, label, "room", false, format(arena, "%s.shape0", array->name)));
    }
    sink->given = format(arena, "{%s, %s}", result,
                         pass_scratch(planner, label, "totals", "SELF_Value",
                                      format(arena, "$groups * %d", type_size(sink->value))));
    *prepare_groups =
        sink->hooks & HOOK_PREPARE ? format(arena, "cover(%s.shape0, 1024)", array->name) : NULL;
    *merge_groups = NULL;
}

const SinkPlanner *ordered_planner(void) {
    static const SinkPlanner planner = {describe_ordered, bind_ordered};
    return &planner;
}

static void describe_column_scan(Planner *planner, Sink *sink) {
    describe_total(planner, sink, sink->array->fed);
    add_setting(planner, &sink->instance, "enum { SELF_EXCLUSIVE = %d };", sink->array->exclusive);
    add_skeletons(planner, &sink->instance.skeletons, "order/running order/column_scan");
    add_skeletons(planner, &planner->plan->common, "order/streaming");
    add_step(planner, KSPEC_DEFINE, "$STREAMING", "$cpu && $points > %d",
             CACHED_BYTES / type_size(sink->value));
    sink->hooks = HOOK_START | HOOK_STEP | HOOK_TURN;
}

static void bind_column_scan(Planner *planner, Sink *sink, const char **prepare_groups,
                             const char **merge_groups) {
    const char *result = pass_view(planner, sink->array, false);
    const char *bytes = format(planner->arena, "%s ? %s / %s * %s * %d : 0",
                               sweep_name(planner, sink->other_sweep, "groups"),
                               sweep_name(planner, sink->sweep, "panels"),
                               sweep_name(planner, sink->sweep, "tiles"),
                               planner->bounds[planner->pass->rank - 1], type_size(sink->value));
    sink->given = format(planner->arena, "{%s, %s}", result,
                         pass_scratch(planner, sink->array->label, "totals", "SELF_Value", bytes));
    *prepare_groups = *merge_groups = NULL;
}

const SinkPlanner *column_scan_planner(void) {
    static const SinkPlanner planner = {describe_column_scan, bind_column_scan};
    return &planner;
}
