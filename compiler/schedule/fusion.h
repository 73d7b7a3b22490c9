/* Finds neighbouring passes that one kernel can run a row at a time, while that is in a cache. */
#ifndef KSPEC_SCHEDULE_FUSION_H
#define KSPEC_SCHEDULE_FUSION_H

#include "schedule/kernel.h"

typedef LIST(const Facts *) Graph;

/* How many from number `first` on need only their own row's results. */
int row_fusion_length(Arena *arena, Graph passes, int first);

#endif
