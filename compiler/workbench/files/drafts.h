/* Writing files so that a failure harms none: each is drafted beside its place, and they are moved
 * there only when all are complete. The functions return what is wrong, or NULL. */
#ifndef KSPEC_WORKBENCH_DRAFTS_H
#define KSPEC_WORKBENCH_DRAFTS_H

#include "support/text.h"

#include <stdio.h>

typedef struct Draft {
    const char *target, *path;
} Draft;

typedef struct Drafts {
    Arena *arena;
    LIST(Draft) list;
} Drafts;

/* Where writing to the path would go: past links, and in one spelling. */
const char *target_of(Arena *arena, const char *path);
/* Whether the path could be written, as far as one can tell beforehand. */
const char *check_writable(Arena *arena, const char *path);

const char *open_draft(Drafts *drafts, const char *path, FILE **file);
const char *close_draft(FILE *file);
/* Moves the drafts into place if `keep`, and otherwise removes them. */
const char *finish_drafts(Drafts *drafts, bool keep);

#endif
