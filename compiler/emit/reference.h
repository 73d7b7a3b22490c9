#ifndef KSPEC_EMIT_REFERENCE_H
#define KSPEC_EMIT_REFERENCE_H

#include "emit/printer.h"

/* From the checked tree of the op. */
void print_reference(Printer *printer, Text *text, const Checks *checks);

#endif
