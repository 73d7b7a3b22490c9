/* What the functions of one kernel have in common. Each of these is for the printer's kernel. */
#ifndef KSPEC_EMIT_CONTEXT_H
#define KSPEC_EMIT_CONTEXT_H

#include "emit/printer.h"

/* The parameters that stages and hooks begin with, and the arguments for them. */
const char *context_parameters(const Printer *printer);
const char *context_arguments(const Printer *printer);
/* What follows in those for the kernel's images. */
const char *image_list(const Printer *printer, bool with_types);
/* Where rows are fused, an `if` for these stages, given as bits. */
const char *when_stage(const Printer *printer, unsigned stages);
/* The member of a Point for an axis of the grid. */
const char *point_axis(const Printer *printer, int grid_axis);
const char *scaled(Arena *arena, int64_t scale, const char *value);
void print_struct(Text *text, const char *name, Strings members);
/* Includes skeletons with `label` as their SELF. In `settings`, SELF_ stands for the label. */
void print_instance(Text *text, const char *label, const Text *settings, const char *skeletons);
void print_given_type(Printer *printer, Text *text);

#endif
