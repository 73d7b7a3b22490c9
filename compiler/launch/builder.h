/* Writes steps, and checks that their formulas name only what stands before them. */
#ifndef KSPEC_LAUNCH_BUILDER_H
#define KSPEC_LAUNCH_BUILDER_H

#include "launch/plan.h"

typedef struct Builder {
    Arena *arena;
    const Checks *checks;
    Checks *open_checks; /* while they are what is being written */
    Steps *steps;

    /* The current kernel. */
    const Kernel *kernel;
    KernelPlan *plan;
    Map names; /* that its steps have defined */
    Formulas bounds;
    Formulas extents; /* the bounds, or one long row if the arrays are dense */
    Steps arguments;
    Map parameter_names;
    const char *last_label; /* of a parameter */
} Builder;

/* Patterns are those of `formula`. These return the step's name, as a formula. */
const Formula *add_step(Builder *builder, kspec_action action, const char *name, Formulas formulas);
const Formula *step(Builder *builder, kspec_action action, const char *name, const char *pattern,
                    ...);
const Formula *let(Builder *builder, const char *name, const char *pattern, ...);
const Formula *define(Builder *builder, const char *name, const char *pattern, ...);
/* Of the current kernel, in so many groups of $GROUP; none if `groups` is NULL. */
void add_run(Builder *builder, Run run, const Formula *groups);

/* `$<label><word>`. */
const char *own_name(const Builder *builder, const char *label, const char *word);
Formulas list_of(const Builder *builder, const char *pattern, ...);
/* Four formulas, with `filler` before the given ones. */
Formulas four(const Builder *builder, Formulas last, int filler);
/* 1 for no conditions. It names its parts if they are too long for one step. */
const Formula *all_of(Builder *builder, Formulas conditions);
const Formula *last_extent(const Builder *builder);

#endif
