#ifndef KSPEC_EMIT_GATHERS_H
#define KSPEC_EMIT_GATHERS_H

#include "emit/printer.h"

/* Reads an element that lies in the array, where neighbouring points may read anywhere else. */
Code gather_code(Printer *printer, const Array *array, const Code *indices);

/* Whether one word holds the elements on either side of a `bilinear`'s position. */
bool gathers_pairs(const Printer *printer, const Array *array);
/* Declares its four elements, a to d, from two such words. */
const char *paired_corners(Printer *printer, const Array *array);

#endif
