/* Each reducer in its plainest form, for the C reference. Some keep *notes* beside their result, in
 * memory that the reference allocates. */
#ifndef KSPEC_EMIT_REFERENCE_REDUCERS_H
#define KSPEC_EMIT_REFERENCE_REDUCERS_H

#include "emit/printer.h"

/* Declares the reducer's notes and returns their name, or NULL if it has none. */
const char *allocate_notes(Printer *printer, Text *text, const Array *array);
/* These stand before and after the loops of the pass that feeds it. */
void print_reducer_start(Printer *printer, Text *text, const Array *array);
void print_reducer_end(Printer *printer, Text *text, const Array *array);
void print_reference_feed(Printer *printer, Text *text, const Statement *feed);

#endif
