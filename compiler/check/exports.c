/* Checks the names that a module puts into C programs: each must be valid, free and unique. */
#include "check/checker.h"

#include "ir/c_names.h"

#include <string.h>

static bool claim(Checker *checker, Map *taken, const char *name, Span span) {
    const Span *other = map_get(taken, name);
    if (other) {
        report(checker->diagnostics, span, "the generated name '%s' would be used twice", name);
        note(checker->diagnostics, *other, "it is also generated from this");
        return false;
    }
    if (is_taken_in_c(name) || is_in_c_library(checker->arena, name)) {
        report(checker->diagnostics, span, "the generated name '%s' already has a meaning in C",
               name);
        hint(checker->diagnostics, "rename this, or open the file with 'module other_name;'");
        return false;
    }
    Span *kept = NEW(checker->arena, Span);
    *kept = span;
    map_put(checker->arena, taken, name, kept);
    return true;
}

static bool check_module_name(Checker *checker, Span span) {
    const char *name = checker->module->name;
    if (can_name_module(checker->arena, name)) return true;
    report(checker->diagnostics, span,
           "'%s' cannot name a module, since it begins the names of C functions", name);
    hint(checker->diagnostics, "open the file with 'module some_name;'");
    return false;
}

/* An #include has no escapes. */
static void check_file_name(Checker *checker, const Source *source) {
    const char *name = checker->module->stem;
    bool has_trigraph = false;
    for (const char *marks = strstr(name, "??"); marks; marks = strstr(marks + 1, "??"))
        has_trigraph |= marks[2] && strchr("=()!<>'-", marks[2]);
    if (has_trigraph || strpbrk(name, "\"\r\n"))
        report(checker->diagnostics, (Span){source, 0, 0},
               "C cannot include a header whose name has a quotation mark, a line break or a "
               "trigraph; rename this file");
}

void check_exports(Checker *checker, Span module_span) {
    static const char *const suffixes[] = {"", "_host", "_host_pitched", "_ref"};
    Arena *arena = checker->arena;
    const Module *module = checker->module;
    Map taken = {0};
    check_file_name(checker, module_span.source);
    if (!module->ops.count && !module->constants.count) return;
    if (!check_module_name(checker, module_span)) return;
    for (int i = 0; i < module->constants.count; i++)
        claim(checker, &taken, constant_macro(arena, module, module->constants.items[i].name),
              module->constants.items[i].span);
    for (int i = 0; i < module->ops.count; i++) {
        const Op *op = module->ops.items[i];
        bool first_instance =
            op->generic_name && (i == 0 || module->ops.items[i - 1]->span.start != op->span.start);
        if (first_instance)
            claim(checker, &taken, format(arena, "%s_%s", module->name, op->generic_name),
                  op->span);
        for (int j = 0; j < COUNT_OF(suffixes); j++)
            if (!claim(checker, &taken,
                       format(arena, "%s_%s%s", module->name, op->name, suffixes[j]), op->span))
                break;
    }
}
