/* Prints the body of a tiled kernel. Its shared loops appear once for the tile, and the statements
 * between them in loops over the points. See skeletons/tiling/. */
#ifndef KSPEC_EMIT_TILED_BODY_H
#define KSPEC_EMIT_TILED_BODY_H

#include "emit/printer.h"
#include "schedule/tiling.h"

void print_tiled_body(Printer *printer, Text *text, const Tiling *tiling);

#endif
