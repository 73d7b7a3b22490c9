/* A *phase* is the passes between two controls. They always run together, so only they can fuse. */
#ifndef KSPEC_TRANSFORM_PHASES_H
#define KSPEC_TRANSFORM_PHASES_H

#include "analyse/facts.h"

typedef struct Phase {
    Passes passes; /* they know their numbers in the spec */
    ArraySet kept; /* that other phases or the controls use too */
    Control next; /* CONTROL_NONE after the last phase */
} Phase;
typedef LIST(Phase) Phases;

Phases split_phases(Arena *arena, const Op *op);

/* unroll_turns.c: the phases for `turns` turns of a loop at once, given those of one turn, of which
 * only the last does not end in a swap. All the passes are in the first. They store into new temps,
 * which are added to `op`, and swaps then put in place what the next turn needs. So the arrays are
 * all right again only after one more turn as written. None if the loop does not allow it. */
Phases unroll_turns(Arena *arena, Op *op, Phases turn, int turns);

#endif
