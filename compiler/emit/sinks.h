/* Prints which skeletons a sink or a binning is made of, with their settings. */
#ifndef KSPEC_EMIT_SINKS_H
#define KSPEC_EMIT_SINKS_H

#include "emit/printer.h"

void print_binning(Printer *printer, Text *text, const Binning *binning);
void print_sink(Printer *printer, Text *text, const Sink *sink);

#endif
