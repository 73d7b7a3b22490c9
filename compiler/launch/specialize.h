/* Variants in which the integers that bound a kernel's loops are constants, and how far those loops
 * stretch its windows. */
#ifndef KSPEC_LAUNCH_SPECIALIZE_H
#define KSPEC_LAUNCH_SPECIALIZE_H

#include "launch/builder.h"

/* Names the stretches, and `$trusted`: whether they can be. Defines `$SPECIALIZED`. */
void specialize(Builder *builder);
const Formula *if_specialized(const Builder *builder, const Formula *specialized,
                              const Formula *otherwise);
const Formula *size_if_specialized(const Builder *builder, int specialized, int otherwise);
/* Up to `runs`, as many as `cost` pays for once the loops are unrolled. */
const Formula *affordable(const Builder *builder, int runs, int cost);

#endif
