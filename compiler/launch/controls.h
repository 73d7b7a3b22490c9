/* The steps for loops, swaps and breaks. */
#ifndef KSPEC_LAUNCH_CONTROLS_H
#define KSPEC_LAUNCH_CONTROLS_H

#include "launch/builder.h"

/* Among the checks: names a loop's range, and refuses one that is too long. */
void check_range(Builder *builder, const PassLoop *loop);
/* Among the checks: names its counter. Returns the place of that step. */
int name_counter(Builder *builder, const PassLoop *loop);
/* Whether the loop takes any turn, and all those around it do. */
const Formula *has_turns(Arena *arena, const PassLoop *loop);
/* Returns the step's name, as a formula. */
const Formula *plan_control(Builder *builder, const Control *control);

#endif
