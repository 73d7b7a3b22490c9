/* Prints statements for all the points that a work-item has in a tile. A variable that lasts
 * through a shared loop becomes an array with an element for each, and a staged read comes from its
 * slab. */
#ifndef KSPEC_EMIT_TILED_POINTS_H
#define KSPEC_EMIT_TILED_POINTS_H

#include "emit/printer.h"
#include "ir/rewrite.h"
#include "schedule/tiling.h"

typedef struct TileWriter {
    Printer *printer;
    Text *text;
    const Tiling *tiling;
    Rewriter names; /* gives each point its own element of what lasts through a loop */
    Variable *streams[MAX_STREAMS]; /* by index, once they are loaded */
    const SharedLoop *staged; /* whose slabs stand for their reads */
    bool in_target; /* of an assignment */
    int copies; /* of vectors, which are numbered */
    bool has_rows; /* false outside a jammed loop, and where tiles have none */
} TileWriter;

/* Of a variable or of a stream. */
typedef struct Mention {
    const Variable *variable;
    const Stream *stream;
    bool is_found;
} Mention;

void open_writer(TileWriter *writer, Printer *printer, Text *text, const Tiling *tiling);
const char *rows_of_item(const TileWriter *writer);
const char *each_point(const TileWriter *writer);
const char *own_element(Arena *arena, const char *label, bool has_rows);
/* With nothing known of its range, so that its C type is the spec's. */
Variable *stand_in(Arena *arena, const char *label, Type type);
const char *point_text(TileWriter *writer, Expression *node);
bool is_mentioned(Block block, Mention mention);
/* Declares the variable, unless there are `users` and they do without it. */
void name_coordinate(const TileWriter *writer, const Variable *variable, const char *value,
                     const Block *users);
void name_point(const TileWriter *writer, const Block *users);
/* The block has been through `names`. `counter`, which may be NULL, is at the chunk's `step`. */
void print_at_points(TileWriter *writer, const char *head, Block block, const Variable *counter);
/* What these statements declare must last through the loop after them. */
void print_before_loop(TileWriter *writer, Block block);

#endif
