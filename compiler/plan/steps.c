/* Small tools for writing a plan: steps, formulas and kernel parameters. */
#include "plan/planner.h"

#include <string.h>

static void add_step_list(Planner *planner, kspec_action action, const char *name,
                          const char *pattern, va_list arguments) {
    const char *formulas = format_list(planner->arena, pattern, arguments);
    APPEND(planner->arena, *planner->steps, ((Step){action, name, *formulas ? formulas : NULL}));
    if (planner->steps != &planner->op->checks || (action != KSPEC_LET && action != KSPEC_SIZE))
        return;
    int *position = NEW(planner->arena, int);
    *position = (int)planner->op->numbers.count;
    map_put(planner->arena, &planner->op->numbers, name, position);
}

void add_step(Planner *planner, kspec_action action, const char *name, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    add_step_list(planner, action, name, pattern, arguments);
    va_end(arguments);
}

const char *let(Planner *planner, const char *name, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    add_step_list(planner, KSPEC_LET, name, pattern, arguments);
    va_end(arguments);
    return name;
}

const char *by_family(Planner *planner, const char *gpu, const char *cpu) {
    return equal(gpu, cpu) ? gpu : format(planner->arena, "($cpu ? %s : %s)", cpu, gpu);
}

const char *number(Planner *planner, int64_t value) {
    return format(planner->arena, "%lld", (long long)value);
}

const char *product(Planner *planner, Strings factors) {
    return factors.count ? join(planner->arena, factors, " * ") : "1";
}

const char *all_of(Planner *planner, Strings conditions) {
    enum { LONGEST_FORMULA = 2000 }; /* half of the longest literal that C promises */
    const char *all = conditions.count ? conditions.items[0] : "1";
    for (int i = 1; i < conditions.count; i++) {
        if (strlen(all) > LONGEST_FORMULA)
            all = let(planner, format(planner->arena, "$all%d", planner->steps->count), "%s", all);
        all = format(planner->arena, "%s && %s", all, conditions.items[i]);
    }
    return all;
}

const char *larger(Planner *planner, const char *left, const char *right) {
    return left && right ? format(planner->arena, "max(%s, %s)", left, right) : left ? left : right;
}

const char *four(Planner *planner, Strings last, const char *filler) {
    Strings all = {0};
    for (int i = last.count - 4; i < last.count; i++)
        APPEND(planner->arena, all, i < 0 ? filler : last.items[i]);
    return join(planner->arena, all, ", ");
}

const char *own_name(Planner *planner, const char *label, const char *word) {
    return format(planner->arena, "$%s%s", label, word);
}

static const char *add_parameter(Planner *planner, const char *label, const char *word,
                                 const char *type, Step step) {
    const char *name = format(planner->arena, "%s%s", label, word);
    const char *declaration = format(planner->arena, "%s%s", type, name);
    /* A chain may read the result of one of its sinks. */
    if (!map_claim(planner->arena, &planner->parameter_names, name)) return name;
    Strings *lines = &planner->plan->parameters;
    if (label == planner->last_label)
        declaration = format(planner->arena, "%s, %s", lines->items[--lines->count], declaration);
    APPEND(planner->arena, *lines, declaration);
    planner->last_label = label;
    Type value = type_named(replace(planner->arena, type, " ", ""));
    int bytes = equal(type, "long4 ") || (value.lanes > 1 && type_size(value) > 8) ? 32 : 8;
    planner->argument_bytes = (planner->argument_bytes + 2 * bytes - 1) / bytes * bytes;
    APPEND(planner->arena, planner->arguments, step);
    return name;
}

const char *pass_numbers(Planner *planner, const char *label, const char *word, bool vector,
                         const char *formulas) {
    return add_parameter(planner, label, word, vector ? "long4 " : "i64 ",
                         (Step){KSPEC_ARGUMENT, own_name(planner, label, word), formulas});
}

const char *pass_buffer(Planner *planner, const char *label, const char *word, const char *type,
                        const char *buffer) {
    return add_parameter(planner, label, word, replace(planner->arena, type, "SELF_", label),
                         (Step){KSPEC_ARGUMENT, buffer, NULL});
}

const char *pass_scratch(Planner *planner, const char *label, const char *word, const char *type,
                         const char *bytes) {
    const char *name = own_name(planner, label, word);
    add_step(planner, KSPEC_SCRATCH, name, "%s", bytes);
    return pass_buffer(planner, label, word, format(planner->arena, "global %s *", type), name);
}

const char *pass_view(Planner *planner, const Array *array, bool gathered) {
    Arena *arena = planner->arena;
    const char *name = array->name, *label = array->label;
    /* An array that is read anywhere shares no byte with an output. */
    const char *data = array->is_image
                           ? NULL
                           : pass_buffer(planner, label, "data",
                                         gathered ? "global u8 *UNALIASED " : "global u8 *", name);
    Strings pitches = {0}, shape = {0}, pitch_lanes = {0}, shape_lanes = {0};
    for (int axis = 0; axis < MAX_RANK; axis++) {
        bool has_pitch = axis + 1 < array->rank && data,
             has_extent = axis < array->rank && gathered;
        APPEND(arena, shape, has_extent ? format(arena, "%s.shape%d", name, axis) : "0");
        APPEND(arena, shape_lanes, has_extent ? format(arena, "%sshape.s%d", label, axis) : "0");
        if (axis + 1 == MAX_RANK) break;
        APPEND(arena, pitches, has_pitch ? format(arena, "%s.pitch%d", name, axis) : "0");
        APPEND(arena, pitch_lanes,
               has_pitch ? format(arena, "%slayout.s%d", label, axis + 1) : "0");
    }
    const char *start = "0";
    if (data && array->rank < 2)
        start =
            format(arena, "%s + %s", data,
                   pass_numbers(planner, label, "layout", false, format(arena, "%s.offset", name)));
    else if (data)
        start =
            format(arena, "%s + %s.s0", data,
                   pass_numbers(planner, label, "layout", true,
                                format(arena, "%s.offset, %s", name, join(arena, pitches, ", "))));
    if (gathered && array->rank)
        pass_numbers(planner, label, "shape", true, join(arena, shape, ", "));
    /* Only a list of all zeros needs the call, which can cost NVIDIA's compiler registers. */
    return format(arena,
                  data && gathered && array->rank > 1 ? "{%s, {%s}, {%s}}"
                                                      : "view_of(%s, (long3)(%s), (long4)(%s))",
                  start, join(arena, pitch_lanes, ", "), join(arena, shape_lanes, ", "));
}

void add_setting(Planner *planner, Instance *instance, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    APPEND(planner->arena, instance->settings, format_list(planner->arena, pattern, arguments));
    va_end(arguments);
}

void add_skeletons(Planner *planner, Strings *list, const char *names) {
    while (*names) {
        size_t length = strcspn(names, " ");
        APPEND(planner->arena, *list, arena_string(planner->arena, names, length));
        names += length + (names[length] == ' ');
    }
}

void add_once(Arena *arena, Strings *list, const char *item) {
    for (int i = 0; i < list->count; i++)
        if (equal(list->items[i], item)) return;
    APPEND(arena, *list, item);
}
