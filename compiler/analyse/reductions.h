#ifndef KSPEC_ANALYSE_REDUCTIONS_H
#define KSPEC_ANALYSE_REDUCTIONS_H

#include "analyse/facts.h"

/* Sorts the feeds among the accesses into reductions. */
void find_reductions(Arena *arena, Facts *facts);

#endif
