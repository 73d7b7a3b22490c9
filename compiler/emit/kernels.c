/* Prints a module's OpenCL C: shared helpers, then a section for each pass, then the traversals,
 * which call into whichever section the build selects. */
#include "emit/printer.h"

void print_instance(Printer *printer, Text *text, const Instance *instance,
                    const char *definitions) {
    Arena *arena = printer->arena;
    Text own = {.arena = arena};
    for (int i = 0; i < instance->settings.count; i++)
        line(&own, "%s", instance->settings.items[i]);
    if (*definitions) line(&own, "%s", definitions);
    for (int i = 0; i < instance->skeletons.count; i++) {
        blank_line(&own);
        append(&own, skeleton_text(instance->skeletons.items[i]));
    }
    append(text, replace(arena, own.data, "SELF_", instance->label));
    blank_line(text);
}

/* What the skeletons need of the spec: the types, and how values are joined. */
static const char *sink_definitions(Printer *printer, const Sink *sink) {
    Arena *arena = printer->arena;
    Strings lines = {0};
    const char *name = sink->value_name;
    APPEND(arena, lines,
           format(arena, "typedef %s SELF_Fed;", print_type(printer, sink->array->fed)));
    if (name) {
        APPEND(arena, lines,
               format(arena, "typedef %s SELF_%s;", print_type(printer, sink->value), name));
        APPEND(arena, lines,
               format(arena, "#define SELF_identity() ((SELF_%s)%s)", name,
                      print_initializer(printer, sink->identity)));
        APPEND(arena, lines,
               format(arena, "#define SELF_join %s",
                      join_function(printer, sink->array, sink->value)));
    } else {
        APPEND(arena, lines,
               format(arena, "#define SELF_WORST %s",
                      print_number(arena, sink->value.scalar, sink->identity->values[0], "L")));
    }
    if (sink->array->reducer == REDUCER_SCAN)
        APPEND(arena, lines,
               format(arena, "#define SELF_pack %s", pack_helper(printer, sink->value)));
    return join(arena, lines, "\n");
}

const char *when_phase(const Printer *printer, const PassPlan *plan, unsigned phases) {
    Strings tests = {0};
    for (int phase = 0; phase < plan->phase_count && is_chain(plan); phase++)
        if (phases >> phase & 1)
            APPEND(printer->arena, tests, format(printer->arena, "walk->phase == %d", phase));
    return tests.count ? format(printer->arena, "if (%s) ", join(printer->arena, tests, " || "))
                       : "";
}

void print_struct(Text *text, const char *name, Strings members) {
    if (members.count)
        line(text, "typedef struct {\n%s\n} %s;\n", join(text->arena, members, "\n"), name);
    else line(text, "/* Empty. */\ntypedef int %s;\n", name);
}

/* A macro in which each item starts a line. */
static void print_list(Text *text, const char *head, Strings items, const char *tail) {
    Text lines = {.arena = text->arena};
    line(&lines, "#define %s", head);
    lines.depth = 1;
    for (int i = 0; i < items.count; i++)
        line(&lines, "%s%s", items.items[i], i + 1 < items.count ? "," : tail);
    lines.data[lines.length - 1] = '\0';
    append(text, format(text->arena, "%s\n", replace(text->arena, lines.data, "\n", " \\\n")));
}

static void print_types(Printer *printer, Text *text, const PassPlan *plan) {
    Arena *arena = printer->arena;
    Strings given = {0}, values = {0}, states = {0}, shared = {0};
    const char *context = "const Given *given, State *state, Walk *walk",
               *passed = "given, state, walk";
    for (int i = 0; i < plan->fields.count; i++) {
        Field field = plan->fields.items[i];
        if (type_named(field.type).lanes > 1) print_type(printer, type_named(field.type));
        APPEND(arena, given, format(arena, "%s %s;", field.type, field.name));
        APPEND(arena, values, format(arena, ".%s = %s", field.name, field.value));
    }
    for (int i = 0; i < plan->sinks.count; i++) {
        const char *label = plan->sinks.items[i]->instance.label;
        APPEND(arena, states, format(arena, "%sState %s;", label, label));
        if (plan->sinks.items[i]->queues)
            APPEND(arena, states, format(arena, "%sQueue %squeue;", label, label));
        if (plan->sinks.items[i]->hooks & HOOK_SHARES)
            APPEND(arena, shared, format(arena, "%sShared %s;", label, label));
    }
    for (int i = 0; i < plan->images.count; i++) {
        context = format(arena, "%s, %s%s", context, plan->images.items[i].type,
                         plan->images.items[i].name);
        passed = format(arena, "%s, %s", passed, plan->images.items[i].name);
    }
    print_held_members(printer, text, plan, &states);
    print_list(text, plan->parameters.count ? "PARAMETERS ," : "PARAMETERS", plan->parameters, "");
    print_list(text, values.count ? "GIVEN {" : "GIVEN {0}", values, "}");
    line(text, "#define CONTEXT %s\n#define IN_CONTEXT %s\n", context, passed);
    print_struct(text, "Given", given);
    print_struct(text, "State", states);
    print_struct(text, "Shared", shared);
    print_block_type(printer, text, plan);
}

const char *hook_name(int hook) {
    static const char *const names[CALLED_HOOKS] = {"prepare", "start",  "step",
                                                    "turn",    "finish", "merge"};
    return names[hook];
}

static void print_sink_hooks(Printer *printer, Text *text, const PassPlan *plan) {
    blank_line(text);
    for (int hook = 0; hook < CALLED_HOOKS; hook++) {
        bool in_sweep = 1 << hook != HOOK_PREPARE && 1 << hook != HOOK_MERGE,
             starts = 1 << hook == HOOK_START;
        Strings calls = {0};
        for (int i = 0; i < plan->sinks.count; i++) {
            const Sink *sink = plan->sinks.items[i];
            const char *label = sink->instance.label,
                       *state = in_sweep ? format(printer->arena, "&state->%s, ", label) : "";
            const char *shared = starts && sink->hooks & HOOK_SHARES
                                     ? format(printer->arena, ", &shared->%s", label)
                                     : "";
            const char *when = is_chain(plan) && !starts
                                   ? when_phase(printer, plan, 1U << sink->phase)
                               : in_sweep ? when_active(printer, sink)
                                          : "";
            if (sink->queues && 1 << hook == HOOK_STEP)
                APPEND(printer->arena, calls,
                       format(printer->arena, "%s%sdrain(&given->%ssink, %swalk, &state->%squeue);",
                              when, label, label, state, label));
            if (sink->hooks >> hook & 1)
                APPEND(printer->arena, calls,
                       format(printer->arena, "%s%s%s(&given->%ssink, %swalk%s);", when, label,
                              hook_name(hook), label, state, shared));
        }
        line(text,
             calls.count ? "INLINE void %s_all(CONTEXT%s) {\n%s\n}"
                         : "INLINE void %s_all(CONTEXT%s) {%s}",
             hook_name(hook), starts ? ", local Shared *shared" : "",
             join(printer->arena, calls, "\n"));
    }
}

static void print_pass(Printer *printer, Text *text, const Op *op, const PassPlan *plan) {
    blank_line(text);
    line(text, "/* ---- %s, %s of %d */\n#ifdef %s", op->name, passes_text(printer->arena, plan),
         op->passes.count, plan->section);
    print_features(text, plan);
    for (int i = 0; i < plan->common.count; i++) need_skeleton(printer, plan->common.items[i]);
    for (int i = 0; i < plan->binnings.count; i++)
        print_instance(printer, text, &plan->binnings.items[i], "");
    for (int i = 0; i < plan->sinks.count; i++) {
        const Sink *sink = plan->sinks.items[i];
        line(text, "/* The sink of %s. */", sink->array->name);
        print_instance(printer, text, &sink->instance, sink_definitions(printer, sink));
    }
    print_types(printer, text, plan);
    print_sink_hooks(printer, text, plan);
    print_block_hooks(printer, text, plan);
    printer->unrolls = plan->unrolls;
    printer->pass = plan;
    print_holds(printer, text, plan);
    print_visits(printer, text, plan);
    printer->held.count = 0;
    line(text, "#endif");
}

const char *emit_kernels(Arena *arena, const Module *module, OpPlan *const *plans) {
    static const char *const traversals[] = {
        "traversal/points", "traversal/held_temp", "traversal/blocks", "traversal/runs",
        "traversal/bands",  "traversal/tiles",     "traversal/chunks", "traversal/panels",
        "traversal/rows",   "traversal/kernels"};
    Printer printer = {
        .arena = arena, .opencl = true, .helpers.arena = arena, .print_feed = print_feed};
    Text passes = {.arena = arena};
    PassPlans all = {0};
    for (int i = 0; i < module->ops.count; i++) {
        for (int j = 0; j < plans[i]->passes.count; j++) {
            PassPlan *plan = plans[i]->passes.items[j];
            print_pass(&printer, &passes, plans[i]->op, plan);
            APPEND(arena, all, plan);
        }
    }
    if (!passes.length)
        return format(arena, "%s\n/* It has no generated kernels. */\n", banner(arena, module));
    for (int i = 0; i < COUNT_OF(traversals); i++) {
        blank_line(&passes);

        append(&passes, skeleton_text(traversals[i]));
    }
    Map settled = settle_features(arena, all);
    const char *whole = format(arena, "%s\n%s\n%s", skeleton_text("common/prelude"),
                               text_string(&printer.helpers), passes.data);
    return format(arena, "%s\n\n%s", banner(arena, module), prune(arena, whole, &settled));
}
