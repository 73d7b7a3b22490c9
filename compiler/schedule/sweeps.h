#ifndef KSPEC_SCHEDULE_SWEEPS_H
#define KSPEC_SCHEDULE_SWEEPS_H

#include "schedule/kernel.h"

/* Gives each sink a sweep whose traversal suits it, with as few sweeps as possible. */
void assign_sweeps(Arena *arena, Kernel *kernel);
/* Once the windows are known. */
void choose_cpu_traversals(Kernel *kernel);
/* How many of the grid's last axes nothing but its streams tells apart, where it folds rows. */
int joinable_axes(const Kernel *kernel);

#endif
