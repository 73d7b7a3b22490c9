/* Which elements of an array a point is sure to have stored. A *box* is the elements between two
 * linear forms on each axis, both included. The lanes count as one more axis. */
#ifndef KSPEC_CHECK_BOXES_H
#define KSPEC_CHECK_BOXES_H

#include "check/prover.h"

typedef struct Box {
    const Array *array;
    Linear low[MAX_RANK + 1], high[MAX_RANK + 1];
} Box;

/* A list that is never changed, so that each path can have its own. NULL is empty. */
typedef struct Boxes {
    const Box *box;
    const struct Boxes *rest;
} Boxes;

Box whole_box(Prover *prover, const Array *array);
/* These two go by what the prover assumes at the time. */
const Boxes *add_box(Prover *prover, const Boxes *boxes, Box box);
bool covers(Prover *prover, const Boxes *boxes, Box box);
/* What is stored after an `if`, given what each of its branches leaves. */
const Boxes *join_branches(Prover *prover, Expression *condition, const Boxes *taken,
                           const Boxes *other);
/* `boxes` with what a loop stores while the atom `counter` goes from `first` to `last`, given what
 * one turn leaves. `runs` says that there is sure to be such a turn. */
const Boxes *add_turns(Prover *prover, const Boxes *boxes, const Boxes *turn, int counter,
                       Linear first, Linear last, bool runs);
/* One that holds the box in all of those turns. */
Box box_of_turns(Prover *prover, Box box, int counter, Linear first, Linear last);

#endif
