/* Scans and lists: the sinks whose result at a point depends on all points before it. */
#include "launch/sinks.h"

#include "launch/arguments.h"
#include "launch/cuts.h"
#include "schedule/sinks.h"

enum { CACHED_BYTES = 16 << 20 };

static const char *pass_totals(Builder *builder, const Sink *sink, const Formula *count) {
    return pass_scratch(builder, sink->label, "totals", "SELF_Value",
                        list_of(builder, "%f * %d", count, partial_bytes(sink)));
}

/* A batch posts each 32 bits of its value in a word of 64. */
static const char *pass_posts(Builder *builder, const Sink *sink, SinkPlan *plan) {
    Arena *arena = builder->arena;
    int size = partial_bytes(sink);
    const char *totals = pass_scratch(builder, sink->label, "totals", "SELF_Value",
                                      list_of(builder, "$LOOKS_BACK ? $batches * %d : $groups * %d",
                                              (size + 3) / 4 * 8, size)),
               *queue = pass_scratch(builder, sink->label, "queue", "u32",
                                     list_of(builder, "$LOOKS_BACK * ($batches + 2) * 4"));
    add_field(builder, "global u32 *", "queue", queue);
    plan->form = let(builder, own_name(builder, sink->label, "chained"), "$LOOKS_BACK");
    plan->prepare_groups =
        larger(arena, plan->prepare_groups, formula(arena, "cover($batches, $GROUP)"));
    return format(arena, "%s, %s", totals, queue);
}

void bind_running(Builder *builder, const Sink *sink, SinkPlan *plan, const char *result) {
    plan->initializer =
        format(builder->arena, "{%s, %s}", result,
               may_look_back(builder->kernel) ? pass_posts(builder, sink, plan)
                                              : pass_totals(builder, sink, builder->plan->groups));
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
    if (sink->kind == SINK_LIST && array->role == ROLE_TEMP)
        plan->prepare_groups = formula(arena, "cover(%s.shape0, 1024)", array->name);
    bind_running(builder, sink, plan, result);
}

void bind_column_scan(Builder *builder, const Sink *sink, SinkPlan *plan) {
    define(builder, "$STREAMING", "$cpu && $points > %d", CACHED_BYTES / type_size(sink->value));
    const char *result = pass_view(builder, sink->array, false);
    plan->initializer = format(
        builder->arena, "{%s, %s}", result,
        pass_totals(builder, sink,
                    formula(builder->arena, "%s ? %s / %s * %f : 0",
                            sweep_name(builder, sink->other_sweep, "groups"),
                            sweep_name(builder, sink->sweep, "panels"),
                            sweep_name(builder, sink->sweep, "tiles"), last_extent(builder))));
}
