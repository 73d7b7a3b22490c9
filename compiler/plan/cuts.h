/* Cutting a grid among at most `limit` groups. Each traversal's skeleton says what its numbers
 * mean. */
#ifndef KSPEC_PLAN_CUTS_H
#define KSPEC_PLAN_CUTS_H

#include "plan/planner.h"

enum { MOST_GROUPS = 1 << 22 };

typedef struct Box {
    Strings low, high;
} Box;

typedef struct Cut {
    const char *values[4], *steps[3], *groups;
} Cut;

Cut cut_chunks(Planner *planner, const Sweep *sweep, const char *limit);
Cut cut_tiles(Planner *planner, const Sweep *sweep, Box box, const char *limit);
Cut cut_panels(Planner *planner, const Sweep *sweep, const char *limit);
Cut cut_rows(Planner *planner, const Sweep *sweep, const char *limit);
/* If so, chunks of whole rows need no totals. */
bool restarts_each_row(const Planner *planner);
const char *last_extent(const Planner *planner);

#endif
