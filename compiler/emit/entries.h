#ifndef KSPEC_EMIT_ENTRIES_H
#define KSPEC_EMIT_ENTRIES_H

#include "emit/printer.h"

/* The entry points of the printer's kernel. All take the same parameters. */
void print_entry_points(const Printer *printer, Text *text);
/* Ends an entry point's signature, and opens its body. */
void print_parameters(const Printer *printer, Text *text);

#endif
