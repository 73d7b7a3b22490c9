/* Strings built in an arena, and a writer that indents and wraps lines of code. */
#ifndef KSPEC_SUPPORT_TEXT_H
#define KSPEC_SUPPORT_TEXT_H

#include "support/arena.h"

#include <stdarg.h>

typedef struct Text {
    Arena *arena;
    char *data;
    size_t length, capacity;
    int depth; /* open braces, for `line` */
} Text;

char *format(Arena *arena, const char *pattern, ...) PRINTF_LIKE(2);
char *format_list(Arena *arena, const char *pattern, va_list arguments);
const char *join(Arena *arena, Strings parts, const char *separator);
const char *replace(Arena *arena, const char *string, const char *from, const char *to);
const char *upper_case(Arena *arena, const char *string);
/* A C string literal that holds these bytes, whatever they are. */
const char *quote(Arena *arena, const char *start, size_t length);
bool equal(const char *left, const char *right);
bool starts_with(const char *string, const char *prefix);
/* Where `word` stands among the space-separated `words`, or -1. */
int word_position(const char *word, const char *words);
bool is_one_of(const char *word, const char *words);
const char *plural(long long count);
/* The fewest decimal digits that give this value back. */
const char *shortest_decimal(Arena *arena, double value, bool single);
/* Ends the process: the compiler has broken one of its own rules. */
_Noreturn void internal_fault(const char *pattern, ...) PRINTF_LIKE(1);

void append_bytes(Text *text, const char *start, size_t length);
void append(Text *text, const char *string);
const char *text_string(const Text *text);

/* Writes lines of C, indented by their braces and wrapped at 100 columns. */
void line(Text *text, const char *pattern, ...) PRINTF_LIKE(2);
void blank_line(Text *text);

#endif
