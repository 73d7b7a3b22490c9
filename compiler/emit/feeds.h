/* Prints how a kernel's stages hand values to its sinks, and how its traversal calls their hooks.
 */
#ifndef KSPEC_EMIT_FEEDS_H
#define KSPEC_EMIT_FEEDS_H

#include "emit/printer.h"

void print_feed(Printer *printer, Text *text, const Statement *feed);
/* A stage's body, between the lines that its feeds need. */
void print_feeding_block(Printer *printer, Text *text, const Stage *stage);
/* Appends the members that the sinks have in the kernel's State and Shared. */
void list_sink_members(const Printer *printer, Strings *state, Strings *shared);
void print_sink_hooks(Printer *printer, Text *text);

#endif
