/* How a GPU loads segments, and how the body reads them. */
#ifndef KSPEC_EMIT_SEGMENTS_H
#define KSPEC_EMIT_SEGMENTS_H

#include "emit/printer.h"

/* Of the block. */
const char *segment_member(const Printer *printer, const Buffer *segment);
/* The functions that load one row of it and that read its element. */
void print_segment(Printer *printer, Text *text, const Buffer *segment);
/* The indices of its element at the place `at`, after declaring what they need. */
Strings segment_indices(Printer *printer, Text *text, const Buffer *segment);

/* Declares i0, i1 and so on for the array's outer axes, with its border applied where that gives
 * another row. Returns the condition that they lie in the array. */
const char *declare_row(Printer *printer, Text *text, const Array *array, Strings indices);
/* An index that has the same elements after it as this one, and lies in the row if any does. */
const char *unwrapped(Printer *printer, const Buffer *buffer, const char *column);
/* The element in that row at this column. */
const char *row_element(Printer *printer, const Array *array, const char *column, bool bordered);
const char *shape_code(Printer *printer, const Array *array, int axis);

#endif
