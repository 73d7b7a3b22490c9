/* The files of compiler/skeletons, which are embedded when the compiler is built. */
#ifndef KSPEC_EMIT_SKELETON_H
#define KSPEC_EMIT_SKELETON_H

#include "support/map.h"
#include "support/text.h"

/* `name` is a path without the extension. */
const char *skeleton_text(const char *name);
/* An #include for each of the names, which are separated by spaces. */
void include_skeletons(Text *text, const char *names);
/* Appends a text in pieces that fit a C string literal, with skeletons in the place of the lines
 * that include them. `known` keeps the skeletons' pieces, so that all programs share them. */
void append_pieces(Arena *arena, Map *known, const char *text, Strings *pieces);

#endif
