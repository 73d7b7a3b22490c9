/* The header and the C file, which between them are what a program sees of a module. */
#ifndef KSPEC_EMIT_INTERFACE_H
#define KSPEC_EMIT_INTERFACE_H

#include "emit/emit.h"

typedef enum Form { FORM_LAUNCHER, FORM_HOST, FORM_REFERENCE } Form;
const char *print_prototype(Arena *arena, const Module *module, const Op *op, Form form,
                            bool with_labels);
const char *banner(Arena *arena, const Module *module);
const char *emit_header(Arena *arena, const Module *module);
const char *emit_source(Arena *arena, const Module *module, const Generated *generated);
Form last_form(const Op *op);
/* The module's functions and its list of ops, as a program spells them. */
Strings exported_names(Arena *arena, const Module *module);
/* The whole header around `declared`, with a digest of that and of the C file. */
const char *guard_header(Arena *arena, const Module *module, const char *declared,
                         const char *source);

#endif
