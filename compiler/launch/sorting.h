/* The kernels that sort what a pass has fed to a sorted list. */
#ifndef KSPEC_LAUNCH_SORTING_H
#define KSPEC_LAUNCH_SORTING_H

#include "launch/builder.h"

/* For the kernel's sink with that index, after all its other runs. */
void plan_sort(Builder *builder, int index);

#endif
