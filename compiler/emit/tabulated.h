/* The tables of schedule/lookups.h. */
#ifndef KSPEC_EMIT_TABULATED_H
#define KSPEC_EMIT_TABULATED_H

#include "emit/printer.h"

/* Of the state. */
const char *lookup_member(Printer *printer, const Buffer *lookup);
Code lookup_code(Printer *printer, const Buffer *lookup, Code key);
/* The function that fills them. */
void print_lookup_hook(Printer *printer, Text *text);
/* In the entry point, once `given` and `state` are declared. */
void print_lookup_start(const Printer *printer, Text *text);

#endif
