/* Prints the body of a tiled kernel. Its shared loops appear once for the tile, and the statements
 * between them in loops over the points. See skeletons/tiling/. */
#ifndef KSPEC_EMIT_TILED_BODY_H
#define KSPEC_EMIT_TILED_BODY_H

#include "emit/printer.h"
#include "schedule/tiling.h"

void print_tiled_body(Printer *printer, Text *text, const Tiling *tiling);
/* The function that moves a few steps' float sum into the settled one. */
const char *settle_helper(Printer *printer, Type type);
/* Stores a fold's value at the point that the grid's variables name. */
void print_delivery(Printer *printer, Text *text, const Reduction *reduction, const char *value);

#endif
