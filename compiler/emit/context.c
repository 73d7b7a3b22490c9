#include "emit/context.h"

#include "emit/skeleton.h"

#include <string.h>

const char *image_list(const Printer *printer, bool with_types) {
    Text list = {.arena = printer->arena};
    for (int i = 0; i < printer->plan->images.count; i++) {
        Field image = printer->plan->images.items[i];
        append(&list, format(printer->arena, ", %s%s", with_types ? image.type : "", image.name));
    }
    return text_string(&list);
}

const char *context_parameters(const Printer *printer) {
    return format(printer->arena, "const Given *given, State *state, Walk *walk%s",
                  image_list(printer, true));
}

const char *context_arguments(const Printer *printer) {
    return format(printer->arena, "given, state, walk%s", image_list(printer, false));
}

const char *when_stage(const Printer *printer, unsigned stages) {
    Strings tests = {0};
    for (int stage = 0; stage < printer->kernel->count && fuses_rows(printer->kernel); stage++)
        if (stages >> stage & 1)
            APPEND(printer->arena, tests, format(printer->arena, "walk->stage == %d", stage));
    return tests.count ? format(printer->arena, "if (%s) ", join(printer->arena, tests, " || "))
                       : "";
}

const char *point_axis(const Printer *printer, int grid_axis) {
    static const char *const names[] = {"volume", "plane", "row", "column"};
    return names[MAX_RANK - printer->kernel->pass->rank + grid_axis];
}

const char *scaled(Arena *arena, int64_t scale, const char *value) {
    return scale == 1 ? value : format(arena, "%lld * %s", (long long)scale, value);
}

void print_struct(Text *text, const char *name, Strings members) {
    enum { SHORT_LIST = 70 };
    const char *together = join(text->arena, members, " ");
    if (!members.count) line(text, "typedef int %s; /* empty */", name);
    else if (strlen(together) <= SHORT_LIST)
        line(text, "typedef struct { %s } %s;", together, name);
    else line(text, "typedef struct {\n%s\n} %s;", join(text->arena, members, "\n"), name);
}

void print_given_type(Printer *printer, Text *text) {
    Strings members = {0};
    for (int i = 0; i < printer->plan->fields.count; i++) {
        Field field = printer->plan->fields.items[i];
        if (type_named(field.type).lanes > 1) print_type(printer, type_named(field.type));
        APPEND(printer->arena, members, format(printer->arena, "%s %s;", field.type, field.name));
    }
    print_struct(text, "Given", members);
}

void print_instance(Text *text, const char *label, const Text *settings, const char *skeletons) {
    line(text, "#define SELF(name) %s##name", label);
    append(text, replace(text->arena, text_string(settings), "SELF_", label));
    include_skeletons(text, skeletons);
    line(text, "#undef SELF\n");
}
