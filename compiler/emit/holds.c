/* Prints what a traversal works out once for a column or a row, and holds for their points. */
#include "emit/printer.h"

static const char *held_place(Printer *printer, const Held *held) {
    return format(printer->arena, "state->%s%s", held->label, held->by_column ? "[at.column]" : "");
}

bool find_held(Printer *printer, const Expression *node, Code *code) {
    for (int i = 0; i < printer->held.count; i++) {
        const Held *held = &printer->held.items[i];
        if (held->let || node != (held->bilinear ? held->bilinear : held->node)) continue;
        *code = (Code){held->bilinear ? format(printer->arena, "%sblend(&state->%s, at.column)",
                                               held->label, held->label)
                                      : held_place(printer, held),
                       PRECEDENCE_PRIMARY, is_narrow(printer, node->type, node->range)};
        return true;
    }
    return false;
}

void print_held_members(Printer *printer, Text *text, const PassPlan *plan, Strings *members) {
    Arena *arena = printer->arena;
    for (int i = 0; i < plan->held.count; i++) {
        const Held *held = &plan->held.items[i];
        if (held->bilinear) {
            Instance instance = {.label = held->label};
            APPEND(arena, instance.skeletons, "common/resampler");
            print_instance(printer, text, &instance, resampler_settings(printer, held->bilinear));
        }
        APPEND(arena, *members,
               held->bilinear ? format(arena, "%sLines %s;", held->label, held->label)
                              : format(arena, "%s %s%s;",
                                       value_type(printer, held->node->type, held->node->range),
                                       held->label, held->by_column ? "[RUN]" : ""));
    }
}

static void print_held(Printer *printer, Text *text, const Held *held) {
    if (held->let) {
        print_block(printer, text, (Block){(Statement **)&held->let, 1});
        return;
    }
    const char *value = print_text(printer, held->node);
    if (held->bilinear)
        line(text, "%s%s(&state->%s, %s, %s, %s);", held->label,
             held->by_column ? "enter_column" : "enter_row", held->label,
             access_to(printer, held->bilinear->array).arguments,
             held->by_column ? "at.column" : "count", value);
    else line(text, "%s = %s;", held_place(printer, held), value);
}

static void print_hold(Printer *printer, Text *text, const PassPlan *plan, const Hold *hold,
                       const char *head) {
    blank_line(text);
    line(text, "INLINE void %s {", head);
    print_coordinates(printer, text, plan);
    for (int i = 0; i < plan->pass->streams.count; i++)
        if (hold->reads[i])
            print_stream_load(printer, text, plan, plan->pass->streams.items[i], false);
    printer->held = (HeldValues){hold->values.items, 0};
    for (; printer->held.count < hold->values.count; printer->held.count++)
        print_held(printer, text, &hold->values.items[printer->held.count]);
    line(text, "}");
}

void print_holds(Printer *printer, Text *text, const PassPlan *plan) {
    if (plan->column_hold.values.count)
        print_hold(printer, text, plan, &plan->column_hold, "hold_column(CONTEXT, Place at)");
    if (plan->row_hold.values.count)
        print_hold(printer, text, plan, &plan->row_hold, "hold_row(CONTEXT, Place at, int count)");
    printer->held = plan->held;
}
