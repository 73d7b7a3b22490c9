/* Prints a pipeline's kernel. */
#ifndef KSPEC_EMIT_STRIPS_H
#define KSPEC_EMIT_STRIPS_H

#include "emit/printer.h"

void print_pipeline_bindings(Printer *printer, Text *text);
void print_pipeline(Printer *printer, Text *text);
Code print_ring_read(Printer *printer, const Expression *node, const Code *offsets);

#endif
