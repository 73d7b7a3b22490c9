#include "workbench/clause.h"

#include "syntax/tree.h"
#include "workbench/workbench.h"

#include <string.h>

static const char *const keys[KEYS] = {"group", "items", "groups", "merge"};

static void list_passes(Arena *arena, Syntax *syntax, SyntaxList *passes) {
    if (syntax && syntax->kind == SYNTAX_PASS) APPEND(arena, *passes, syntax);
    else
        for (int i = 0; syntax && i < syntax->parts.count; i++)
            list_passes(arena, part(syntax, i), passes);
}

static SyntaxList passes_in(Arena *arena, const Source *source) {
    SyntaxList passes = {0};
    list_passes(arena, parse_source(source, &(Diagnostics){.text.arena = arena}), &passes);
    return passes;
}

/* The text may have other layouts than the op's source, but has the same passes. */
static const Syntax *find_pass(Arena *arena, const char *text, const Op *op, int pass) {
    const char *problem = NULL;
    Span span = op->passes.items[pass]->span;
    SyntaxList original = passes_in(arena, span.source);
    int place = 0;
    while (original.items[place]->span.start != span.start) place++;
    return passes_in(arena, source_from_bytes(arena, "", text, strlen(text), &problem))
        .items[place];
}

static const Syntax *find_layout(const Syntax *pass, Family family) {
    for (int i = 0; i < part(pass, 1)->parts.count; i++) {
        const Syntax *layout = part(part(pass, 1), i);
        if (layout->word.text && equal(layout->word.text, family_word(family))) return layout;
    }
    return NULL;
}

/* The text of a span, on one line and without comments; those go to `comments`, each after a space.
 * A layout holds no strings, so two slashes always start one. */
static const char *split_comments(Arena *arena, const char *start, const char *end,
                                  Text *comments) {
    Text code = {.arena = arena};
    while (start < end) {
        size_t length =
            starts_with(start, "/*") ? (size_t)(strstr(start + 2, "*/") + 2 - start) : 0;
        if (starts_with(start, "//")) {
            length = strcspn(start, "\r\n");
            length += strspn(start + length, "\r\n \t");
        }
        if (length) append(comments, format(arena, " %.*s", (int)length, start));
        if (!length && !strchr(" \t\r\n", *start)) append_bytes(&code, start, 1);
        else if (code.length && code.data[code.length - 1] != ' ') append(&code, " ");
        start += length ? length : 1;
    }
    return text_string(&code);
}

Clause read_clause(Arena *arena, const char *text, const Op *op, int pass, Family family) {
    const Syntax *layout = find_layout(find_pass(arena, text, op, pass), family);
    Clause clause = {0};
    for (int i = 0; layout && i < layout->parts.count; i++) {
        Span span = part(layout, i)->span;
        const char *setting = split_comments(arena, span.source->text + span.start,
                                             span.source->text + span.end, &(Text){.arena = arena});
        const char *value = strchr(setting, '=') + 1;
        for (Key key = 0; key < KEYS; key++)
            if (equal(part(layout, i)->word.text, keys[key]))
                clause.values[key] = value + (*value == ' ');
    }
    return clause;
}

const char *clause_text(Arena *arena, Clause clause, Family family) {
    Strings settings = {0};
    for (Key key = 0; key < KEYS; key++)
        if (clause.values[key])
            APPEND(arena, settings, format(arena, "%s = %s", keys[key], clause.values[key]));
    return settings.count
               ? format(arena, "layout %s(%s)", family_word(family), join(arena, settings, ", "))
               : "";
}

/* A source has lost its byte order mark, and the first half of each CRLF. */
static const char *place_in(const char *text, int offset) {
    if (starts_with(text, "\xef\xbb\xbf")) text += 3;
    for (; offset; offset--) text += starts_with(text, "\r\n") ? 2 : 1;
    return text;
}

const char *write_clause(Arena *arena, const char *text, const Op *op, int pass, Family family,
                         Clause clause) {
    const Syntax *syntax = find_pass(arena, text, op, pass), *old = find_layout(syntax, family);
    const Syntax *before = part(syntax, part(syntax, 1)->parts.count ? 1 : 0);
    const char *end = place_in(text, old ? old->span.end
                                         : part(before, before->parts.count - 1)->span.end),
               *start = old ? place_in(text, old->span.start) : end,
               *written = clause_text(arena, clause, family);
    Text comments = {.arena = arena};
    split_comments(arena, start, end, &comments);
    const char *gap = !old && *written ? " " : "";
    if (old && !*written && start[-1] == ' ' && (*end == ' ' || !strchr(" \n\r", start[-2])))
        start--;
    /* A comma may end the axes, but cannot follow a layout. */
    if (!old && before == part(syntax, 0)) {
        const char *body = place_in(text, part(syntax, 2)->span.start);
        if (strchr(split_comments(arena, end, body, &(Text){.arena = arena}), ',') && *written)
            return format(arena, "%.*s%s %s", (int)(body - text), text, written, body);
    }
    return format(arena, "%.*s%s%s%s%s", (int)(start - text), text, gap, written,
                  text_string(&comments), end);
}
