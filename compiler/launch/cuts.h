/* Cutting a grid among at most `limit` groups. Each traversal's skeleton says what its numbers
 * mean. */
#ifndef KSPEC_LAUNCH_CUTS_H
#define KSPEC_LAUNCH_CUTS_H

#include "launch/builder.h"

enum { MOST_GROUPS = 1 << 22, HELD_RUNS = 8 /* of a row, in one work-item's registers */ };

typedef struct Box {
    Formulas low, high;
} Box;

typedef struct Cut {
    Formulas values, steps; /* four and three */
    const Formula *groups;
    Formulas divisors; /* a GPU's: the planes, the rows and the steps in a row that it counts */
} Cut;

/* One sweep, as it is being laid out. */
typedef struct Cutter {
    Builder *builder;
    const Sweep *sweep;
    const Formula *runs, *limit;
    const Formula
        *downward; /* whether a tile's runs lie above one another; NULL if they never do */
} Cutter;

Cut cut_chunks(const Cutter *cutter);
Cut cut_tiles(const Cutter *cutter, Box box);
Cut cut_panels(const Cutter *cutter);
Cut cut_ragged(const Cutter *cutter);
Cut cut_rows(const Cutter *cutter);
/* If so, chunks of whole rows need no totals. */
bool restarts_each_row(const Kernel *kernel);
/* `$<word>`, and the sweep's number unless that is 0. */
const char *sweep_name(const Builder *builder, int sweep, const char *word);
const char *name_in(const Cutter *cutter, const char *word);

#endif
