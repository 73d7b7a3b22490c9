/* Prints how a kernel's body hands values to its sinks. */
#include "emit/printer.h"

const char *when_active(const Printer *printer, const Sink *sink) {
    return sink->active ? format(printer->arena, "if (%s) ", sink->active) : "";
}

static void print_call(Printer *printer, Text *text, const Sink *sink, const char *function,
                       const char *arguments) {
    const char *label = sink->instance.label;
    line(text, "%s%s%s(&given->%ssink, &state->%s, walk, at, %s);", when_active(printer, sink),
         label, function, label, label, arguments);
}

void print_feed(Printer *printer, Text *text, const Statement *feed) {
    Arena *arena = printer->arena;
    const char *label = feed->sink->instance.label, *before = "";
    if (feed->sink->kind == SINK_TABLE) {
        Expressions indices = feed->target->operands;
        Strings texts = {0};
        for (int i = indices.count - MAX_RANK; i < indices.count; i++)
            APPEND(arena, texts,
                   i < 0 ? "0"
                         : format(arena, "TABLE_INDEX(%s)", print_text(printer, indices.items[i])));
        before = format(arena, "(Point){%s}, ", join(arena, texts, ", "));
    }
    const char *function = "feed";
    if (feed->sink->queues) {
        function = "feed_queued";
        before = format(arena, "&state->%squeue, ", label);
    } else if (joins_feeds(feed->sink)) {
        function = "feed_nested";
        before = format(arena, "&%sjoined, ", label);
    }
    print_call(printer, text, feed->sink, function,
               format(arena, "%s%s", before, print_text(printer, feed->value)));
}

void print_feeding_block(Printer *printer, Text *text, const PassPlan *plan, int phase) {
    for (int i = 0; i < plan->sinks.count; i++) {
        const Sink *sink = plan->sinks.items[i];
        const char *label = sink->instance.label;
        if (joins_feeds(sink) && sink->phase == phase)
            line(text, "%sValue %sjoined = %sidentity();", label, label, label);
    }
    print_block(printer, text, plan->phases[phase].pass->body);
    for (int i = 0; i < plan->sinks.count; i++) {
        const Sink *sink = plan->sinks.items[i];
        if (!joins_feeds(sink) || sink->phase != phase) continue;
        line(text, "#if CPU");
        print_call(printer, text, sink, "feed",
                   format(printer->arena, "%sjoined", sink->instance.label));
        line(text, "#endif");
    }
}
