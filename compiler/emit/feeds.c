#include "emit/feeds.h"

#include "emit/context.h"
#include "schedule/sinks.h"

static const char *when_active(const Printer *printer, const Sink *sink) {
    Arena *arena = printer->arena;
    if (printer->kernel->sweeps.count <= 1) return "";
    /* With a look-back, only sweep 1 is sure to visit every point. */
    if (!sink->other_sweep && may_look_back(printer->kernel)) return "if (SWEEP == LOOKS_BACK) ";
    if (!sink->other_sweep) return format(arena, "if (SWEEP == %d) ", sink->sweep);
    if (!is_table(sink))
        return format(arena, "if (SWEEP == %d || SWEEP == %d) ", sink->sweep, sink->other_sweep);
    return format(arena, "if (SWEEP == (%sform == 1 ? %d : 0)) ", sink->label, sink->other_sweep);
}

static const char *call_text(const Printer *printer, const char *when, const Sink *sink,
                             const char *function, const char *arguments) {
    const char *label = sink->label;
    return format(printer->arena, "%s%s%s(&given->%ssink, &state->%s, walk%s);", when, label,
                  function, label, label, arguments);
}

static void print_call(Printer *printer, Text *text, const Sink *sink, const char *function,
                       const char *arguments) {
    line(text, "%s",
         call_text(printer, when_active(printer, sink), sink, function,
                   format(printer->arena, ", %s, %s", printer->kernel->pipeline ? "at.place" : "at",
                          arguments)));
}

void print_feed(Printer *printer, Text *text, const Statement *feed) {
    Arena *arena = printer->arena;
    const Sink *sink = sink_for(printer->kernel, feed);
    const char *before = "", *function = "feed";
    if (sink->kind == SINK_TABLE) {
        Expressions indices = feed->target->operands;
        Strings texts = {0};
        for (int i = indices.count - MAX_RANK; i < indices.count; i++)
            APPEND(arena, texts,
                   i < 0 ? "0"
                         : format(arena, "TABLE_INDEX(%s)", print_text(printer, indices.items[i])));
        before = format(arena, "(Point){%s}, ", join(arena, texts, ", "));
    } else if (sink->feeding == FEED_QUEUED) {
        function = "feed_queued";
        before = format(arena, "&state->%squeue, ", sink->label);
    } else if (sink->feeding == FEED_JOINED) {
        function = "feed_nested";
        before = format(arena, "&%sjoined, ", sink->label);
    }
    const char *fed = print_text(printer, feed->value);
    if (feed->key)
        fed = format(arena, "%skeyed(%s, %s)", sink->label, fed, print_text(printer, feed->key));
    print_call(printer, text, sink, function, format(arena, "%s%s", before, fed));
}

static bool joins_in(const Sink *sink, const Stage *stage) {
    return sink->feeding == FEED_JOINED && sink->stage == stage->number &&
           stage->level == LEVEL_POINT;
}

void print_feeding_block(Printer *printer, Text *text, const Stage *stage) {
    const Kernel *kernel = printer->kernel;
    for (int i = 0; i < kernel->sinks.count; i++) {
        const char *label = kernel->sinks.items[i]->label;
        if (joins_in(kernel->sinks.items[i], stage))
            line(text, "%sValue %sjoined = %sidentity();", label, label, label);
    }
    print_block(printer, text, stage->pass->body);
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        if (!joins_in(sink, stage)) continue;
        line(text, "#if CPU");
        print_call(printer, text, sink, "feed", format(printer->arena, "%sjoined", sink->label));
        line(text, "#endif");
    }
}

/* Whether its skeletons declare local memory of their own, which they are given as they start. */
static bool has_shared(const Sink *sink) {
    return is_table(sink) || sink->kind == SINK_LIST || sink->kind == SINK_RECORDS;
}

void list_sink_members(const Printer *printer, Strings *state, Strings *shared) {
    Arena *arena = printer->arena;
    for (int i = 0; i < printer->kernel->sinks.count; i++) {
        const Sink *sink = printer->kernel->sinks.items[i];
        const char *label = sink->label;
        APPEND(arena, *state, format(arena, "%sState %s;", label, label));
        if (sink->feeding == FEED_QUEUED)
            APPEND(arena, *state, format(arena, "%sQueue %squeue;", label, label));
        if (has_shared(sink)) APPEND(arena, *shared, format(arena, "%sShared %s;", label, label));
    }
}

/* Those that its skeletons define: before the walk, after each step of it, after each panel or row,
 * and at its end. */
static const char *hooks_of(const Kernel *kernel, const Sink *sink) {
    if (is_table(sink)) return "start finish";
    if (sink->kind == SINK_RAGGED_ROWS) return "start step turn finish";
    if (!needs_panels(sink)) return "start step finish";
    return folds_rows_in_panels(kernel, sink) ? "start step" : "start step turn";
}

static void print_hook(Printer *printer, Text *text, const char *hook) {
    Arena *arena = printer->arena;
    const Kernel *kernel = printer->kernel;
    bool starts = equal(hook, "start");
    Strings calls = {0};
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        const char *when = fuses_rows(kernel) && !starts ? when_stage(printer, 1U << sink->stage)
                                                         : when_active(printer, sink);
        if (sink->feeding == FEED_QUEUED && equal(hook, "step"))
            APPEND(arena, calls,
                   call_text(printer, when, sink, "drain",
                             format(arena, ", &state->%squeue", sink->label)));
        if (is_one_of(hook, hooks_of(kernel, sink)))
            APPEND(arena, calls,
                   call_text(printer, when, sink, hook,
                             starts && has_shared(sink)
                                 ? format(arena, ", &shared->%s", sink->label)
                                 : ""));
    }
    line(text, calls.count ? "INLINE void %s_all(%s%s) {\n%s\n}" : "INLINE void %s_all(%s%s) {%s}",
         hook, context_parameters(printer), starts ? ", local Shared *shared" : "",
         join(arena, calls, "\n"));
}

void print_sink_hooks(Printer *printer, Text *text) {
    static const char *const hooks[] = {"start", "step", "turn", "finish"};
    blank_line(text);
    for (int i = 0; i < COUNT_OF(hooks) && printer->kernel->sinks.count; i++)
        print_hook(printer, text, hooks[i]);
}
