/* Scans and lists: the sinks whose result at a point depends on all points before it. */
#include "launch/sinks.h"

#include "launch/arguments.h"
#include "launch/cuts.h"
#include "schedule/sinks.h"

enum { CACHED_BYTES = 16 << 20 };

static void bind_totals(Builder *builder, const Sink *sink, SinkPlan *plan, const char *result,
                        const Formula *count) {
    plan->initializer =
        format(builder->arena, "{%s, %s}", result,
               pass_scratch(builder, sink->label, "totals", "SELF_Value",
                            list_of(builder, "%f * %d", count, type_size(sink->value))));
}

void bind_ordered(Builder *builder, const Sink *sink, SinkPlan *plan) {
    Arena *arena = builder->arena;
    const Array *array = sink->array;
    const char *result =
        sink->kind == SINK_SCAN ? pass_view(builder, array, false) : pass_start(builder, array);
    if (sink->kind == SINK_LIST)
        result = format(
            arena, "(global %sFed *)(%s), %s", sink->label, result,
            pass_numbers(builder, sink->label, "room", list_of(builder, "%s.shape0", array->name)));
    bind_totals(builder, sink, plan, result, builder->plan->groups);
    if (is_prepared(sink))
        plan->prepare_groups = formula(arena, "cover(%s.shape0, 1024)", array->name);
}

void bind_column_scan(Builder *builder, const Sink *sink, SinkPlan *plan) {
    define(builder, "$STREAMING", "$cpu && $points > %d", CACHED_BYTES / type_size(sink->value));
    bind_totals(builder, sink, plan, pass_view(builder, sink->array, false),
                formula(builder->arena, "%s ? %s / %s * %f : 0",
                        sweep_name(builder, sink->other_sweep, "groups"),
                        sweep_name(builder, sink->sweep, "panels"),
                        sweep_name(builder, sink->sweep, "tiles"), last_extent(builder)));
}
