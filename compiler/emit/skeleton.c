#include "emit/skeleton.h"

#include "skeletons.h"
#include "support/capacity.h"

#include <string.h>

static const char directive[] = "#include \"";

const char *skeleton_text(const char *name) {
    for (int i = 0; i < COUNT_OF(skeletons); i++)
        if (equal(skeletons[i].name, name)) return (const char *)skeletons[i].text;
    internal_fault("there is no skeleton %s", name);
}

void include_skeletons(Text *text, const char *names) {
    while (*names) {
        int length = (int)strcspn(names, " ");
        line(text, "%s%.*s.cl\"", directive, length, names);
        names += length + (names[length] == ' ');
    }
}

static void append_skeleton(Arena *arena, Map *known, const char *path, Strings *pieces) {
    const char *name = arena_string(arena, path, strcspn(path, "."));
    Strings *own = map_get(known, name);
    if (!own) {
        own = NEW(arena, Strings);
        append_pieces(arena, known, skeleton_text(name), own);
        map_put(arena, known, name, own);
    }
    for (int i = 0; i < own->count; i++) APPEND(arena, *pieces, own->items[i]);
}

static size_t line_length(const char *text) {
    size_t length = strcspn(text, "\n");
    return length + (text[length] == '\n');
}

void append_pieces(Arena *arena, Map *known, const char *text, Strings *pieces) {
    for (size_t length = 0; *text; text += length) {
        length = line_length(text);
        if (starts_with(text, directive)) {
            append_skeleton(arena, known, text + strlen(directive), pieces);
            continue;
        }
        while (text[length] && !starts_with(text + length, directive) &&
               length + line_length(text + length) <= LONGEST_LITERAL)
            length += line_length(text + length);
        if (length > LONGEST_LITERAL) length = LONGEST_LITERAL;
        APPEND(arena, *pieces, arena_string(arena, text, length));
    }
}
