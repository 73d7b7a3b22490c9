/* Works out how far ahead of the others each stage of a pipeline must run, and so the depth of each
 * ring and the halo of a strip. */
#ifndef KSPEC_SCHEDULE_MARGINS_H
#define KSPEC_SCHEDULE_MARGINS_H

#include "schedule/pipeline.h"

void measure_margins(Arena *arena, Pipeline *pipeline);

#endif
