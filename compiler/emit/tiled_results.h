/* Prints what enters and leaves the points of a tile: their streams, and the totals of a fold. */
#ifndef KSPEC_EMIT_TILED_RESULTS_H
#define KSPEC_EMIT_TILED_RESULTS_H

#include "emit/tiled_points.h"

/* Each is loaded only when it is needed, to leave the registers to the loops before that. */
void load_streams(TileWriter *writer, Block users);
void store_streams(TileWriter *writer);
void start_totals(TileWriter *writer);
/* `when` goes before the loop over the points. */
void settle_totals(TileWriter *writer, const char *when);
void deliver_totals(TileWriter *writer);
/* What rounding takes from the sum stays in `rest`, as in Kahan's summation. */
const char *settle_helper(Printer *printer, Type type);
/* Stores a fold's value at the point that the grid's variables name. */
void print_delivery(Printer *printer, Text *text, const Reduction *reduction, const char *value);

#endif
