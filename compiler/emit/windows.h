/* Prints how a window is loaded for a block, and read at a point. */
#ifndef KSPEC_EMIT_WINDOWS_H
#define KSPEC_EMIT_WINDOWS_H

#include "emit/printer.h"

/* Where row `row` of a block begins, if a variant may know. */
const char *skew_code(const Printer *printer, const Buffer *buffer, const char *row);
/* The pair of bytes at `place`: some words, and an index in them. */
const char *pair_code(Printer *printer, Type element, const char *place, int64_t scale);

const char *window_member(const Printer *printer, const Buffer *window);
void print_window_load(Printer *printer, Text *text, const Buffer *window);
/* The functions that stages call for its elements. */
void print_window_reads(Printer *printer, Text *text, const Buffer *window);

/* `value + amount`, as one would write it. */
const char *shifted(Arena *arena, const char *value, int64_t amount);

#endif
