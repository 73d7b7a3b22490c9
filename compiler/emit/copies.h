/* How a CPU copies the rows that a run reads. */
#ifndef KSPEC_EMIT_COPIES_H
#define KSPEC_EMIT_COPIES_H

#include "emit/printer.h"

/* Of the block. */
const char *copy_member(const Printer *printer, const Buffer *buffer);
/* The hook `copy_all`. */
void print_copies(Printer *printer, Text *text);
/* A window's element at offsets d0, d1 and so on. */
const char *copied_element(Printer *printer, const Buffer *window);

#endif
