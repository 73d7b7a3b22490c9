#include "emit/entries.h"

#include "emit/context.h"
#include "emit/tabulated.h"
#include "schedule/sinks.h"

void print_parameters(const Printer *printer, Text *text) {
    Strings parameters = printer->plan->parameters;
    for (int i = 0; i < parameters.count; i++) {
        text->depth = 2;
        line(text, "%s%s", parameters.items[i], i + 1 < parameters.count ? "," : ") {");
    }
    text->depth = 1;
    if (printer->kernel->pass->guard) line(text, "if (HAS_ENDED(tests)) return;");
}

static void open_entry(const Printer *printer, Text *text, Task task) {
    blank_line(text);
    line(text, "KERNEL void %s(WALK_PARAMETERS%s", task_name(task),
         printer->plan->parameters.count ? "," : ") {");
    print_parameters(printer, text);
    line(text, "local u64 exchange[EXCHANGE / 8 + 1];\nWalk walk = NEW_WALK(exchange);");
}

/* Declares `given`, `state` and `shared`. */
static void print_context(const Printer *printer, Text *text) {
    const KernelPlan *plan = printer->plan;
    line(text, "local Shared shared;\nState state;\nconst Given given = {%s",
         plan->fields.count ? "" : "0};");
    for (int i = 0; i < plan->fields.count; i++)
        line(text, ".%s = %s%s", plan->fields.items[i].name, plan->fields.items[i].value,
             i + 1 < plan->fields.count ? "," : "};");
    text->depth = 1;
}

static void print_visit_grid(const Printer *printer, Text *text) {
    const Kernel *kernel = printer->kernel;
    bool slices = false;
    for (int i = 0; i < kernel->sweeps.count; i++) slices |= kernel->sweeps.items[i].sliced != NULL;
    open_entry(printer, text, TASK_VISIT);
    print_context(printer, text);
    print_lookup_start(printer, text);
    if (slices) line(text, "take_slice(&walk, steps.w);");
    if (sink_with_slabs(kernel)) line(text, "if (BY_SLABS) find_slabs(&walk, slabs);");
    line(text, "traverse(&given, &state, &walk%s, &shared, cut, steps);\n}",
         image_list(printer, false));
}

static void print_side_entry(const Printer *printer, Text *text, Task task) {
    const Kernel *kernel = printer->kernel;
    bool opened = false;
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        const char *label = sink->label;
        if (task == TASK_PREPARE ? !is_prepared(sink) : !is_merged(kernel, sink)) continue;
        if (!opened) open_entry(printer, text, task);
        opened = true;
        line(text, "const %sGiven %ssink = %s;", label, label, printer->plan->sinks[i].initializer);
        line(text, "%s%s%s(&%ssink, &walk);",
             fuses_rows(kernel) ? format(printer->arena, "if (FIRST_STAGE == %d) ", sink->stage)
                                : "",
             label, task == TASK_PREPARE ? "prepare" : "merge", label);
    }
    if (opened) line(text, "}");
}

static void print_sort_entries(const Printer *printer, Text *text, int index) {
    const char *label = printer->kernel->sinks.items[index]->label;
    line(text, "#elif SORTING == %d", index + 1);
    for (Task task = TASK_SORT_SHORT_ROWS; task < TASK_COUNT; task++) {
        open_entry(printer, text, task);
        line(text, "local %s%s room;\nconst %sSorter sorter = %s;", label,
             task == TASK_SORT_SHORT_ROWS ? "Ranks" : "Digits", label,
             printer->plan->sinks[index].sorter);
        line(text, "%s%s(&sorter, &walk, &room, cut);\n}", label, task_name(task));
    }
}

void print_entry_points(const Printer *printer, Text *text) {
    const Kernel *kernel = printer->kernel;
    bool sorts = false;
    for (int i = 0; i < kernel->sinks.count; i++) sorts |= is_sorted(kernel->sinks.items[i]);
    if (sorts) line(text, "#if !SORTING");
    print_visit_grid(printer, text);
    print_side_entry(printer, text, TASK_PREPARE);
    print_side_entry(printer, text, TASK_MERGE);
    for (int i = 0; i < kernel->sinks.count; i++)
        if (is_sorted(kernel->sinks.items[i])) print_sort_entries(printer, text, i);
    if (sorts) line(text, "#endif");
}
