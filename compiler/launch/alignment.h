/* The -D values that say how a kernel's arrays lie in memory. */
#ifndef KSPEC_LAUNCH_ALIGNMENT_H
#define KSPEC_LAUNCH_ALIGNMENT_H

#include "launch/builder.h"

void define_alignments(Builder *builder);
/* Once the row is known at which the blocks start. */
void define_skews(Builder *builder, const Formula *first_row);
void define_staging(Builder *builder, const Formula *runs, const Formula *downward);

/* Whether a kernel that takes channels as lanes applies: they must lie densely. */
const Formula *dense_channels(Builder *builder);

#endif
