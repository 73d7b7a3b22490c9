#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100, INDENT = 4 };

char *format_list(Arena *arena, const char *pattern, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, again) + 1;
    va_end(again);
    char *string = arena_allocate(arena, size);
    vsnprintf(string, size, pattern, arguments);
    return string;
}

char *format(Arena *arena, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *string = format_list(arena, pattern, arguments);
    va_end(arguments);
    return string;
}

/* Saves growing a text whose length is roughly known. */
static Text text_with_room(Arena *arena, size_t length) {
    size_t capacity = length + length / 8 + 8;
    return (Text){.arena = arena, .data = arena_allocate(arena, capacity), .capacity = capacity};
}

const char *join(Arena *arena, Strings parts, const char *separator) {
    Text text = {.arena = arena};
    for (int i = 0; i < parts.count; i++) {
        append(&text, i ? separator : "");
        append(&text, parts.items[i]);
    }
    return text_string(&text);
}

const char *replace(Arena *arena, const char *string, const char *from, const char *to) {
    Text text = text_with_room(arena, strlen(string));
    for (const char *found = strstr(string, from); found; found = strstr(string, from)) {
        append_bytes(&text, string, (size_t)(found - string));
        append(&text, to);
        string = found + strlen(from);
    }
    append(&text, string);
    return text_string(&text);
}

const char *upper_case(Arena *arena, const char *string) {
    char *upper = arena_string(arena, string, strlen(string));
    for (char *letter = upper; *letter; letter++)
        if (*letter >= 'a' && *letter <= 'z') *letter = (char)(*letter - 'a' + 'A');
    return upper;
}

const char *quote(Arena *arena, const char *start, size_t length) {
    Text text = text_with_room(arena, length);
    append(&text, "\"");
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)start[i];
        bool trigraph = byte == '?' && i > 0 && start[i - 1] == '?';
        if (byte == '\n') {
            append(&text, "\\n");
        } else if (byte < ' ' || byte > '~') {
            append(&text, format(arena, "\\%03o", byte));
        } else {
            append(&text, byte == '"' || byte == '\\' || trigraph ? "\\" : "");
            append_bytes(&text, start + i, 1);
        }
    }
    append(&text, "\"");
    return text.data;
}

bool equal(const char *left, const char *right) { return strcmp(left, right) == 0; }

bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

int word_position(const char *word, const char *words) {
    size_t length = strlen(word);
    for (int position = 0; *words; position++) {
        size_t next = strcspn(words, " ");
        if (next == length && memcmp(words, word, length) == 0) return position;
        words += next + (words[next] == ' ');
    }
    return -1;
}

bool is_one_of(const char *word, const char *words) { return word_position(word, words) >= 0; }

const char *plural(long long count) { return count == 1 ? "" : "s"; }

const char *shortest_decimal(Arena *arena, double value, bool single) {
    for (int digits = 1;; digits++) {
        const char *text = format(arena, "%.*g", digits, value);
        if (digits < 17 && (single ? strtof(text, NULL) : strtod(text, NULL)) != value) continue;
        if (fabs(value) < 1e15 && floor(value) == value) return format(arena, "%.1f", value);
        return strpbrk(text, ".en") ? text : format(arena, "%s.0", text);
    }
}

void internal_fault(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    fputs("kspecc: internal fault: ", stderr);
    vfprintf(stderr, pattern, arguments);
    va_end(arguments);
    fputs("\nPlease report this, with the spec.\n", stderr);
    abort();
}

void append_bytes(Text *text, const char *start, size_t length) {
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 16;
        char *larger = arena_allocate(text->arena, text->capacity);
        text->data = memcpy(larger, text_string(text), text->length);
    }
    memcpy(text->data + text->length, start, length);
    text->length += length;
}

void append(Text *text, const char *string) { append_bytes(text, string, strlen(string)); }

const char *text_string(const Text *text) { return text->data ? text->data : ""; }

/* The space to break at: outside strings, within `room` if possible, and where few brackets are
 * open. Returns `length` when the line fits or cannot be broken. */
static size_t find_break(const char *start, size_t length, size_t room) {
    size_t best = length;
    int depth = 0, best_score = 0;
    bool quoted = false;
    for (size_t i = 1; length > room && i + 1 < length && (i <= room || best == length); i++) {
        char before = start[i - 1];
        if (before == '\\' && quoted) {
            i++;
        } else if (before == '"') {
            quoted = !quoted;
        } else if (!quoted) {
            depth += (strchr("([{", before) != NULL) - (strchr(")]}", before) != NULL);
            int score = (int)i - 20 * depth + (before == ',' ? 15 : 0);
            if (start[i] == ' ' && strchr(",+-*/?:&|=;", before) &&
                (best == length || score >= best_score)) {
                best = i;
                best_score = score;
            }
        }
    }
    return best;
}

static void write_line(Text *text, const char *start, size_t length) {
    bool directive = start[0] == '#', comment = starts_with(start, "/*") || start[0] == ' ';
    text->depth -= start[0] == '}';
    size_t indent = directive || !length ? 0 : (size_t)text->depth * INDENT;
    size_t hanging = indent + INDENT;
    text->depth += length && start[length - 1] == '{';
    for (;; indent = hanging) {
        size_t room = indent < LINE_WIDTH / 2 ? LINE_WIDTH - 2 - indent : LINE_WIDTH / 2;
        size_t end = comment ? length : find_break(start, length, room);
        for (size_t i = 0; i < indent; i++) append(text, " ");
        append_bytes(text, start, end);
        append(text, directive && end < length ? " \\\n" : "\n");
        if (end == length) return;
        start += end + 1;
        length -= end + 1;
    }
}

void line(Text *text, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *lines = format_list(text->arena, pattern, arguments);
    va_end(arguments);
    for (;;) {
        size_t length = strcspn(lines, "\n");
        write_line(text, lines, length);
        if (!lines[length]) return;
        lines += length + 1;
    }
}

void blank_line(Text *text) {
    if (text->length >= 2 && text->data[text->length - 2] != '\n') append(text, "\n");
}
