/* Prints how stages use buffers, and the buffers that last from one step of a walk to the next. */
#ifndef KSPEC_EMIT_BUFFERS_H
#define KSPEC_EMIT_BUFFERS_H

#include "emit/printer.h"

Code print_buffer(Printer *printer, const Expression *node, const Code *offsets, const char *value);
/* A call for a window's element, or for a pair of them. Each offset starts with a comma. */
const char *window_call(const Printer *printer, const Buffer *window, bool pair,
                        const char *offsets);
/* Prints what they need, and appends the members that they have in the kernel's State. */
void print_lasting_buffers(Printer *printer, Text *text, Strings *members);

#endif
