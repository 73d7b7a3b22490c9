#ifndef KSPEC_LAUNCH_VARIANT_H
#define KSPEC_LAUNCH_VARIANT_H

#include "launch/builder.h"

/* The -D values of a kernel that do not depend on the sweep: block and group size, index width. */
void define_variant(Builder *builder);

#endif
