/* Loops whose range depends only on the launch's integers, as a blur's depends on its radius. What
 * their counters can reach is a formula. */
#ifndef KSPEC_ANALYSE_LOOPS_H
#define KSPEC_ANALYSE_LOOPS_H

#include "ir/formula.h"

/* Formulas for the least and the greatest value of something. */
typedef struct Interval {
    const Formula *low, *high;
} Interval;

typedef struct LaunchLoop {
    const char *counter; /* its label */
    Interval values;
    Range range;
} LaunchLoop;

typedef struct Loops {
    LIST(LaunchLoop) bounded;
    Variables parameters; /* that their ranges depend on */
    const Formula *repeats; /* how often they run the most repeated statement; NULL without any */
    int64_t typical; /* a guess at that */
    bool has_others; /* that are neither constant nor bounded by the launch */
} Loops;

Loops analyse_loops(Arena *arena, Block body);
bool is_launch_loop(const Loops *loops, const Variable *counter);
/* Fails unless the launch alone bounds the node. Adds the integers that it depends on to a list. */
bool launch_interval(Arena *arena, const Loops *loops, const Expression *node, Interval *values,
                     Variables *parameters);
/* A parameter as intervals use it: clamped to where a formula and a kernel cannot differ. They can
 * be trusted only while that changes none of their parameters. */
const Formula *clamped_parameter(Arena *arena, const Variable *parameter);

#endif
