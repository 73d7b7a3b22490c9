/* Gives a kernel its parameters. Each function returns how OpenCL C names what it passed. */
#ifndef KSPEC_LAUNCH_ARGUMENTS_H
#define KSPEC_LAUNCH_ARGUMENTS_H

#include "launch/builder.h"

/* One as an i64, or four as a long4. */
const char *pass_numbers(Builder *builder, const char *label, const char *word, Formulas numbers);
/* An array, a scalar parameter, or a buffer that a step has named. */
const char *pass_named(Builder *builder, const char *label, const char *word, const char *type,
                       const char *name);
const char *pass_scratch(Builder *builder, const char *label, const char *word, const char *type,
                         Formulas bytes);
/* An initializer of a View. */
const char *pass_view(Builder *builder, const Array *array, bool gathered);
/* The address of an array's first element. */
const char *pass_start(Builder *builder, const Array *array);
/* For each axis, its `field`: "shape" or "pitch". */
Formulas array_fields(const Builder *builder, const Array *array, const char *field);
/* A member of the kernel's `Given`. */
void add_field(Builder *builder, const char *type, const char *name, const char *value);
/* Makes the steps for all that has been passed. */
void add_arguments(Builder *builder);
/* Makes the steps that were planned for the kernel's `same` name its own arrays. */
void substitute_arrays(const Builder *builder, const Kernel *kernel);

#endif
