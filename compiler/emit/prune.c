/* Cuts a module's OpenCL C down to what its passes use, so that it stays short enough to read. It
 * works on whole lines, and relies on the layout of the skeletons and of the printer. */
#include "emit/printer.h"

#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* A definition with the comment above it, or any other lines at the top level. */
typedef struct Item {
    const char *name; /* that it defines */
    int first, end;
    bool used;
    struct Item *namesake;
} Item;
typedef LIST(Item *) Items;

static Strings split_lines(Arena *arena, const char *text) {
    Strings lines = {0};
    for (size_t length = 0; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        APPEND(arena, lines, arena_string(arena, text, length));
    }
    return lines;
}

static char last_character(const char *line) { return *line ? line[strlen(line) - 1] : ' '; }

static const char *name_at(Arena *arena, const char *start) {
    return arena_string(arena, start, strspn(start, NAME_CHARACTERS));
}

static const char *name_before(Arena *arena, const char *line, const char *end) {
    while (end > line && strchr(NAME_CHARACTERS, end[-1])) end--;
    return name_at(arena, end);
}

/* Of `#if NAME` or `#if !NAME`: 0 or 1, or -1 if it is not settled. */
static int settled_condition(const Map *settled, const char *line) {
    if (!starts_with(line, "#if ")) return -1;
    bool negated = line[strlen("#if ")] == '!';
    const char *value = map_get(settled, line + strlen("#if ") + negated);
    return value ? equal(value, "0") == negated : -1;
}

static bool calls_absent_hook(Arena *arena, const Map *settled, const char *line) {
    const char *call = line[0] == ' ' ? strstr(line, "(IN_CONTEXT") : NULL;
    return call && map_get(settled, name_before(arena, line, call));
}

static Strings take_settled_branches(Arena *arena, Strings lines, const Map *settled) {
    enum { MAX_DEPTH = 16 };
    int conditions[MAX_DEPTH] = {0}, depth = 0, false_ones = 0;
    Strings kept = {0};
    for (int i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        int *condition = NULL;
        if (starts_with(line, "#if")) {
            *(condition = &conditions[depth++]) = settled_condition(settled, line);
            false_ones += *condition == 0;
        } else if (depth && equal(line, "#else") && conditions[depth - 1] >= 0) {
            condition = &conditions[depth - 1];
            false_ones += *condition ? 1 : -1;
            *condition = !*condition;
        } else if (depth && equal(line, "#endif")) {
            condition = &conditions[--depth];
            false_ones -= *condition == 0;
        }
        if (!false_ones && (!condition || *condition < 0) &&
            !calls_absent_hook(arena, settled, line))
            APPEND(arena, kept, line);
    }
    return kept;
}

static int opened_braces(const char *line) {
    int opened = 0;
    for (; *line; line++) opened += (*line == '{') - (*line == '}');
    return opened;
}

/* Goes to the end of the definition that starts at `item->end`. */
static void read_definition(Arena *arena, Strings lines, Item *item) {
    const char *head = lines.items[item->end++], *line = head;
    bool is_function = starts_with(head, "INLINE "), is_type = starts_with(head, "typedef ");
    for (int depth = 0; item->end < lines.count; line = lines.items[item->end++]) {
        char last = last_character(line);
        depth += opened_braces(line);
        if (is_function || is_type ? !depth && last == (is_function ? '}' : ';') : last != '\\')
            break;
    }
    if (is_function && strchr(head, '(')) item->name = name_before(arena, head, strchr(head, '('));
    else if (is_type) item->name = name_before(arena, line, strrchr(line, ';'));
    else if (starts_with(head, "#define ")) item->name = name_at(arena, head + strlen("#define "));
    if (item->name && !*item->name) item->name = NULL; /* it was wrapped onto another line */
}

static Items find_items(Arena *arena, Strings lines, Map *definitions) {
    Items items = {0};
    for (int first = 0; first < lines.count; first = items.items[items.count - 1]->end) {
        Item *item = NEW(arena, Item);
        *item = (Item){.first = first, .end = first};
        /* A comment that opens with a rule is a heading, and stands alone. */
        if (starts_with(lines.items[first], "/* ") && !starts_with(lines.items[first], "/* ----"))
            while (!strstr(lines.items[item->end++], "*/")) continue;
        read_definition(arena, lines, item);
        APPEND(arena, items, item);
        if (!item->name) continue;
        item->namesake = map_get(definitions, item->name);
        map_put(arena, definitions, item->name, item);
    }
    return items;
}

static void use_names(Arena *arena, const char *line, const Map *definitions, Items *pending) {
    if (starts_with(line, "#ifndef ")) return;
    line += strspn(line, " ");
    if (starts_with(line, "/* ") || starts_with(line, "* ")) return;
    while (*(line += strcspn(line, NAME_CHARACTERS))) {
        const char *name = name_at(arena, line);
        for (Item *item = map_get(definitions, name); item && !item->used; item = item->namesake) {
            item->used = true;
            APPEND(arena, *pending, item);
        }
        line += strlen(name);
    }
}

/* Also drops a conditional that is left empty, with its comment, and doubled blank lines. */
static void keep_line(Arena *arena, Strings *kept, const char *line) {
    int count = kept->count;
    if (!*line && count && (!*kept->items[count - 1] || starts_with(kept->items[count - 1], "#if")))
        return;
    if (equal(line, "#endif")) {
        while (!*kept->items[count - 1] || equal(kept->items[count - 1], "#else")) count--;
        kept->count = count;
        if (starts_with(kept->items[--count], "#if")) {
            if (count && strstr(kept->items[count - 1], "*/") &&
                strchr("/ ", kept->items[count - 1][0]))
                while (!starts_with(kept->items[--count], "/* ")) continue;
            kept->count = count;
            return;
        }
    }
    APPEND(arena, *kept, line);
}

const char *prune(Arena *arena, const char *source, const Map *settled) {
    Strings lines = take_settled_branches(arena, split_lines(arena, source), settled), kept = {0};
    Map definitions = {0};
    Items items = find_items(arena, lines, &definitions), pending = {0};
    for (int i = 0; i < items.count; i++)
        if (!items.items[i]->name) APPEND(arena, pending, items.items[i]);
    for (int i = 0; i < pending.count; i++)
        for (int at = pending.items[i]->first, end = pending.items[i]->end; at < end; at++)
            use_names(arena, lines.items[at], &definitions, &pending);
    for (int i = 0; i < items.count; i++) {
        const Item *item = items.items[i];
        for (int at = item->first; at < item->end && (item->used || !item->name); at++)
            keep_line(arena, &kept, lines.items[at]);
    }
    return format(arena, "%s\n", join(arena, kept, "\n"));
}
