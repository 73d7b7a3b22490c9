/* Writes a run's files so that a failure leaves the earlier ones whole. */
#ifndef KSPEC_KSPECC_OUTPUT_H
#define KSPEC_KSPECC_OUTPUT_H

#include "support/arena.h"

typedef struct Output {
    const char *path, *text;
} Output;

/* Returns what went wrong, or NULL. Makes missing folders, and never replaces one of `inputs`. */
const char *write_outputs(Arena *arena, const Output *outputs, int count, Strings inputs);
/* In Make's syntax, which Ninja reads too. */
const char *dependency_rule(Arena *arena, const char *target, Strings inputs);

#endif
