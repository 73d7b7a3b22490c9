/* Prints how a kernel's block of points is loaded into words, read from them, and stored. */
#ifndef KSPEC_EMIT_BLOCKS_H
#define KSPEC_EMIT_BLOCKS_H

#include "emit/printer.h"

void print_block_type(Printer *printer, Text *text);
void print_block_hooks(Printer *printer, Text *text);

#endif
