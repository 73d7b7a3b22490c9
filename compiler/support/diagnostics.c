#include "support/diagnostics.h"

#include "support/capacity.h"

#include <ctype.h>
#include <string.h>

enum { CONTEXT_BYTES = 100, MOST_CALLS_SHOWN = 4 };

static bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

/* The line, cut short around the span if it is long, and a caret line under it. */
static void show_line(Text *text, Span span, int line_start, int number) {
    const char *source = span.source->text;
    int first =
        span.start - line_start > CONTEXT_BYTES ? span.start - CONTEXT_BYTES / 2 : line_start;
    while (first > line_start && !starts_character(source[first])) first--;
    Text marks = {.arena = text->arena};
    append(text, format(text->arena, "%5d | %s", number, first > line_start ? "..." : ""));
    append(&marks, first > line_start ? "   " : "");
    int i = first;
    for (; source[i] && source[i] != '\n'; i++) {
        if (i > span.start + CONTEXT_BYTES && starts_character(source[i])) break;
        bool tab = source[i] == '\t';
        if (tab) append(text, "    ");
        else append_bytes(text, iscntrl((unsigned char)source[i]) ? "?" : source + i, 1);
        if (i < span.start && starts_character(source[i])) append(&marks, tab ? "    " : " ");
        if (i == span.start) append(&marks, "^");
        if (i > span.start && i < span.end && starts_character(source[i]))
            append(&marks, tab ? "~~~~" : "~");
    }
    append(text,
           format(text->arena, "%s\n      | %s%s\n", source[i] && source[i] != '\n' ? "..." : "",
                  text_string(&marks), i <= span.start ? "^" : ""));
}

static void show(Text *text, Span span, const char *severity, const char *message) {
    int start = span.start, column = 1, number = span_line(span);
    for (; start > 0 && span.source->text[start - 1] != '\n'; start--)
        column += starts_character(span.source->text[start - 1]);
    append(text, format(text->arena, "%s:%d:%d: %s: %s\n", span.source->path, number, column,
                        severity, message));
    show_line(text, span, start, number);
}

static bool first_at(Diagnostics *diagnostics, Span span, const char *severity) {
    Arena *arena = diagnostics->text.arena;
    return map_claim(
        arena, &diagnostics->reported,
        format(arena, "%s %s %d %d", severity, span.source->path, span.start, span.end));
}

void stop_reporting(Diagnostics *diagnostics) { diagnostics->errors = MAX_ERRORS + 1; }

bool too_many_errors(const Diagnostics *diagnostics) { return diagnostics->errors > MAX_ERRORS; }

void report(Diagnostics *diagnostics, Span span, const char *pattern, ...) {
    Text *text = &diagnostics->text;
    diagnostics->hidden = too_many_errors(diagnostics) || !first_at(diagnostics, span, "error");
    if (diagnostics->hidden) return;
    if (++diagnostics->errors > MAX_ERRORS) {
        append(text, format(text->arena, "%s: stopped at the limit of %d errors\n",
                            span.source->path, MAX_ERRORS));
        diagnostics->hidden = true;
        return;
    }
    va_list arguments;
    va_start(arguments, pattern);
    show(text, span, "error", format_list(text->arena, pattern, arguments));
    va_end(arguments);
    if (diagnostics->instance)
        append(text, format(text->arena, "      = note: with %s\n", diagnostics->instance));
    int shown = 0;
    for (const CallSite *call = diagnostics->call; call; call = call->outer)
        if (++shown < MOST_CALLS_SHOWN || !call->outer)
            show(text, call->span, "note",
                 format(text->arena, "in this call of '%s'", call->callee));
}

void warning(Diagnostics *diagnostics, Span span, const char *pattern, ...) {
    diagnostics->hidden =
        diagnostics->warnings >= MAX_ERRORS || !first_at(diagnostics, span, "warning");
    if (diagnostics->hidden) return;
    diagnostics->warnings++;
    va_list arguments;
    va_start(arguments, pattern);
    show(&diagnostics->text, span, "warning",
         format_list(diagnostics->text.arena, pattern, arguments));
    va_end(arguments);
}

void note(Diagnostics *diagnostics, Span span, const char *pattern, ...) {
    if (diagnostics->hidden) return;
    va_list arguments;
    va_start(arguments, pattern);
    show(&diagnostics->text, span, "note",
         format_list(diagnostics->text.arena, pattern, arguments));
    va_end(arguments);
}

void hint(Diagnostics *diagnostics, const char *pattern, ...) {
    if (diagnostics->hidden) return;
    Text *text = &diagnostics->text;
    va_list arguments;
    va_start(arguments, pattern);
    append(text,
           format(text->arena, "      = hint: %s\n", format_list(text->arena, pattern, arguments)));
    va_end(arguments);
}

static int smaller(int left, int right) { return left < right ? left : right; }

/* Edits between two words, where a swap of neighbours is one and a change of case none. */
static int distance(const char *typed, int typed_length, const char *word, int word_length) {
    int rows[3][MAX_NAME_LENGTH + 1] = {{0}};
    for (int i = 0; i <= typed_length; i++) {
        int *row = rows[i % 3], *above = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];
        for (int j = 0; j <= word_length; j++) {
            row[j] = i + j;
            if (!i || !j) continue;
            bool differs =
                tolower((unsigned char)typed[i - 1]) != tolower((unsigned char)word[j - 1]);
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] && typed[i - 2] == word[j - 1])
                row[j] = smaller(row[j], before[j - 2] + 1);
        }
    }
    return rows[typed_length % 3][word_length];
}

bool suggest(Diagnostics *diagnostics, const char *typed, const char *words) {
    int typed_length = (int)strlen(typed), best = typed_length / 3 + 1, best_length = 0;
    const char *closest = NULL;
    while (*words && !diagnostics->hidden && typed_length <= MAX_NAME_LENGTH) {
        int length = (int)strcspn(words, " ");
        int edits = length <= MAX_NAME_LENGTH ? distance(typed, typed_length, words, length) : best;
        if (edits < best) {
            best = edits;
            best_length = length;
            closest = words;
        }
        words += length + (words[length] == ' ');
    }
    if (closest) hint(diagnostics, "did you mean '%.*s'?", best_length, closest);
    return closest;
}

void unknown_word(Diagnostics *diagnostics, Span span, const char *what, const char *typed,
                  const char *words) {
    report(diagnostics, span, "unknown %s '%s'", what, typed);
    if (!suggest(diagnostics, typed, words))
        hint(diagnostics, "the choices are %s", replace(diagnostics->text.arena, words, " ", ", "));
}
