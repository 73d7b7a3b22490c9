#ifndef KSPEC_SCHEDULE_GUARDS_H
#define KSPEC_SCHEDULE_GUARDS_H

#include "schedule/kernel.h"

/* Marks the comparisons whose results the kernel's windows decide, away from the boundary. */
void settle_guards(Arena *arena, Kernel *kernel);

#endif
