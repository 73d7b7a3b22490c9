/* Decides which loops take several turns in one kernel. */
#ifndef KSPEC_SCHEDULE_TURNS_H
#define KSPEC_SCHEDULE_TURNS_H

#include "transform/phases.h"

/* Such a loop becomes two: one for whole groups of turns, and one for the rest. `op` is a copy of
 * the checked one, and gains the temps that they need. */
Phases group_turns(Arena *arena, Op *op, Phases phases);

#endif
