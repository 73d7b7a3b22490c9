#include "explain/words.h"

#include <string.h>

enum { LABEL_WIDTH = 13, PAGE_WIDTH = 100 };

/* Lowering tells its names apart by a number between dollar signs. */
static const char *without_numbers(Arena *arena, const char *text) {
    const char *mark = strchr(text, '$'), *end = mark ? strchr(mark + 1, '$') : NULL;
    if (!end || end != mark + 1 + strspn(mark + 1, "0123456789")) return text;
    return format(arena, "%.*s%s", (int)(mark - text), text, without_numbers(arena, end + 1));
}

void say(Explainer *explainer, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *rest =
        without_numbers(explainer->arena, format_list(explainer->arena, pattern, arguments));
    va_end(arguments);
    for (int indent = 0; *rest; indent = 2, explainer->label = "") {
        int length = (int)strlen(rest), room = PAGE_WIDTH - LABEL_WIDTH - indent;
        for (int cut = room; length > room && cut > 0; cut--)
            if (rest[cut] == ' ') length = cut;
        append(&explainer->text, format(explainer->arena, "  %-*s%.*s\n", LABEL_WIDTH - 2 + indent,
                                        explainer->label, length, rest));
        rest += length + (rest[length] == ' ');
    }
}

void because(Explainer *explainer, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    APPEND(explainer->arena, explainer->reasons, format_list(explainer->arena, pattern, arguments));
    va_end(arguments);
}

long long value_of(const Explainer *explainer, const Formula *name) {
    return name ? explainer->evaluated->steps.items[name->step - 1].first : -1;
}

const char *counted(const Explainer *explainer, long long count, const char *noun) {
    return format(explainer->arena, "%lld %s%s", count, noun, plural(count));
}
