#ifndef KSPEC_EMIT_STAGES_H
#define KSPEC_EMIT_STAGES_H

#include "emit/printer.h"

/* A function for each level at which the printer's kernel has stages. */
void print_stages(Printer *printer, Text *text);

#endif
