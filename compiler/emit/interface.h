/* The header and the C file, which between them are what a program sees of a module. */
#ifndef KSPEC_EMIT_INTERFACE_H
#define KSPEC_EMIT_INTERFACE_H

#include "emit/emit.h"

typedef enum Form { FORM_LAUNCHER, FORM_HOST, FORM_PITCHED, FORM_REFERENCE, FORM_END } Form;
const char *function_name(Arena *arena, const Module *module, const Op *op, Form form);
/* As the C file defines the function, with `prefix` before its name. */
const char *print_prototype(Arena *arena, const Module *module, const Op *op, Form form,
                            const char *prefix);
const char *banner(Arena *arena, const Module *module);
const char *emit_header(Arena *arena, const Module *module);
const char *emit_source(Arena *arena, const Module *module, const Generated *generated);
/* The op's next function after this one. */
Form next_form(const Op *op, Form form);
/* How many pitches follow a parameter in the pitched form, and their name in its definition. */
int pitch_count(const Op *op, int parameter);
const char *pitch_label(Arena *arena, int parameter);
/* The whole header around `declared`, with a digest of that and of the C file. */
const char *guard_header(Arena *arena, const Module *module, const char *declared,
                         const char *source);

#endif
