#include "explain/words.h"

#include <string.h>

enum { LABEL_WIDTH = 13, PAGE_WIDTH = 100 };

void say(Explainer *explainer, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *rest = format_list(explainer->arena, pattern, arguments);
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
