#ifndef KSPEC_EMIT_ENTRIES_H
#define KSPEC_EMIT_ENTRIES_H

#include "emit/printer.h"

/* The entry points of the printer's kernel. All take the same parameters. */
void print_entry_points(const Printer *printer, Text *text);
/* `first` has the parameters of the traversal. */
void print_signature(const Printer *printer, Text *text, Task task, const char *first);
/* Declares `given`, `state` and `shared`. */
void print_context(const Printer *printer, Text *text);

#endif
