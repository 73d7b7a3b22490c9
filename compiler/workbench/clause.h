/* Reads and rewrites the `layout gpu(...)` or `layout cpu(...)` of a pass, in a spec's text. */
#ifndef KSPEC_WORKBENCH_CLAUSE_H
#define KSPEC_WORKBENCH_CLAUSE_H

#include "ir/ir.h"

typedef enum Key { KEY_GROUP, KEY_ITEMS, KEY_GROUPS, KEY_MERGE, KEYS } Key;

/* Each value as it is written, or NULL if the clause leaves it out. */
typedef struct Clause {
    const char *values[KEYS];
} Clause;

/* These take a text that compiles, the op of that text, and the index of a pass that has axes. */
Clause read_clause(Arena *arena, const char *text, const Op *op, int pass, Family family);
/* Changes no other byte, be it a byte order mark or a line end. Comments inside the old clause
 * follow the new one. */
const char *write_clause(Arena *arena, const char *text, const Op *op, int pass, Family family,
                         Clause clause);

/* Empty if it has no values. */
const char *clause_text(Arena *arena, Clause clause, Family family);
/* Whether the op's own text has a place for the pass's layout. */
static inline bool takes_layout(const Pass *pass) { return pass->rank && !pass->borrowed; }

#endif
