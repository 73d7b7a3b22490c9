/* Checks a spec that is held in a string. */
#ifndef KSPEC_TESTS_COMPILE_H
#define KSPEC_TESTS_COMPILE_H

#include "check/check.h"
#include "testing.h"

/* NULL after errors. */
static inline const Module *compile(Arena *arena, const char *text, const char **messages) {
    const Source *source = source_from_bytes(arena, "x.kspec", text, strlen(text), messages);
    assert_non_null(source);
    Diagnostics diagnostics = {.text.arena = arena};
    const Module *module = check_module(source, (Overrides){0}, &diagnostics);
    *messages = text_string(&diagnostics.text);
    return module;
}

#endif
