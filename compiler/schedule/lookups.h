/* A *lookup* is a table in local memory, which each group fills when it starts. It has a costly
 * value for each of a byte's 256 cases. */
#ifndef KSPEC_SCHEDULE_LOOKUPS_H
#define KSPEC_SCHEDULE_LOOKUPS_H

#include "schedule/kernel.h"

/* Adds the buffers, and has the point's stage read them. */
void add_lookups(Arena *arena, Kernel *kernel);

#endif
