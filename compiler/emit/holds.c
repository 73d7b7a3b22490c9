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

/* What traversal/held_temp.cl needs to know. */
static void print_temp_settings(Printer *printer, Text *text, const PassPlan *plan) {
    const Array *temp = plan->temp;
    struct WindowAxis rows = plan->temp_window->axes[0];
    line(text, "typedef %s TempElement;\ntypedef %s TempLane;\n#define TEMP_LANES %d",
         print_type(printer, temp->element), scalar_name(temp->element.scalar),
         temp->element.lanes);
    line(text, "#define TEMP_BACK (%lld + %s)\n#define TEMP_LINES (TEMP_BACK + %lld + %s)",
         (long long)-rows.low, rows.back ? rows.back : "0", (long long)rows.high + 1,
         rows.back ? rows.ahead : "0");
    line(
        text, "#define TEMP_ROW %s",
        border_helper(printer, is_periodic(temp->border) ? temp->border : BORDER_CLAMP, "index_t"));
    if (temp->outside) line(text, "#define TEMP_OUTSIDE %s", print_text(printer, temp->outside));
    blank_line(text);
}

void print_held_members(Printer *printer, Text *text, const PassPlan *plan, Strings *members) {
    Arena *arena = printer->arena;
    if (plan->temp) {
        print_temp_settings(printer, text, plan);
        /* The padding keeps a CPU's lines in different sets of its cache. */
        APPEND(arena, *members, "TempLane lines[TEMP_LINES][TEMP_LANES][RUN + 32 * CPU];");
    }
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

static void print_hold(Printer *printer, Text *text, const PassPlan *plan, bool by_column) {
    blank_line(text);
    line(text, by_column ? "INLINE void hold_column(CONTEXT, Place at) {"
                         : "INLINE void hold_row(CONTEXT, Place at, int count) {");
    for (const Phase *phase = plan->phases; phase < plan->phases + plan->phase_count; phase++) {
        const Hold *hold = by_column ? &phase->column_hold : &phase->row_hold;
        if (!hold->values.count) continue;
        open_phase(printer, text, plan, phase);
        for (int i = 0; i < plan->pass->streams.count; i++)
            if (hold->reads[i])
                print_stream_load(printer, text, plan, plan->pass->streams.items[i], false);
        printer->held = (HeldValues){hold->values.items, 0};
        for (; printer->held.count < hold->values.count; printer->held.count++)
            print_held(printer, text, &hold->values.items[printer->held.count]);
        if (is_chain(plan)) line(text, "}");
    }
    line(text, "}");
}

void print_holds(Printer *printer, Text *text, const PassPlan *plan) {
    if (plan->holds_columns) print_hold(printer, text, plan, true);
    if (plan->holds_rows) print_hold(printer, text, plan, false);
    printer->held = plan->held;
}
