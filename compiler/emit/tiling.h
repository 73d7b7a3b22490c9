/* Prints a tiled kernel, which has entry points of its own and no traversal. */
#ifndef KSPEC_EMIT_TILING_H
#define KSPEC_EMIT_TILING_H

#include "emit/printer.h"
#include "schedule/tiling.h"

void print_tiled_bindings(Printer *printer, Text *text, const Tiling *tiling);
void print_tiled_kernels(Printer *printer, Text *text, const Tiling *tiling);

#endif
