/* Finds neighbouring passes that one kernel can run, so that what passes between them stays in a
 * cache or in registers. Both functions look at the passes from number `first` on. */
#ifndef KSPEC_SCHEDULE_FUSION_H
#define KSPEC_SCHEDULE_FUSION_H

#include "schedule/kernel.h"

typedef LIST(const Facts *) Graph;

/* How many of them need only their own row's results, so that a group can take a row through all.
 */
int row_fusion_length(Arena *arena, Graph passes, int first);

/* A temp that the first makes and only the second reads, or NULL. */
const Array *line_buffer_candidate(Arena *arena, Graph passes, int first);
/* Once the windows are known. False unless the temp is read only up and down its columns, so that
 * a work-item can make the rows that it needs. */
bool fit_line_buffer(Arena *arena, Kernel *kernel, const Array *temp);
/* That the kernel's line buffer may have. */
int most_lines(const Kernel *kernel, Family family);
/* Whether some launches need more, so that its passes must be able to run apart too. */
bool may_overflow_lines(const Kernel *kernel);

#endif
