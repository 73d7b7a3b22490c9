/* Lays out a sweep: how many groups it has, and the arguments of its traversal. */
#ifndef KSPEC_LAUNCH_GEOMETRY_H
#define KSPEC_LAUNCH_GEOMETRY_H

#include "launch/builder.h"

typedef struct Geometry {
    const Formula *runs, *groups;
    Formulas low, high, cut, steps;
    const Formula *traversal;
    Formulas inverses;
    const Formula *downward; /* may be NULL */
} Geometry;

/* `earlier` are those of the sweeps before it. */
Geometry lay_out_sweep(Builder *builder, int index, const Geometry *earlier);

#endif
