/* Between what a file holds and what a parameter is. Each returns what is wrong, or NULL. */
#ifndef KSPEC_WORKBENCH_CONVERT_H
#define KSPEC_WORKBENCH_CONVERT_H

#include "ir/ir.h"
#include "workbench/files/formats.h"

/* Gives `values`, which has the parameter's type, its shape and data, if nothing is lost but the
 * last digits of an f64. Its shape holds the extents that are known, and 0 for the others. */
const char *convert_input(const Reading *reading, const Array *parameter, HostArray *values);

/* The rows, columns and channels of a result, seen as a picture. */
const char *picture_shape(Arena *arena, const HostArray *values, HostArray *picture);
/* The picture with samples that a PNG can hold. Counts the floats that were outside 0 to 1. */
const char *convert_picture(Arena *arena, const HostArray *values, HostArray *picture,
                            size_t *clipped);

#endif
